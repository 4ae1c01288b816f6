package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/games"
	"github.com/scrim/scrim/internal/store"
	"github.com/scrim/scrim/match"
)

const (
	mostRetries    = 3
	maxReplayBytes = 16 << 20
)

// playGame plays one game of a block into its place there, and returns it ready to be saved.
func (p *pool) playGame(ctx context.Context, t task) (store.Row, error) {
	b, seating := t.block, t.block.seatings[t.number]
	config := match.Config{Seed: b.seed, Options: b.options, NoDrawings: true}
	players, err := p.seat(b, seating)
	if err != nil {
		return store.Row{}, err
	}
	played := &b.games[t.number]
	*played = store.Game{Block: b.index, Number: t.number, Seed: b.seed, Seats: make([]store.Seat, len(seating))}
	for ; ; played.Retries++ {
		var replay cappedBuffer
		if b.replays != nil {
			config.Replay = &replay
		}
		result, err := p.playMatch(ctx, config, players, played.Retries > 0)
		if err != nil {
			return store.Row{}, fmt.Errorf("seed %d: %w", b.seed, err)
		}
		if !slices.ContainsFunc(result.Players, func(p game.PlayerResult) bool { return p.Fault != nil && p.Fault.Starved }) {
			played.Size, played.Turns = result.Options.Int(game.Size), result.Turns
			for seat, player := range result.Players {
				played.Seats[seat] = store.Seat{Bot: seating[seat], Standing: player.Standing, Fault: player.Fault}
			}
			if b.replays != nil && len(replay) <= maxReplayBytes {
				b.replays[t.number] = replay
			}
			return played.Row()
		}
		if played.Retries == mostRetries {
			return store.Row{}, fmt.Errorf("seed %d: a bot timed out %d times while waiting for a processor; free the machine, or allow more time with --set turn_ms", b.seed, mostRetries+1)
		}
	}
}

func (s *session) seat(b *block, seating []int) ([]games.Player, error) {
	players := make([]games.Player, len(seating))
	options := b.options
	for seat, number := range seating {
		bot := &s.spec.Bots[number]
		// Overrides may depend on what the seed decides.
		if len(bot.Tuning.Overrides) > 0 {
			var err error
			if options, err = s.game.Info().Resolve(b.options, b.seed); err != nil {
				return nil, err
			}
		}
		players[seat] = bot.Player(options, b.values[number])
	}
	return players, nil
}

func (p *pool) playMatch(ctx context.Context, config match.Config, players []games.Player, alone bool) (game.Result, error) {
	lock := p.alone.RLocker()
	if alone {
		lock = &p.alone
	}
	lock.Lock()
	defer lock.Unlock()
	return p.game.Play(ctx, config, players...)
}

// cappedBuffer stops growing just past maxReplayBytes.
type cappedBuffer []byte

func (c *cappedBuffer) Write(text []byte) (int, error) {
	if len(*c) <= maxReplayBytes {
		*c = append(*c, text...)
	}
	return len(text), nil
}
