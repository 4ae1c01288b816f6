package nim

import (
	"bufio"
	"embed"
	"io"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/scrim/scrim/game"
)

//go:embed view
var drawing embed.FS

// Game returns Nim under scrim's contract. The seed decides the heap.
func Game() game.Game[*State, int, int] {
	const leastHeap, heaps = 10, 16
	return game.Game[*State, int, int]{
		Info: game.Info{
			Name: "nim", Title: "Nim", Rules: 1, MaxSeed: game.MaxExactSeed, Drawing: drawing,
			Options: append([]game.Option{{Name: game.Players, Doc: "number of players", Default: "2", Choices: []string{"2"}}},
				game.Clock{Start: time.Minute, Turn: time.Minute}.Options()...),
		},
		New: func(_ game.Options, seed uint64) (*State, error) {
			return &State{heap: leastHeap + int(seed%heaps), winner: nobody}, nil
		},
		AppendAction: func(text []byte, take int) []byte { return strconv.AppendInt(text, int64(take), 10) },
		ParseAction:  func(text []byte) (int, error) { return strconv.Atoi(string(text)) },
		NewHost:      func(state *State, _ []string) game.Host[int] { return host{state: state} },
		NewClient: func(from io.Reader, to io.Writer) game.Client[int, int] {
			return client{from: bufio.NewReader(from), to: to}
		},
	}
}

// Bots returns the built-in bots, weakest first.
func Bots() []game.Builtin[int, int] {
	random := func(setup game.Setup) game.Bot[int, int] {
		dice := rand.New(rand.NewPCG(setup.Seed, 0))
		return game.BotFunc[int, int](func(int) int { return 1 + dice.IntN(mostTaken) })
	}
	return []game.Builtin[int, int]{{Name: "random", Doc: "takes any number", New: random}}
}
