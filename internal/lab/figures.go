package lab

import (
	"cmp"
	"maps"
	"slices"

	"github.com/scrim/scrim/game"
)

// maxFigures keeps a bot that makes up new names from filling the memory.
const maxFigures = 256

// Figures sums the scores and stats of some seats. The zero value is empty.
type Figures struct {
	seats, score float64
	stats        map[string]*[2]float64 // sum and count
}

func (f *Figures) add(standing game.Standing) {
	if f.stats == nil {
		f.stats = map[string]*[2]float64{}
	}
	f.seats, f.score = f.seats+1, f.score+float64(standing.Score)
	for name, value := range standing.Stats {
		if sum := f.stats[name]; sum != nil {
			sum[0], sum[1] = sum[0]+value, sum[1]+1
		} else if len(f.stats) < maxFigures {
			f.stats[name] = &[2]float64{value, 1}
		}
	}
}

// Means returns the mean of each stat, over the games that have it.
func (f *Figures) Means() map[string]float64 {
	means := map[string]float64{}
	for name, sum := range f.stats {
		means[name] = sum[0] / sum[1]
	}
	return means
}

// Key says which seats a row of a [Breakdown] covers. What is not grouped by is empty.
type Key struct {
	Bot     string `json:"bot,omitempty"`
	Players int    `json:"players,omitzero"`
	Size    int    `json:"size,omitzero"`
	Outcome string `json:"outcome,omitempty"`
}

// Row holds the means of some seats.
type Row struct {
	Key
	Games int                `json:"games"`
	Score float64            `json:"score"`
	Stats map[string]float64 `json:"stats"`
}

// Breakdown groups the figures of games.
type Breakdown struct {
	// By lists any of bot, players, size and outcome.
	By     []string
	Games  int
	groups map[Key]*Figures
}

// Add takes in a game, of which names and standings are by seat.
func (b *Breakdown) Add(size int, names []string, standings []game.Standing) {
	if b.Games++; b.groups == nil {
		b.groups = map[Key]*Figures{}
	}
	winners := 0
	for _, standing := range standings {
		if standing.Rank == 1 {
			winners++
		}
	}
	for seat, standing := range standings {
		var key Key
		for _, by := range b.By {
			switch by {
			case "bot":
				key.Bot = names[seat]
			case "players":
				key.Players = len(standings)
			case "size":
				key.Size = size
			default:
				if key.Outcome = "lost"; standing.Rank == 1 && winners == 1 {
					key.Outcome = "won"
				} else if standing.Rank == 1 {
					key.Outcome = "drew"
				}
			}
		}
		if b.groups[key] == nil {
			b.groups[key] = &Figures{}
		}
		b.groups[key].add(standing)
	}
}

// Rows returns the groups in order.
func (b *Breakdown) Rows() []Row {
	var rows []Row
	for _, key := range slices.SortedFunc(maps.Keys(b.groups), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), a.Players-b.Players, a.Size-b.Size, cmp.Compare(b.Outcome, a.Outcome))
	}) {
		f := b.groups[key]
		rows = append(rows, Row{Key: key, Games: int(f.seats), Score: f.score / f.seats, Stats: f.Means()})
	}
	return rows
}
