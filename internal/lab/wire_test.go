package lab

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/property"
)

var twoVariants = []game.Options{{"size": "32"}, {"size": "40"}}

func drawFigures(t *rapid.T) map[string]float64 {
	return rapid.OneOf(rapid.Just[map[string]float64](nil), rapid.MapOfN(rapid.String(), rapid.Float64(), 1, 3)).Draw(t, "figures")
}

func drawTasks(t *rapid.T) (tasks []task) {
	for range rapid.IntRange(1, 4).Draw(t, "blocks") {
		b := &block{seed: rapid.Uint64().Draw(t, "seed"), variant: rapid.IntRange(0, 1).Draw(t, "variant")}
		b.options, b.seatings = twoVariants[b.variant], rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 254), 2, 8), 1, 3).Draw(t, "seatings")
		if rapid.Bool().Draw(t, "tuned") {
			b.values = map[int]game.Values{2: drawFigures(t), 3: drawFigures(t)}
		}
		for number := range b.seatings {
			tasks = append(tasks, task{block: b, number: number})
		}
	}
	return tasks
}

func TestBatchesArriveAsSent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		tasks, keep := drawTasks(t), keeping{any: true, loser: 1, margin: rapid.Float64().Draw(t, "margin")}
		batch, taken := encodeBatch(tasks, keep, 1<<20)
		got, gotKeep, err := decodeBatch(batch, twoVariants, 255)
		if err != nil || taken != len(tasks) || gotKeep != keep || !reflect.DeepEqual(got, tasks) {
			t.Fatalf("got %v, %v, %v", got, gotKeep, err)
		}
		if _, taken := encodeBatch(tasks, keep, 1); taken != 1 {
			t.Fatalf("a full batch took %d tasks", taken)
		}
	})
}

func TestResultsArriveAsSent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		tasks, sent := drawTasks(t), []outcome{}
		var result encoder
		for _, each := range tasks[:rapid.IntRange(0, len(tasks)).Draw(t, "played")] {
			o := each.blank()
			o.game.Size, o.game.Turns, o.game.Retries = 32, rapid.Int().Draw(t, "turns"), 1
			for i := range o.game.Seats {
				o.game.Seats[i].Standing = game.Standing{Rank: i + 1, Score: rapid.Int().Draw(t, "score"), Stats: drawFigures(t)}
			}
			if rapid.Bool().Draw(t, "failed") {
				o.game.Seats[1].Fault = &game.Fault{Seat: 1, Turn: 7, Status: game.Crashed, Stderr: rapid.String().Draw(t, "stderr")}
				o.replay = rapid.SliceOfN(rapid.Byte(), 1, 300).Draw(t, "replay")
			}
			result.outcome(&o)
			sent = append(sent, o)
		}
		var failure error
		if len(sent) < len(tasks) {
			failure = errors.New("no referee")
		}
		result.end(time.Second, failure)
		if got, spent, err := decodeResult(result, tasks); !reflect.DeepEqual(got, sent) || spent != time.Second || fmt.Sprint(err) != fmt.Sprint(failure) {
			t.Fatalf("got %+v, %v, %v", got, spent, err)
		}
		if got, _, err := decodeResult(result[:rapid.IntRange(0, len(result)-1).Draw(t, "cut")], tasks); got != nil || !errors.Is(err, errGarbled) {
			t.Fatalf("a result that is cut short gave %+v, %v", got, err)
		}
	})
}

func FuzzWire(f *testing.F) {
	tasks := []task{{block: &block{seatings: [][]int{{0, 1}}, values: map[int]game.Values{1: {"greed": 2}}}}}
	batch, _ := encodeBatch(tasks, keeping{}, 1)
	var result encoder
	result.outcome(new(tasks[0].blank()))
	result.end(1, nil)
	f.Add(batch)
	f.Add([]byte(result))
	f.Fuzz(func(t *testing.T, message []byte) {
		if got, _, err := decodeResult(message, tasks); len(got) > 1 || len(got) == 1 && err != nil {
			t.Errorf("one task has %d outcomes, and failure %v", len(got), err)
		}
		got, _, _ := decodeBatch(message, twoVariants, 2)
		for _, each := range got {
			for _, bot := range each.block.seatings[each.number] {
				if bot < 0 || bot > 1 {
					t.Errorf("there is no bot %d", bot)
				}
			}
		}
	})
}
