package halite

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/scrim/scrim/game"
)

// client rebuilds the board from the official protocol.
type client struct {
	in       *bufio.Reader
	out      io.Writer
	state    *State
	seat     int
	holdings []Holdings
	answer   []byte

	line []byte // what is left of the current line
	err  error  // the first failure to read; numbers are 0 after it
}

func newClient(from io.Reader, to io.Writer) game.Client[Observation, Commands] {
	const longestLine = 64 << 10
	return &client{in: bufio.NewReaderSize(from, longestLine), out: to}
}

func (c *client) Join(name string) (int, game.Options, error) {
	layout, err := c.readGreeting()
	if err == nil {
		c.state, err = layout.Start()
	}
	if err != nil {
		return 0, nil, fmt.Errorf("reading Halite's start-up message: %w", err)
	}
	c.holdings = layout.Players
	options := game.Options{}
	options.SetInt(game.Players, len(layout.Players))
	options.SetInt(sizeOption, max(layout.Grid.Width, layout.Grid.Height))
	options.SetInt(turnsOption, layout.Constants.Turns)
	_, err = io.WriteString(c.out, name+"\n")
	return c.seat, options, err
}

func (c *client) readGreeting() (Layout, error) {
	line, err := c.in.ReadSlice('\n')
	if err != nil {
		return Layout{}, err
	}
	greeting := struct {
		Constants
		Seed uint32 `json:"game_seed"`
	}{Constants: DefaultConstants()}
	if err := json.Unmarshal(line, &greeting); err != nil {
		return Layout{}, err
	}
	layout := Layout{Constants: greeting.Constants, Seed: greeting.Seed, Players: make([]Holdings, c.number(MaxPlayers))}
	c.seat = c.number(len(layout.Players) - 1)
	for range layout.Players {
		seat := c.number(len(layout.Players) - 1)
		layout.Players[seat] = Holdings{Bank: greeting.InitialBank, Shipyard: c.position(Grid{Width: MaxSide, Height: MaxSide})}
	}
	layout.Grid = Grid{Width: c.number(MaxSide), Height: c.number(MaxSide)}
	layout.Halite = make([]int, layout.Grid.Cells())
	for i := range layout.Halite {
		layout.Halite[i] = c.number(math.MaxInt32)
	}
	return layout, c.err
}

func (c *client) Observe() (Observation, error) {
	turn := c.number(MaxTurns)
	if errors.Is(c.err, io.ErrUnexpectedEOF) {
		return Observation{}, io.EOF
	}
	if err := c.readFrame(turn); err != nil {
		return Observation{}, fmt.Errorf("reading the frame of turn %d: %w", turn, err)
	}
	return c.state.Observe(c.seat), nil
}

func (c *client) readFrame(turn int) error {
	s := c.state
	for range c.holdings {
		h := &c.holdings[c.number(len(c.holdings)-1)]
		ships, dropoffs := c.number(s.Cells()), c.number(s.Cells())
		h.Bank, h.Ships, h.Dropoffs = c.number(math.MaxInt), h.Ships[:0], h.Dropoffs[:0]
		for range ships {
			h.Ships = append(h.Ships, Ship{ID: c.number(maxShipID), Position: c.position(s.Grid), Cargo: c.number(maxAmount)})
		}
		for range dropoffs {
			h.Dropoffs = append(h.Dropoffs, Dropoff{ID: c.number(maxShipID), Position: c.position(s.Grid)})
		}
	}
	s.changed = s.changed[:0]
	for range c.number(s.Cells()) {
		cell := c.position(s.Grid)
		s.setHalite(s.Index(cell), c.number(math.MaxInt32))
		s.changed = append(s.changed, cell)
	}
	if c.err != nil {
		return c.err
	}
	if err := s.install(c.holdings); err != nil {
		return err
	}
	// A terminated player looks bankrupt from here, which ranks it no better.
	if s.turn = turn - 1; s.turn > 0 {
		s.judge()
		s.over = false
	}
	return nil
}

func (c *client) Send(commands Commands) error {
	c.answer = append(AppendCommands(c.answer[:0], commands), '\n')
	_, err := c.out.Write(c.answer)
	return err
}

func (c *client) position(grid Grid) Position {
	return Position{X: c.number(grid.Width - 1), Y: c.number(grid.Height - 1)}
}

// number reads the next number, which must be from 0 to limit.
func (c *client) number(limit int) int {
	for c.err == nil && skipSpace(c.line, 0) == len(c.line) {
		if c.line, c.err = c.in.ReadSlice('\n'); errors.Is(c.err, io.EOF) {
			c.err = io.ErrUnexpectedEOF
		}
	}
	if c.err != nil {
		return 0
	}
	n, next, found := readInteger(c.line, 0)
	if !found || n < 0 || n > limit {
		c.err = fmt.Errorf("expected a number from 0 to %d, found %.40q", limit, c.line)
		return 0
	}
	c.line = c.line[next:]
	return n
}
