package nim

import (
	"bufio"
	"fmt"
	"io"
	"strconv"

	"github.com/scrim/scrim/game"
)

// The protocol is one number on a line, each way.

type host struct{ state *State }

func (h host) Prompt(seat int) []byte { return fmt.Appendln(nil, h.state.Observe(seat)) }

func (host) Answer(_ int, line []byte) (take int, complete bool, err error) {
	if take, err = strconv.Atoi(string(line)); err != nil {
		return 0, false, strconv.ErrSyntax
	}
	return take, true, nil
}

type client struct {
	from *bufio.Reader
	to   io.Writer
}

func (client) Join(string) (seat int, options game.Options, err error) { return 0, nil, nil }

func (c client) Observe() (last int, err error) {
	_, err = fmt.Fscanln(c.from, &last)
	return last, err
}

func (c client) Send(take int) error {
	_, err := fmt.Fprintln(c.to, take)
	return err
}
