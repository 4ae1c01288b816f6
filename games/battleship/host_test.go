package battleship

import (
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
)

func TestTheHostReadsShots(t *testing.T) {
	shot := func(x string) string {
		return `{"class":"game.messages.ShootMessage","coordinate":{"x":` + x + `,"y":1}}`
	}
	padded := func(size int) string { return strings.Repeat(" ", size-len(shot("4"))) + shot("4") }
	for line, refusal := range map[string]string{
		shot("4"): "", shot("4.0"): "", shot("0.4e1"): "", padded(game.MaxMessageBytes): "",
		shot("4.5"): "whole number", shot(`"4"`): "whole number", shot("1e300"): "whole number", shot("null"): "needs a coordinate",
		padded(game.MaxMessageBytes + 1): "above 64 KiB", "": "empty",
	} {
		h := &host{state: start(t, Anonymous, false)}
		action, complete, _ := h.Answer(0, []byte(line))
		news := string(h.News(0))
		if complete != (refusal == "") || complete && action.Shot != (Cell{X: 4, Y: 1}) || !strings.Contains(news, refusal) {
			t.Errorf("%.80s gave %v, %v, %s", strings.TrimSpace(line), action.Shot, complete, news)
		}
	}
}

func TestOnlyTheWinnerHearsItsOwnName(t *testing.T) {
	h := &host{state: start(t, Anonymous, false), names: []string{"twin", "twin"}}
	h.state.Withdraw(0)
	for seat, want := range []string{`"twin (opponent)"`, `"twin"`} {
		if news := string(h.News(seat)); !strings.Contains(news, `"andTheWinnerIs":`+want) {
			t.Errorf("seat %d hears %s", seat, news)
		}
	}
}

func TestTheWinnerMayLeaveWhileTheLoserFinishes(t *testing.T) {
	h := &host{state: start(t, Anonymous, true)}
	if shoot(h.state, "0,0 0,0 1,0 1,0 3,1 4,4 3,2"); !h.MustStay(0) {
		t.Error("it may leave before it has won")
	}
	if shoot(h.state, "3,1 3,3"); h.MustStay(0) {
		t.Error("it must stay after it has won")
	}
}
