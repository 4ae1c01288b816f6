package httpapi

import (
	"bytes"
	"testing"

	"github.com/scrim/scrim/games/kart"
)

func TestAStateThatIsShownAgainRepeatsNoError(t *testing.T) {
	state, err := kart.NewState(0, 2)
	if err != nil {
		t.Fatal(err)
	}
	got := new(line).state(&reply{text: kart.AppendReply(nil, state.Observe(0), true, `bad,"inGame":move`)})
	if want := kart.AppendReply(nil, state.Observe(0), true, ""); !bytes.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
