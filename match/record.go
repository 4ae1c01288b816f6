package match

import (
	"context"
	"fmt"
	"io"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/replay"
)

// record runs a table and writes its replay.
func record[S game.State[S, O, A], O, A any](ctx context.Context, table Table[S, O, A], to io.Writer) (game.Result, error) {
	g, seats := table.Game, len(table.Players)
	header := replay.Header{Game: g.Name, Rules: g.Rules, Seed: table.Seed, Options: table.Options}
	for _, player := range table.Players {
		header.Players = append(header.Players, replay.Player{Name: player.Name, Params: player.Params})
	}
	writer, err := replay.NewWriter(to, header)
	if err != nil {
		return game.Result{}, writeError(err)
	}
	defer writer.Abandon()

	var scene, text []byte
	table.Logs, table.Warnings = true, true
	table.Watch = func(turn *Turn[A]) error {
		scene = table.State.AppendScene(scene[:0])
		stored := replay.Turn{
			Number: turn.Number, Faults: turn.Faults, Warnings: turn.Warnings, Output: turn.Output,
			Scene: scene, Checksum: table.State.Checksum(),
		}
		if turn.Number > 0 {
			stored.Actions = make([]*string, seats)
		}
		for seat := range turn.Answered.All() {
			text = g.AppendAction(text[:0], turn.Actions[seat])
			stored.Actions[seat] = new(string(text))
		}
		for _, elapsed := range turn.Elapsed {
			stored.Microseconds = append(stored.Microseconds, elapsed.Microseconds())
		}
		return writeError(writer.Write(&stored))
	}
	result, err := table.Run(ctx)
	if err != nil {
		return game.Result{}, err
	}
	return result, writeError(writer.Finish(result))
}

func writeError(err error) error {
	if err != nil {
		return fmt.Errorf("writing the replay: %w", err)
	}
	return nil
}
