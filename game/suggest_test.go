package game

import (
	"strings"
	"testing"
)

func TestSuggest(t *testing.T) {
	known := []string{"size", "seed", "players", "return_at", "@potential", "x", "größe"}
	for typed, want := range map[string]string{
		"sise": "size", "szie": "size", "SIZE": "size", "sizes": "size", "player": "players", "palyres": "players",
		"return-at": "return_at", "returnAt": "return_at", "@potental": "@potential", "@pot": "@potential", "große": "größe", "X": "x",
		"": "", "y": "", "chess": "", "turns": "", "size": "", strings.Repeat("size", 1e5): "",
	} {
		if want != "" {
			want = "; did you mean " + want + "?"
		}
		if got := Suggest(typed, known...); got != want {
			t.Errorf("%.20q gave %q, want %q", typed, got, want)
		}
	}
}
