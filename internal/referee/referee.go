// Package referee plays any game that has a referee program, as a game file describes it.
package referee

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/yamlfile"
)

const (
	maxSeats       = 8
	defaultSeconds = 300
)

// Game is a game file. Its fields can be stored, to play the same game later.
type Game struct {
	Name    string
	Players []int
	Referee string
	// Output is scores or ranks.
	Output string
	// Seconds is how long a match may take.
	Seconds float64
	// Folder is where the referee runs: that of the file.
	Folder string

	// answered, if set, holds the names of the bots that need no more watching.
	answered *sync.Map
}

// Read reads a game file.
func Read(path string) (*Game, error) {
	g, err := yamlfile.Read(path, parse)
	if err == nil {
		g.Name = cmp.Or(g.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		g.Folder, err = filepath.Abs(filepath.Dir(path))
	}
	return g, err
}

func parse(text []byte) (*Game, error) {
	var file struct {
		Name    string             `yaml:"name"`
		Players yamlfile.OneOrMore `yaml:"players"`
		Referee string             `yaml:"referee"`
		Output  string             `yaml:"output"`
		Timeout *float64           `yaml:"timeout"`
	}
	if err := yamlfile.Decode(text, &file); err != nil {
		return nil, err
	}
	g := &Game{Name: file.Name, Referee: strings.TrimSpace(file.Referee), Output: strings.ToLower(cmp.Or(file.Output, "scores")), Seconds: *cmp.Or(file.Timeout, new(float64(defaultSeconds)))}
	var err error
	if g.Players, err = parsePlayers(cmp.Or(strings.Join(file.Players, ","), "2")); err != nil {
		return nil, err
	}
	switch {
	case g.Output != "scores" && g.Output != "ranks":
		return nil, fmt.Errorf("output must be scores or ranks, not %q%s", file.Output, game.Suggest(file.Output, "scores", "ranks"))
	case !(g.Seconds > 0 && g.Seconds < 1e6):
		return nil, errors.New("timeout must be a positive number of seconds")
	}
	words := []string{"seed", "players", "bots"}
	for _, found := range placeholders().FindAllString(g.Referee, -1) {
		if name := strings.Trim(found, "{}"); found[0] != '$' && seatOf(found) == 0 && !slices.Contains(words, name) {
			return nil, fmt.Errorf("referee uses %s, which is none of {p1} to {p8}, {bots}, {players} and {seed}%s", found, game.Suggest(name, words...))
		}
	}
	for seat := 1; seat <= slices.Max(g.Players) && !strings.Contains(g.Referee, "{bots}"); seat++ {
		if !strings.Contains(g.Referee, fmt.Sprintf("{p%d}", seat)) {
			return nil, fmt.Errorf("it needs a line `referee: COMMAND` with {p%d}, or with {bots} for all seats", seat)
		}
	}
	return g, nil
}

// parsePlayers takes numbers and ranges such as 2-4, with commas between.
func parsePlayers(list string) (counts []int, err error) {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		low, lowErr := strconv.Atoi(strings.TrimSpace(from))
		high, highErr := strconv.Atoi(strings.TrimSpace(to))
		if lowErr != nil || highErr != nil || low < 1 || low > high || high > maxSeats {
			return nil, fmt.Errorf("players must be a number up to %d, a list or a range such as 2-4, not %q", maxSeats, list)
		}
		for n := low; n <= high; n++ {
			counts = append(counts, n)
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}

var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{\w+\}`) })

// seatOf returns n for {pn}, and otherwise 0.
func seatOf(placeholder string) int {
	if len(placeholder) == len("{p1}") && placeholder[:2] == "{p" && placeholder[2] >= '1' && placeholder[2] <= '0'+maxSeats {
		return int(placeholder[2] - '0')
	}
	return 0
}

// Info describes the game. Its only option is the number of players.
func (g *Game) Info() game.Info {
	players := game.Option{Name: game.Players, Doc: "number of players", Default: strconv.Itoa(g.Players[0])}
	for _, n := range g.Players {
		players.Choices = append(players.Choices, strconv.Itoa(n))
	}
	// Referees in Java read a seed as an int.
	return game.Info{Name: g.Name, Title: g.Name, MaxSeed: math.MaxInt32, Options: []game.Option{players}}
}

// Bot always fails: there are no built-in bots.
func (g *Game) Bot(name string) (games.Bot, error) {
	return games.Bot{}, fmt.Errorf("a game file has no built-in bots such as @%s", name)
}
