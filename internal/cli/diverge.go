package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/term"
	"github.com/scrim/scrim/match"
	"github.com/scrim/scrim/replay"
)

// divergence is the first turn in which two matches differ. Turn is nil if they never do.
type divergence struct {
	Seed uint64 `json:"seed"`
	Turn *int   `json:"turn"`
	Seat int    `json:"seat"`
	New  string `json:"new"`
	Old  string `json:"old"`
}

func newDiverge() *cobra.Command {
	var flags matchFlags
	var dir string
	command := &cobra.Command{
		Use:     "diverge GAME NEW OLD [OPPONENT]...",
		Short:   "Name the first turn in which two versions act differently",
		Long:    "Play one seed with NEW in a seat and again with OLD there, and name the first turn that differs.\nThe other seats go to the OPPONENTs, or else to OLD.",
		Example: "  scrim diverge halite . git:HEAD --seed 7",
		Args:    needs(3, -1, "a game and two versions of a bot"),
	}
	flags.addTo(command, "random")
	dirFlag(command, &dir)
	asJSON, seat := jsonFlag(command), number{high: 15}
	command.Flags().Var(&seat, "seat", "the versions' seat (default 0)")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		g, err := games.Find(arguments[0])
		if err != nil {
			return usageError(err)
		}
		config := match.Config{Seed: flags.seed.orRandom(g.Info().MaxSeed), Options: game.Options(flags.options), NoDrawings: true}
		opponents := arguments[3:]
		if len(opponents) == 0 {
			opponents = slices.Repeat(arguments[2:3], min(max(config.Options.Int(game.Players), 2), 16)-1)
		}
		if int(seat.value) > len(opponents) {
			return usageError(fmt.Errorf("there is no seat %d", seat.value))
		}
		return stoppable(func(ctx context.Context) error {
			var pasts [2][]replay.Turn
			for i, version := range arguments[1:3] {
				launcher := launch.Launcher{Game: g, Dir: dir, Progress: command.ErrOrStderr()}
				if pasts[i], err = playForPast(ctx, launcher, config, slices.Insert(slices.Clone(opponents), int(seat.value), version)); err != nil {
					return err
				}
			}
			found := firstDivergence(pasts[0], pasts[1])
			if found.Seed = config.Seed; *asJSON {
				return jsonx.WriteLine(command.OutOrStdout(), found)
			}
			return found.print(&report{to: command.OutOrStdout()}, int(seat.value))
		})
	}
	return command
}

func playForPast(ctx context.Context, launcher launch.Launcher, config match.Config, bots []string) ([]replay.Turn, error) {
	players, err := seatBots(ctx, launcher, config, bots)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(players, func(p games.Player) bool { return p.Remote != nil }) {
		return nil, usageError(errors.New("diverge starts its bots itself, so it has no remote seat"))
	}
	var seen deeds
	config.Spectator = &seen
	_, err = launcher.Game.Play(ctx, config, players...)
	return seen, err
}

// deeds is the spectator that keeps each turn's actions and faults.
type deeds []replay.Turn

func (*deeds) Begin(replay.Header) error { return nil }
func (*deeds) End(game.Result) error     { return nil }

func (d *deeds) Turn(turn *replay.Turn) error {
	*d = append(*d, replay.Turn{Actions: slices.Clone(turn.Actions), Faults: slices.Clone(turn.Faults)})
	return nil
}

// firstDivergence need not look past the shorter match: equal turns would have ended both.
func firstDivergence(a, b []replay.Turn) divergence {
	deed := func(turn replay.Turn, seat int) string {
		for _, fault := range turn.Faults {
			if fault.Seat == seat {
				return fmt.Sprintf("(%s)", fault.Status)
			}
		}
		if seat >= len(turn.Actions) {
			return ""
		}
		return *cmp.Or(turn.Actions[seat], new(""))
	}
	for turn := range min(len(a), len(b)) {
		for seat := range 32 {
			if first, second := deed(a[turn], seat), deed(b[turn], seat); first != second {
				return divergence{Turn: &turn, Seat: seat, New: first, Old: second}
			}
		}
	}
	return divergence{}
}

func (d divergence) print(out *report, versionsSeat int) error {
	if d.Turn == nil {
		out.printf("On seed %d they act alike in every turn.\n", d.Seed)
		return out.err
	}
	out.printf("On seed %d the first difference is in turn %d, seat %d:\n  new: %s\n  old: %s\n", d.Seed, *d.Turn, d.Seat, term.Line(d.New), term.Line(d.Old))
	if d.Seat != versionsSeat {
		out.printf("That is an opponent, which does not play the same way twice. SCRIM_SEED would let it.\n")
	}
	return out.err
}
