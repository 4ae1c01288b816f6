package match_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/game/gametest"
)

// nim is a working game that is unlike Halite: turns alternate, the heap is
// hidden, and there is no greeting. A seat is told what the other last took,
// takes 1 to 3, and wins by emptying the heap.
type nim struct {
	heap, last, mover int
	winner            int // -1 until the end
}

func (n *nim) Acting() game.Seats {
	if n.winner >= 0 {
		return 0
	}
	return game.Seat(n.mover)
}

func (n *nim) Over() bool        { return n.winner >= 0 }
func (n *nim) Observe(int) int   { return n.last }
func (n *nim) Withdraw(seat int) { n.winner = 1 - seat }
func (n *nim) Clone() *nim       { return new(*n) }

func (n *nim) Step(takes []int) []game.Notice {
	switch take := takes[n.mover]; {
	case n.winner >= 0:
	case take < 1 || take > 3:
		n.Withdraw(n.mover)
		return []game.Notice{{Seat: n.mover, Text: fmt.Sprint("took ", take)}}
	case take >= n.heap:
		n.winner = n.mover
	default:
		n.heap, n.last, n.mover = n.heap-take, take, 1-n.mover
	}
	return nil
}

func (n *nim) Standings() []game.Standing {
	standings := []game.Standing{{Rank: 2}, {Rank: 2}}
	standings[max(n.winner, 0)] = game.Standing{Rank: 1, Score: 1}
	return standings
}

func (n *nim) Checksum() uint64 {
	var sum game.Checksum
	sum.Add(n.heap, n.last, n.mover, n.winner)
	return uint64(sum)
}

func (n *nim) AppendScene(text []byte) []byte { return fmt.Appendf(text, `{"heap":%d}`, n.heap) }

func (n *nim) Prompt(int) []byte { return fmt.Appendln(nil, n.last) }

func (*nim) Answer(_ int, line []byte) (int, bool, error) {
	take, err := strconv.Atoi(string(line))
	if err != nil {
		return 0, false, strconv.ErrSyntax
	}
	return take, true, nil
}

type nimClient struct {
	in  *bufio.Reader
	out io.Writer
}

func (nimClient) Join(string) (int, game.Options, error) { return 0, nil, nil }

func (c nimClient) Observe() (last int, err error) {
	_, err = fmt.Fscanln(c.in, &last)
	return last, err
}

func (c nimClient) Send(take int) error {
	_, err := fmt.Fprintln(c.out, take)
	return err
}

func nimGame() game.Game[*nim, int, int] {
	return game.Game[*nim, int, int]{
		Info: game.Info{Name: "nim", Rules: 1, MaxSeed: 1000, Options: append(game.Clock{Start: time.Minute, Turn: time.Minute}.Options(),
			game.Option{Name: game.Players, Default: "2", Choices: []string{"2"}})},
		New:          func(_ game.Options, seed uint64) (*nim, error) { return &nim{heap: 10 + int(seed), winner: -1}, nil },
		AppendAction: func(text []byte, take int) []byte { return strconv.AppendInt(text, int64(take), 10) },
		ParseAction:  func(text []byte) (int, error) { return strconv.Atoi(string(text)) },
		NewHost:      func(n *nim, _ []string) game.Host[int] { return n },
		NewClient:    func(from io.Reader, to io.Writer) game.Client[int, int] { return nimClient{bufio.NewReader(from), to} },
	}
}

func TestTheContractFitsAlternatingTurns(t *testing.T) {
	random := func(setup game.Setup) game.Bot[int, int] {
		dice := rand.New(rand.NewPCG(setup.Seed, 0))
		return game.BotFunc[int, int](func(int) int { return 1 + dice.IntN(3) })
	}
	gametest.Run(t, nimGame(), []game.Builtin[int, int]{{Name: "random", New: random}}, game.Options{})
}
