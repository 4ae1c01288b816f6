package lab

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/scrim/scrim/game"
)

// Batches and their results travel as bare numbers, since JSON would cost a third of what the shortest games do.
// Both ends are one version of scrim.

var errGarbled = errors.New("a message is garbled")

type encoder []byte

func (e *encoder) int(n int)       { *e = binary.AppendVarint(*e, int64(n)) }
func (e *encoder) bits(n uint64)   { *e = binary.LittleEndian.AppendUint64(*e, n) }
func (e *encoder) float(x float64) { e.bits(math.Float64bits(x)) }
func (e *encoder) text(s string)   { e.int(len(s)); *e = append(*e, s...) }

func (e *encoder) flag(set bool) bool {
	if *e = append(*e, 0); set {
		(*e)[len(*e)-1] = 1
	}
	return set
}

func (e *encoder) figures(figures map[string]float64) {
	e.int(len(figures))
	for name, value := range figures {
		e.text(name)
		e.float(value)
	}
}

// decoder gives zeros once it has met a fault.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) fail() { d.rest, d.err = nil, errGarbled }

func (d *decoder) int() int {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// below reads an index.
func (d *decoder) below(limit int) int {
	n := d.int()
	if n < 0 || n >= limit {
		d.fail()
		return 0
	}
	return n
}

// count reads how many things follow, each of a byte or more.
func (d *decoder) count() int { return d.below(len(d.rest)) }

func (d *decoder) take(n int) (taken []byte) {
	if n > len(d.rest) {
		d.fail()
		return make([]byte, n)
	}
	taken, d.rest = d.rest[:n], d.rest[n:]
	return taken
}

func (d *decoder) bits() uint64   { return binary.LittleEndian.Uint64(d.take(8)) }
func (d *decoder) float() float64 { return math.Float64frombits(d.bits()) }
func (d *decoder) bytes() []byte  { return d.take(d.count()) }
func (d *decoder) flag() bool     { return d.take(1)[0] != 0 }

func (d *decoder) figures() (figures map[string]float64) {
	for n := d.count(); n > 0 && d.err == nil; n-- {
		if figures == nil {
			figures = map[string]float64{}
		}
		name := string(d.bytes())
		figures[name] = d.float()
	}
	return figures
}

// encodeBatch takes tasks until it has passed a size, and returns how many it took.
func encodeBatch(tasks []task, keep keeping, size int) (batch []byte, taken int) {
	var e encoder
	e.flag(keep.any)
	e.int(keep.loser)
	e.float(keep.margin)
	var last *block
	for ; taken < len(tasks) && (taken == 0 || len(e) < size); taken++ {
		b := tasks[taken].block
		if e.flag(b != last) {
			e.bits(b.seed)
			e.int(b.variant)
			e.int(len(b.values))
			for bot, values := range b.values {
				e.int(bot)
				e.figures(values)
			}
		}
		seating := b.seatings[tasks[taken].number]
		e.int(len(seating))
		for _, bot := range seating {
			e.int(bot)
		}
		last = b
	}
	return e, taken
}

func decodeBatch(batch []byte, variants []game.Options, bots int) (tasks []task, keep keeping, err error) {
	d := decoder{rest: batch}
	keep = keeping{any: d.flag(), loser: d.int(), margin: d.float()}
	var b *block
	for len(d.rest) > 0 {
		if d.flag() || b == nil {
			b = &block{seed: d.bits(), variant: d.below(len(variants))}
			b.options = variants[b.variant]
			for n := d.count(); n > 0 && d.err == nil; n-- {
				if b.values == nil {
					b.values = map[int]game.Values{}
				}
				bot := d.below(bots)
				b.values[bot] = d.figures()
			}
		}
		seating := make([]int, d.count())
		for seat := range seating {
			seating[seat] = d.below(bots)
		}
		tasks, b.seatings = append(tasks, task{block: b, number: len(b.seatings)}), append(b.seatings, seating)
	}
	return tasks, keep, d.err
}

// outcome adds one to the result of a batch, which [encoder.end] closes.
func (e *encoder) outcome(o *outcome) {
	e.flag(true)
	e.int(o.game.Size)
	e.int(o.game.Turns)
	e.int(o.game.Retries)
	for _, seat := range o.game.Seats {
		e.int(seat.Rank)
		e.int(seat.Score)
		e.figures(seat.Stats)
		if e.flag(seat.Fault != nil) {
			text, _ := json.Marshal(seat.Fault, jsontext.AllowInvalidUTF8(true)) // it holds only texts and whole numbers
			e.text(string(text))
		}
	}
	e.text(string(o.replay))
}

func (e *encoder) end(spent time.Duration, failure error) {
	e.flag(false)
	e.int(int(spent))
	if e.flag(failure != nil) {
		e.text(failure.Error())
	}
}

// decodeResult returns the outcomes of a batch's first tasks. A failure is that of the next one.
func decodeResult(result []byte, tasks []task) (outcomes []outcome, spent time.Duration, failure error) {
	d := decoder{rest: result}
	for outcomes = make([]outcome, 0, len(tasks)); d.flag() && len(outcomes) < len(tasks); {
		o := tasks[len(outcomes)].blank()
		o.game.Size, o.game.Turns, o.game.Retries = d.int(), d.int(), d.int()
		for i := range o.game.Seats {
			seat := &o.game.Seats[i]
			if seat.Standing = (game.Standing{Rank: d.int(), Score: d.int(), Stats: d.figures()}); d.flag() && json.Unmarshal(d.bytes(), &seat.Fault) != nil {
				d.fail()
			}
		}
		if replay := d.bytes(); len(replay) > 0 {
			o.replay = replay
		}
		outcomes = append(outcomes, o)
	}
	if spent = time.Duration(d.int()); d.flag() {
		failure = errors.New(string(d.bytes()))
	}
	if d.err != nil || len(d.rest) > 0 || failure != nil && len(outcomes) == len(tasks) {
		return nil, 0, errGarbled
	}
	return outcomes, spent, failure
}
