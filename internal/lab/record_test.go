package lab

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/launch"
)

var duellists = []launch.Bot{{Name: "new"}, {Name: "old"}}

// playOn gives a record a duel, which the first bot may fail, and returns how many games it then lets through.
func playOn(r *record, crashes bool) int {
	o := task{block: &block{seatings: [][]int{{0, 1}}}}.blank()
	if crashes {
		o.game.Seats[0].Fault = &game.Fault{Status: game.Crashed}
	}
	return len(r.admit([]outcome{o}))
}

func TestEveryCrashOfAShakyBotIsScored(t *testing.T) {
	for _, rate := range []float64{0.001, 0.1, 0.5, 0.9} {
		r, dice, scored := &record{bots: make([]conduct, 2)}, rand.New(rand.NewPCG(1, 2)), 0
		scored += playOn(r, false)
		for range 20_000 {
			crashes := dice.Float64() < rate
			scored += playOn(r, crashes) + playOn(r, crashes)
			if reason := r.complaint(1, duellists); reason != "" {
				t.Fatalf("at a rate of %v: %s", rate, reason)
			}
		}
		if scored += playOn(r, false); scored != 40_002 {
			t.Errorf("at a rate of %v, %d games were scored", rate, scored)
		}
	}
}

func TestWorkerThatBreaksHasNoCrashScored(t *testing.T) {
	for _, before := range []int{0, 1000} {
		r, crashes := &record{bots: make([]conduct, 2)}, 0
		for range before {
			playOn(r, false)
		}
		for ; r.complaint(1, duellists) == ""; crashes++ {
			if playOn(r, true) > 0 || crashes > 20 {
				t.Fatalf("after %d sound games, crash %d was scored or borne", before, crashes+1)
			}
		}
		if again := len(r.drop()); again != crashes || !strings.HasPrefix(r.complaint(1, duellists), "new has failed") {
			t.Errorf("%d of %d games are played again, because %s", again, crashes, r.complaint(1, duellists))
		}
	}
}

func TestLastCrashIsScoredOnlyWhereTheBotHasWorked(t *testing.T) {
	for worked := range 2 {
		r := &record{bots: make([]conduct, 2)}
		for range worked {
			playOn(r, false)
		}
		if playOn(r, true); len(r.release(nil, true)) != worked {
			t.Errorf("wrong after %d finished games", worked)
		}
	}
}

func TestWorkerThatFailsOneGameOverAndOverIsSetAside(t *testing.T) {
	r := &record{bots: make([]conduct, 2)}
	for tries := []*record{r}; len(tries) <= mostTries; tries = append(tries, r) {
		playOn(r, false)
		r.noteFailure(errors.New("no result"), tries)
		if reason := r.complaint(8, duellists); (reason != "") != (len(tries) == mostTries) {
			t.Errorf("try %d gave %q", len(tries), reason)
		}
	}
}

func TestWorkerIsJudgedBesideTheOthers(t *testing.T) {
	for _, c := range []struct {
		here, elsewhere float64
		setAside        bool
	}{{0.75, 0, true}, {0.5, 0, true}, {0.5, 0.5, false}, {0.01, 0.01, false}, {0, 0.5, false}} {
		r, other, dice := &record{bots: make([]conduct, 2)}, &record{bots: make([]conduct, 2)}, rand.New(rand.NewPCG(1, 2))
		scored := 0
		for r.games < 20_000 && r.complaint(1, duellists) == "" {
			playOn(other, dice.Float64() < c.elsewhere)
			r.compareWith([]*record{r, other})
			scored += playOn(r, dice.Float64() < c.here)
		}
		crashes := scored - r.bots[0].finished
		if r.condemned != c.setAside || c.setAside && crashes > 0 || !c.setAside && len(r.held) > 20 {
			t.Errorf("%+v: set aside is %v, with %d crashes scored and %d held", c, r.condemned, crashes, len(r.held))
		}
	}
}
