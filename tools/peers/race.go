//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/scrim/scrim/game"
)

// matchRounds is enough for a steady median of single matches.
const matchRounds = 11

// race runs two commands in turn, and returns their median times if their outcomes agree.
func race(folder string, rounds int, theirs, ours []string, outcome func(run) (string, error)) (medians [2]time.Duration, err error) {
	var times [2][]time.Duration
	for range rounds {
		var outcomes [2]string
		for i, command := range [][]string{theirs, ours} {
			finished, err := execute(folder, command[0], command[1:]...)
			if err == nil {
				outcomes[i], err = outcome(finished)
			}
			if err != nil {
				return medians, err
			}
			times[i] = append(times[i], finished.elapsed)
		}
		if outcomes[0] != outcomes[1] {
			return medians, fmt.Errorf("the outcomes differ: official %.300s, scrim %.300s", outcomes[0], outcomes[1])
		}
	}
	return [2]time.Duration{median(times[0]), median(times[1])}, nil
}

// timeSteps returns the median time that an engine takes for the turns of a match.
func timeSteps[S interface{ Step([]A) []game.Notice }, A any](start func() (S, error), turns [][]A) (time.Duration, error) {
	times := make([]time.Duration, 101)
	for i := range times {
		state, err := start()
		if err != nil {
			return 0, err
		}
		began := time.Now()
		for _, actions := range turns {
			state.Step(actions)
		}
		times[i] = time.Since(began)
	}
	return median(times), nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func printRace(work string, theirs, ours time.Duration) {
	fmt.Printf("  %-32s official %7.1f ms   scrim %6.2f ms   %6.1fx\n", work, theirs.Seconds()*1000, ours.Seconds()*1000, theirs.Seconds()/ours.Seconds())
}
