package contest

import (
	"slices"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/replay"
)

// Censor passes on only what every player may know. It copies what is allowed,
// so that whatever is added to replays stays secret until it is named here.
func Censor(g games.Contested, public replay.Spectator) replay.Spectator {
	return &censor{game: g, public: public}
}

type censor struct {
	game   games.Contested
	public replay.Spectator
	scene  []byte
}

func (c *censor) Begin(header replay.Header) error {
	shown := replay.Header{Game: header.Game, Rules: header.Rules, Options: header.Options}
	for _, player := range header.Players {
		shown.Players = append(shown.Players, replay.Player{Name: player.Name})
	}
	return c.public.Begin(shown)
}

func (c *censor) Turn(turn *replay.Turn) error {
	c.scene = c.game.AppendPublicScene(c.scene[:0], turn.Scene)
	shown := replay.Turn{Number: turn.Number, Microseconds: turn.Microseconds, Scene: c.scene}
	for _, fault := range turn.Faults {
		shown.Faults = append(shown.Faults, publicFault(fault))
	}
	return c.public.Turn(&shown)
}

func (c *censor) End(result game.Result) error {
	shown := game.Result{Game: result.Game, Options: result.Options, Turns: result.Turns, Players: slices.Clone(result.Players)}
	for i := range shown.Players {
		if player := &shown.Players[i]; player.Fault != nil {
			player.Fault = new(publicFault(*player.Fault))
		}
	}
	return c.public.End(shown)
}

// publicFault leaves out the reason, which may quote an order or a fleet.
func publicFault(fault game.Fault) game.Fault {
	shown := game.Fault{Seat: fault.Seat, Turn: fault.Turn, Status: fault.Status, Reason: "its team has been told why"}
	if fault.Reason == (absentee{}).Ending() {
		shown.Reason = fault.Reason
	}
	return shown
}
