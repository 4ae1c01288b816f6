package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/lab"
)

func newTune() *cobra.Command {
	const defaultGames = 4000
	var flags labFlags
	var test testFlags
	confirm := number{low: 2, high: 1 << 40}
	command := &cobra.Command{
		Use:   "tune GAME BOT",
		Short: "Find better values for a bot's parameters",
		Long: "Tune a bot's parameters within their ranges by SPSA, write them to a file, and confirm the gain on\n" +
			"fresh seeds. With one --set size or players, the values are written as an override for those.",
		Example: "  scrim tune halite mybot/ --games 4000\n  scrim tune halite @potential --set size=32 --set players=4",
		Args:    needs(2, 2, "a game and one bot, as in: scrim tune halite mybot/"),
	}
	flags.addTo(command, fmt.Sprintf("games to tune on (default %d)", defaultGames))
	test.addTo(command)
	command.Flags().Var(&confirm, "confirm", "most games for confirming the gain (default as many as --games)")
	names := command.Flags().StringSlice("params", nil, "tune only the parameters with these `NAMES`, in which * stands for anything")
	except := command.Flags().StringSlice("except", nil, "leave out the parameters with these `NAMES`")
	margin := command.Flags().Bool("margin", false, "judge by score margin, which needs fewer games but is only a proxy for winning")
	field := command.Flags().StringArray("field", nil, "play against this `BOT` instead of itself; repeatable")
	out := command.Flags().String("out", "tuned.yaml", "write the values to `FILE` or, if that exists, to a name like it")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		parsed, err := test.parse()
		if err != nil {
			return err
		}
		return flags.start(command, lab.Tune, arguments[0], append(arguments[1:], *field...), 2, func(spec *lab.Spec) (err error) {
			spec.Test, spec.Games, spec.Only = parsed, cmp.Or(spec.Games, defaultGames), game.Options{}
			spec.Confirm = cmp.Or(int(confirm.value), spec.Games)
			for _, name := range []string{game.Size, game.Players} {
				if value, set := flags.options[name]; set && !strings.Contains(value, ",") {
					spec.Only[name] = spec.Variants[0][name]
				}
			}
			if spec.Tuned, err = tunable(spec.Bots[0].Tuning.Declared, *names, *except); err != nil {
				return err
			}
			spec.Bots, spec.Margin = append(lab.TuningBots(spec.Bots[0]), spec.Bots[1:]...), *margin
			if spec.Out, err = filepath.Abs(*out); err == nil {
				_, err = os.Stat(filepath.Dir(spec.Out))
			}
			return err
		})
	}
	return command
}

func tunable(declared []game.Param, names, except []string) ([]game.Param, error) {
	// Choices have no order for a nudge to follow.
	params := slices.DeleteFunc(slices.Clone(declared), func(p game.Param) bool {
		return p.Choices != nil || p.Min == p.Max || max(-p.Min, p.Max) >= math.MaxFloat64
	})
	var ranged []string
	for _, param := range params {
		ranged = append(ranged, param.Name)
	}
	for _, name := range slices.Concat(names, except) {
		if !slices.ContainsFunc(ranged, func(known string) bool { return matchesAny(known, name) }) {
			return nil, fmt.Errorf("the bot has no parameter %q with a range%s", name, game.Suggest(name, ranged...))
		}
	}
	if len(params) == 0 {
		return nil, errors.New("the bot has no parameter with a range; give it a bot.yaml with lines like `greed: {value: 1.4, min: 1, max: 2}` under params")
	}
	params = slices.DeleteFunc(params, func(p game.Param) bool {
		return len(names) > 0 && !matchesAny(p.Name, names...) || matchesAny(p.Name, except...)
	})
	if len(params) == 0 {
		return nil, errors.New("--except leaves no parameter to tune")
	}
	return params, nil
}

func matchesAny(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // one that is malformed matches nothing, and is reported as that
		return matched
	})
}
