//go:build unix

package launch

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const sources = `
-- bots/go.mod --
module example.com/bots
go 1.26
require example.com/lib v0.0.0
replace example.com/lib => ../lib
-- bots/cmd/main.go --
package main
import "example.com/lib"
func main() { println(lib.Word) }
-- lib/go.mod --
module example.com/lib
go 1.26
-- lib/lib.go --
package lib
const Word = "hello"
-- lib/lib_plan9.go --
package lib
`

func TestGoBotTravelsWithItsModulesAndIsFetchedOnce(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	folder, bundles := t.TempDir(), t.TempDir()
	must(txtar.Write(txtar.Parse([]byte(sources)), folder))
	first, worker := Launcher{Dir: t.TempDir(), Progress: io.Discard, Snapshot: true}, Launcher{Dir: t.TempDir(), Progress: io.Discard}
	bot, err := first.Prepare(t.Context(), filepath.Join(folder, "bots/cmd/main.go"))
	must(err)
	bundle, err := first.BundleBot(t.Context(), bot, bundles)
	must(err)
	if bundle.Files != 5 || bundle.Main != "bots/cmd/main.go" {
		t.Errorf("got %+v", bundle)
	}
	if _, err := travelling(folder, []string{writeReplace(t, folder)}); err == nil || !strings.Contains(err.Error(), "only on this machine") {
		t.Errorf("a module at a whole path gave %v", err)
	}
	must(os.RemoveAll(folder))

	fetch := func(_ context.Context, hash string, to io.Writer) error {
		archive, err := os.ReadFile(filepath.Join(bundles, hash))
		_, _ = to.Write(archive)
		return err
	}
	_, err = worker.Unbundle(t.Context(), bundle, fetch)
	must(err)
	main, err := worker.Unbundle(t.Context(), bundle, nil)
	must(err)
	bot, err = worker.Rebuild(t.Context(), bot, main)
	must(err)
	if output, err := exec.Command(bot.Words[0]).CombinedOutput(); string(output) != "hello\n" {
		t.Errorf("got %q, %v", output, err)
	}
	for _, stray := range []Bundle{{Hash: bundle.Hash, Main: "../x"}, {Hash: "/../../" + bundle.Hash[7:], Main: "x"}} {
		if _, err := worker.Unbundle(t.Context(), stray, fetch); err == nil || !strings.Contains(err.Error(), "out of its folder") {
			t.Errorf("%+v gave %v", stray, err)
		}
	}
}

func writeReplace(t *testing.T, folder string) string {
	path := filepath.Join(folder, "go.mod")
	if err := os.WriteFile(path, []byte("replace example.com/lib => /home/me/lib\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestIdentityFollowsTheDataThatABotNames(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	folder := t.TempDir()
	err := txtar.Write(txtar.Parse([]byte(`
-- .gitignore --
*.txt
-- bot.sh --
cat weights.txt
-- main.go --
package main
func main() { println("weights.txt") }
`)), folder)
	if err != nil || exec.Command("git", "init", folder).Run() != nil {
		t.Fatal(err)
	}
	launcher := Launcher{Dir: t.TempDir(), Progress: io.Discard, Snapshot: true}
	for _, main := range []string{"bot.sh", "main.go"} {
		after := func(name, text string) string {
			err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666)
			bot, prepareErr := launcher.Prepare(t.Context(), filepath.Join(folder, main))
			identity, identityErr := bot.Identity()
			if err := errors.Join(err, prepareErr, identityErr); err != nil {
				t.Fatal(err)
			}
			return identity
		}
		if first, second := after("weights.txt", "1"), after("weights.txt", "2"); first == second || after("diary.txt", main) != second {
			t.Errorf("%s is not known by its weights, and by them alone", main)
		}
	}
}
