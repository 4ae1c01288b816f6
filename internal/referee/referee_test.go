package referee

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var goodFiles = []struct {
	name, text string
	want       Game
}{
	{"defaults", "referee: ./judge {p1} {p2}", Game{Name: "duel", Players: []int{2}, Referee: "./judge {p1} {p2}", Output: "scores", Seconds: 300}},
	{"every key", "name: Tron\nplayers: 2-4\nreferee: judge {seed} {players} {bots}\noutput: Ranks\ntimeout: 1.5\n",
		Game{Name: "Tron", Players: []int{2, 3, 4}, Referee: "judge {seed} {players} {bots}", Output: "ranks", Seconds: 1.5}},
	{"list of players", "players: [4, 2, 2-3, 8]\nreferee: judge {bots}", Game{Name: "duel", Players: []int{2, 3, 4, 8}, Referee: "judge {bots}", Output: "scores", Seconds: 300}},
	{"shell variable", "players: 1\nreferee: ${JAVA} {p1}", Game{Name: "duel", Players: []int{1}, Referee: "${JAVA} {p1}", Output: "scores", Seconds: 300}},
	{"CR LF", "players: 3\r\nreferee: >\r\n  judge\r\n  {bots}\r\noutput: ranks\r\n", Game{Name: "duel", Players: []int{3}, Referee: "judge {bots}", Output: "ranks", Seconds: 300}},
	{"byte order mark", "\ufeffreferee: judge {bots}\n", Game{Name: "duel", Players: []int{2}, Referee: "judge {bots}", Output: "scores", Seconds: 300}},
}

var badFiles = []struct{ name, text, complaint string }{
	{"empty", "", "referee: COMMAND"},
	{"missing seat", "players: 3\nreferee: judge {p1} {p2}", "{p3}"},
	{"unknown placeholder", "referee: judge {bots} {map}", "{map}"},
	{"ninth seat", "referee: judge {bots} {p9}", "{p9}"},
	{"unknown key", "referee: judge {bots}\nplayer: 2", `"player"`},
	{"unknown output", "referee: judge {bots}\noutput: points", "scores or ranks"},
	{"no players", "referee: judge {bots}\nplayers: 0", "players must"},
	{"too many players", "referee: judge {bots}\nplayers: 9", "players must"},
	{"falling range", "referee: judge {bots}\nplayers: 4-2", "players must"},
	{"players in words", "referee: judge {bots}\nplayers: two", "players must"},
	{"no time", "referee: judge {bots}\ntimeout: 0", "timeout must"},
	{"timeout is not a number", "referee: judge {bots}\ntimeout: .nan", "timeout must"},
	{"two documents", "referee: judge {bots}\n---\nplayers: 2", "more than one"},
	{"prose", "just some words", "mapping"},
}

func writeGameFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "duel.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadGameFile(t *testing.T) {
	for _, c := range goodFiles {
		t.Run(c.name, func(t *testing.T) {
			path := writeGameFile(t, c.text)
			got, err := Read(path)
			if c.want.Folder = filepath.Dir(path); err != nil || !reflect.DeepEqual(*got, c.want) {
				t.Errorf("got %+v, %v; want %+v", got, err, c.want)
			}
		})
	}
}

func TestReadNamesTheFileAndTheMistake(t *testing.T) {
	for _, c := range badFiles {
		t.Run(c.name, func(t *testing.T) {
			path := writeGameFile(t, c.text)
			_, err := Read(path)
			if err == nil {
				t.Fatal("it was accepted")
			}
			if reason, named := strings.CutPrefix(err.Error(), path); !named || !strings.Contains(reason, c.complaint) {
				t.Errorf("got %q, want the path and %q", err, c.complaint)
			}
		})
	}
}

func FuzzParseGameFile(f *testing.F) {
	for _, c := range goodFiles {
		f.Add([]byte(c.text))
	}
	for _, c := range badFiles {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		g, err := parse(text)
		if err != nil {
			return
		}
		if len(g.Players) == 0 || !slices.IsSorted(g.Players) || g.Players[0] < 1 || slices.Max(g.Players) > maxSeats ||
			g.Referee == "" || !(g.Seconds > 0) || g.Output != "scores" && g.Output != "ranks" {
			t.Errorf("accepted %+v", g)
		}
	})
}
