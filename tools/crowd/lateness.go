package main

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

const tick = 100 * time.Millisecond

// lateness gathers how late each tick's state reached its bot, which includes the delays of the clients' own process.
type lateness struct {
	mutex   sync.Mutex
	samples []time.Duration
}

// add takes when a bot got the states of one match. They are due a tick apart, and the earliest against that schedule was on time.
// A tick that the bot never saw counts as a whole tick late.
func (l *lateness) add(arrivals []time.Time) {
	// The first state is the start, and no tick.
	if len(arrivals) < 2 {
		return
	}
	arrivals = arrivals[1:]
	offsets, slot := make([]time.Duration, len(arrivals)), time.Duration(-1)
	for i, arrival := range arrivals {
		since := arrival.Sub(arrivals[0])
		slot = max(slot+1, (since+tick/4)/tick)
		offsets[i] = since - slot*tick
	}
	earliest := slices.Min(offsets)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, offset := range offsets {
		l.samples = append(l.samples, offset-earliest)
	}
	l.samples = append(l.samples, slices.Repeat([]time.Duration{tick}, int(slot)+1-len(arrivals))...)
}

func (l *lateness) print() {
	const target = 10 * time.Millisecond
	if slices.Sort(l.samples); len(l.samples) == 0 {
		fmt.Println("no tick was played")
		return
	}
	at := func(share float64) time.Duration {
		return l.samples[int(share*float64(len(l.samples)-1))].Round(10 * time.Microsecond)
	}
	punctual, _ := slices.BinarySearch(l.samples, target)
	fmt.Printf("%d ticks reached bots, %.3f%% of them under %v late: median %v, 99%% %v, 99.9%% %v, worst %v\n",
		len(l.samples), 100*float64(punctual)/float64(len(l.samples)), target, at(0.5), at(0.99), at(0.999), at(1))
}
