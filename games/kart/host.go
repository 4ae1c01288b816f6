package kart

import (
	"fmt"

	"github.com/scrim/scrim/game"
)

// host speaks the contest's JSON messages, one a line: it sends a reply, and the bot answers with its next request.
type host struct {
	state    *State
	seats    [MaxKarts]hostSeat
	warnings []game.Notice
}

type hostSeat struct {
	order     Order
	complaint string // for the next reply
	toldOut   bool
	text      []byte
}

func newHost(state *State, _ []string) game.Host[Order] { return &host{state: state} }

func (h *host) Prompt(seat int) []byte { return h.reply(seat, h.state.Observe(seat)) }

func (h *host) reply(seat int, v *View) []byte {
	s := &h.seats[seat]
	s.text = append(AppendReply(s.text[:0], v, !h.state.over, s.complaint), '\n')
	s.complaint = ""
	return s.text
}

func (*host) Expected() string {
	return `one line of JSON, such as {"order":{"moveX":94,"moveY":86,"fireAt":2}} or {}`
}

// Answer takes any line as the bot's decision, so that a mistake costs it a tick and not the match.
func (h *host) Answer(seat int, line []byte) (Order, bool, error) {
	h.Overhear(seat, line)
	return h.seats[seat].order, true, nil
}

func (h *host) Overhear(seat int, line []byte) {
	s := &h.seats[seat]
	request, err := ParseRequest(line)
	if err == nil {
		err = request.addTo(&s.order)
	} else {
		err = fmt.Errorf("%w; the state was answered with %.120q; expected %s", err, line, h.Expected())
	}
	if err != nil && s.complaint == "" && !s.toldOut {
		s.complaint = err.Error()
		h.warnings = append(h.warnings[:min(len(h.warnings), MaxKarts)], game.Notice{Seat: seat, Text: s.complaint})
	}
}

func (h *host) Take(seat int) Order {
	order := h.seats[seat].order
	h.seats[seat].order = Order{}
	return order
}

// News tells a bot, once, that its match is over.
func (h *host) News(seat int) []byte {
	if s := &h.seats[seat]; !s.toldOut && (h.state.over || h.state.Kart(seat).Balloons == 0) {
		s.toldOut = true
		return h.reply(seat, nil)
	}
	return nil
}

func (h *host) Warnings() []game.Notice {
	warnings := h.warnings
	h.warnings = nil
	return warnings
}
