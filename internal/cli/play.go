package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/files"
	"github.com/scrim/scrim/internal/jsonx"
	"github.com/scrim/scrim/internal/launch"
	"github.com/scrim/scrim/internal/term"
	"github.com/scrim/scrim/match"
)

const botForms = `BOT is one of these, optionally labelled as NAME=BOT:
  @potential, @potential:tuned.yaml   built in, optionally with parameters
  MyBot.py, main.cpp, ./bot           a file, built if need be and run by its extension
  mybot/                              a folder with a bot.yaml
  "java -jar bot.jar"                 a command
  "java Bot {url} {key}"              a command whose bot connects over the network
  remote, remote:KEY                  a bot that you start by hand, and that connects`

const defaultDir = ".scrim"

type playCommand struct {
	matchFlags
	replayPath, dir, address string
	debug, realtime          bool
	asJSON                   *bool
}

func newPlay() *cobra.Command {
	var p playCommand
	command := &cobra.Command{
		Use:     "play GAME BOT...",
		Short:   "Play one match and print the standings",
		Long:    "Play one match and print the standings.\n\n" + botForms,
		Example: "  scrim play halite @potential ./MyBot.py --seed 7 --set size=32 --replay game.scrim",
		Args:    needs(2, -1, "a game and a bot for each seat, as in: scrim play halite @potential @random"),
		RunE: func(command *cobra.Command, arguments []string) error {
			return stoppable(func(ctx context.Context) error { return p.run(ctx, command, arguments[0], arguments[1:]) })
		},
	}
	p.addTo(command, "random")
	p.asJSON = jsonFlag(command)
	command.Flags().StringVar(&p.replayPath, "replay", "", "write the replay, with logs and drawings, to `FILE`")
	command.Flags().BoolVar(&p.debug, "debug", false, "stop the clocks, print process ids and show logs, for a debugger")
	command.Flags().StringVar(&p.dir, "dir", defaultDir, "keep built bots in `DIR`")
	command.Flags().BoolVar(&p.realtime, "realtime", false, "play a real-time game by the clock, which waits for nobody")
	command.Flags().StringVar(&p.address, "addr", "", "listen for remote bots on `HOST:PORT` (default a free port on loopback)")
	return command
}

func (p *playCommand) run(ctx context.Context, command *cobra.Command, gameName string, bots []string) error {
	g, err := games.Find(gameName)
	if err != nil {
		return usageError(err)
	}
	config := match.Config{Seed: p.seed.orRandom(g.Info().MaxSeed), Options: game.Options(p.options), Realtime: p.realtime}
	options, err := config.Resolve(g.Info(), len(bots))
	if err != nil {
		return usageError(err)
	}
	launcher := launch.Launcher{Game: g, Dir: p.dir, Progress: command.ErrOrStderr()}
	players := make([]games.Player, len(bots))
	for seat, argument := range bots {
		bot, err := launcher.Prepare(ctx, argument)
		if err != nil {
			return err
		}
		if bot.Remote != nil {
			bot.Remote.Address, bot.Remote.Ready = p.address, func(url, key string) {
				_, _ = fmt.Fprintf(command.ErrOrStderr(), "seat %d waits for a bot at %s with key %s\n", seat, url, term.Line(key))
			}
		}
		players[seat] = bot.Player(options)
	}
	if p.debug {
		config.Debugger = &console{to: command.ErrOrStderr(), players: players}
	}
	result, err := p.play(ctx, g, config, players)
	if err != nil {
		return err
	}
	printFaults(command.ErrOrStderr(), result)
	if *p.asJSON {
		return jsonx.WriteLine(command.OutOrStdout(), result)
	}
	return printStandings(command.OutOrStdout(), g.Info(), result)
}

func (p *playCommand) play(ctx context.Context, g games.Game, config match.Config, players []games.Player) (game.Result, error) {
	if p.replayPath == "" {
		return g.Play(ctx, config, players...)
	}
	draft, err := files.NewDraft(p.replayPath)
	if err != nil {
		return game.Result{}, fmt.Errorf("--replay: %w", err)
	}
	defer draft.Discard()
	config.Replay = draft
	result, err := g.Play(ctx, config, players...)
	if err != nil {
		return game.Result{}, err
	}
	return result, draft.Commit()
}

func printFaults(w io.Writer, result game.Result) {
	out := &report{to: w}
	for seat, player := range result.Players {
		fault := player.Fault
		if fault == nil {
			continue
		}
		when := fmt.Sprint("on turn ", fault.Turn)
		if fault.Turn == 0 {
			when = "at start-up"
		}
		out.printf("%s (seat %d) failed %s, %s: %s\n", term.Line(player.Name), seat, when, fault.Status, term.Line(fault.Reason))
		out.printf("%s", term.Indent("  | ", fault.Stderr))
	}
}

func printStandings(w io.Writer, info game.Info, result game.Result) error {
	out := &report{to: w}
	out.printf("%s: ended after turn %d\n\n", describeMatch(info, result.Seed, result.Options), result.Turns)
	stats := map[string]float64{}
	for _, player := range result.Players {
		maps.Copy(stats, player.Stats)
	}
	statNames := slices.Sorted(maps.Keys(stats))
	header := []any{"rank", "seat", "bot", "score", "status"}
	for _, name := range statNames {
		header = append(header, name)
	}
	var rows [][]any
	for rank := 1; rank <= len(result.Players); rank++ {
		for seat, player := range result.Players {
			if player.Rank == rank {
				rows = append(rows, append([]any{rank, seat, player.Name, player.Score, string(player.Status)}, statCells(player, statNames)...))
			}
		}
	}
	out.table(header, rows)
	return out.err
}

func statCells(player game.PlayerResult, names []string) []any {
	cells := make([]any, len(names))
	for i, name := range names {
		if value, known := player.Stats[name]; known {
			cells[i] = figure(value)
		} else {
			cells[i] = ""
		}
	}
	return cells
}
