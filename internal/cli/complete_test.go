package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/internal/store"
)

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	runs, err := store.Open(t.Context(), defaultDir)
	if err != nil || runs.Create(&store.Run{Kind: "compare"}) != nil || runs.Close() != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"comp":                          "compare completion :4",
		"play ha":                       "halite :0",
		"play ./":                       ":0",
		"play halite @random @pot":      "@potential :0",
		"play halite My":                ":0",
		"play chess @":                  ":0",
		"compare halite --field @pot":   "@potential :0",
		"league halite --set si":        "size= :6",
		"league halite --set players=4": "players=4 :4",
		"resume ":                       "1 :0",
	} {
		var output strings.Builder
		root := newRoot()
		root.SetArgs(append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(typed, " ")...))
		root.SetOut(&output)
		root.SetErr(io.Discard)
		if err := root.Execute(); err != nil || strings.Join(strings.Fields(output.String()), " ") != want {
			t.Errorf("%q gave %q, %v; want %q", typed, &output, err, want)
		}
	}
}
