//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/games/halite"
	"github.com/scrim/scrim/games/halite/dropin"
	"github.com/scrim/scrim/games/halite/hlt"
	"github.com/scrim/scrim/internal/files"
)

func timeHalite(arguments []string) error {
	for _, path := range arguments[2:] {
		script, err := readScript(path)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %dx%d, %d players, %d turns\n", filepath.Base(path),
			script.Layout.Grid.Width, script.Layout.Grid.Height, len(script.Layout.Players), len(script.Turns))
		if err := inScratch(func(reciter, folder string) error {
			return raceEngines(arguments[0], arguments[1], reciter, folder, script)
		}); err != nil {
			return err
		}
	}
	return nil
}

func readScript(path string) (hlt.Script, error) {
	text, err := files.ReadPacked(path, games.MaxOfficialBytes)
	if err != nil {
		return hlt.Script{}, err
	}
	return hlt.ReadScript(text)
}

func raceEngines(scrim, official, reciter, folder string, script hlt.Script) error {
	side := strconv.Itoa(script.Layout.Grid.Width)
	flags := []string{"--results-as-json", "--no-logs", "--width", side, "--height", side, "--seed", fmt.Sprint(script.Layout.Seed)}
	ahead, waiting := slices.Clone(flags), slices.Clone(flags)
	for seat := range script.Layout.Players {
		path, err := writeAnswers(folder, script, seat)
		if err != nil {
			return err
		}
		ahead = append(ahead, fmt.Sprintf("cat '%s.plain' & exec cat >/dev/null", path))
		waiting = append(waiting, fmt.Sprintf("'%s' '%s'", reciter, path))
	}
	fastest := time.Duration(math.MaxInt64)
	for _, work := range []struct {
		name  string
		flags []string
	}{
		{"no replay, bots print ahead", append(slices.Clone(ahead), "--no-replay")},
		{"no replay, bots wait for frames", append(slices.Clone(waiting), "--no-replay")},
		{"replay, bots print ahead", ahead},
		{"replay, bots wait for frames", waiting},
	} {
		theirs, ours, err := race(folder, scrim, official, work.flags)
		if err != nil {
			return err
		}
		printRace(work.name, theirs, ours)
		fastest = min(fastest, theirs)
	}
	ours, err := stepAlone(script)
	if err == nil {
		printRace("rules in-process", fastest, ours)
	}
	return err
}

func printRace(work string, theirs, ours time.Duration) {
	fmt.Printf("  %-32s official %7.1f ms   scrim %6.2f ms   %6.1fx\n", work, theirs.Seconds()*1000, ours.Seconds()*1000, theirs.Seconds()/ours.Seconds())
}

// race runs the engines in turn, and returns their median times if they agree on the result.
func race(folder, scrim, official string, flags []string) (theirs, ours time.Duration, err error) {
	const rounds = 11
	engines := [2][]string{{official}, {scrim, "halite"}}
	var times [2][]time.Duration
	for range rounds {
		var results [2]dropin.Results
		for i, engine := range engines {
			finished, err := execute(folder, engine[0], slices.Concat(engine[1:], flags)...)
			if err == nil {
				err = json.Unmarshal(finished.stdout, &results[i])
			}
			if err != nil {
				return 0, 0, err
			}
			times[i] = append(times[i], finished.elapsed)
		}
		if !maps.Equal(results[0].Stats, results[1].Stats) || slices.Contains(slices.Collect(maps.Values(results[0].Terminated)), true) {
			return 0, 0, fmt.Errorf("the recorded match did not repeat: official %v, scrim %v", results[0].Stats, results[1].Stats)
		}
	}
	return median(times[0]), median(times[1]), nil
}

func stepAlone(script hlt.Script) (time.Duration, error) {
	times := make([]time.Duration, 101)
	for i := range times {
		state, err := script.Layout.Start()
		if err != nil {
			return 0, err
		}
		began := time.Now()
		for _, actions := range script.Turns {
			state.Step(actions)
		}
		times[i] = time.Since(began)
	}
	return median(times), nil
}

// writeAnswers writes what a seat must say: plain, and with the number of lines to read before each answer.
func writeAnswers(folder string, script hlt.Script, seat int) (string, error) {
	state, err := script.Layout.Start()
	if err != nil {
		return "", err
	}
	host := halite.Game().NewHost(state)
	greeting := 3 + len(script.Layout.Players) + state.Height
	text := fmt.Appendf(nil, "%d:reciter\n", greeting)
	plain := []byte("reciter\n")
	for _, actions := range script.Turns {
		plain = append(halite.AppendCommands(plain, actions[seat]), '\n')
		text = fmt.Appendf(text, "%d:%s\n", bytes.Count(host.Prompt(seat), []byte("\n")), actions[seat])
		state.Step(actions)
	}
	path := filepath.Join(folder, fmt.Sprint("answers", seat))
	return path, errors.Join(os.WriteFile(path, text, 0o666), os.WriteFile(path+".plain", plain, 0o666))
}
