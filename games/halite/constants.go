package halite

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
)

// Limits of this engine, all far above what the contest used.
const (
	MaxSide    = 256
	MaxPlayers = 16
	MaxTurns   = 1_000_000

	maxAmount = 1_000_000
)

// Constants are the numbers of the rules, under their official JSON names and in the official order.
type Constants struct {
	CaptureEnabled        bool `json:"CAPTURE_ENABLED"`
	CaptureRadius         int  `json:"CAPTURE_RADIUS"`
	DefaultMapHeight      int  `json:"DEFAULT_MAP_HEIGHT"`
	DefaultMapWidth       int  `json:"DEFAULT_MAP_WIDTH"`
	DropoffCost           int  `json:"DROPOFF_COST"`
	DropoffPenaltyRatio   int  `json:"DROPOFF_PENALTY_RATIO"`
	ExtractRatio          int  `json:"EXTRACT_RATIO"`
	NoiseExponent         Real `json:"FACTOR_EXP_1"`
	SumExponent           Real `json:"FACTOR_EXP_2"`
	InitialBank           int  `json:"INITIAL_ENERGY"`
	InspirationEnabled    bool `json:"INSPIRATION_ENABLED"`
	InspirationRadius     int  `json:"INSPIRATION_RADIUS"`
	InspirationShipCount  int  `json:"INSPIRATION_SHIP_COUNT"`
	InspiredBonus         Real `json:"INSPIRED_BONUS_MULTIPLIER"`
	InspiredExtractRatio  int  `json:"INSPIRED_EXTRACT_RATIO"`
	InspiredMoveCostRatio int  `json:"INSPIRED_MOVE_COST_RATIO"`
	MaxCellProduction     int  `json:"MAX_CELL_PRODUCTION"`
	MaxCargo              int  `json:"MAX_ENERGY"`
	MaxPlayers            int  `json:"MAX_PLAYERS"`
	// Turns is the length of a match once [Constants.ForMap] has fixed it.
	Turns                int  `json:"MAX_TURNS"`
	MaxTurnThreshold     int  `json:"MAX_TURN_THRESHOLD"`
	MinCellProduction    int  `json:"MIN_CELL_PRODUCTION"`
	MinTurns             int  `json:"MIN_TURNS"`
	MinTurnThreshold     int  `json:"MIN_TURN_THRESHOLD"`
	MoveCostRatio        int  `json:"MOVE_COST_RATIO"`
	ShipCost             int  `json:"NEW_ENTITY_ENERGY_COST"`
	Persistence          Real `json:"PERSISTENCE"`
	ShipsAboveForCapture int  `json:"SHIPS_ABOVE_FOR_CAPTURE"`
	// Strict ends the match after a turn that has a warning.
	Strict bool `json:"STRICT_ERRORS"`
}

// Real is a number that keeps its decimal point in JSON, as typed starter kits expect.
type Real float64

// MarshalJSON prints a whole number as 2.0.
func (r Real) MarshalJSON() ([]byte, error) {
	decimals := -1
	if float64(r) == math.Trunc(float64(r)) {
		decimals = 1
	}
	return strconv.AppendFloat(nil, float64(r), 'f', decimals, 64), nil
}

// DefaultConstants returns the contest's constants.
func DefaultConstants() Constants {
	return Constants{
		CaptureRadius: 3, ShipsAboveForCapture: 3, DropoffPenaltyRatio: 4,
		DefaultMapWidth: 48, DefaultMapHeight: 48, MaxPlayers: MaxPlayers,
		InitialBank: 5000, ShipCost: 1000, DropoffCost: 4000, MaxCargo: 1000,
		ExtractRatio: 4, InspiredExtractRatio: 4, MoveCostRatio: 10, InspiredMoveCostRatio: 10,
		InspirationEnabled: true, InspirationRadius: 4, InspirationShipCount: 2, InspiredBonus: 2,
		MinTurns: 400, Turns: 500, MinTurnThreshold: 32, MaxTurnThreshold: 64,
		MinCellProduction: 900, MaxCellProduction: 1000,
		Persistence: 0.7, NoiseExponent: 2, SumExponent: 2,
	}
}

// ForMap returns the constants as bots see them on one map: with its number of
// turns, and with the seed's own side as the default size.
func (c Constants) ForMap(grid Grid, seed uint32) Constants {
	c.DefaultMapWidth = DefaultSide(seed)
	c.DefaultMapHeight = c.DefaultMapWidth
	extra := 0
	if excess := max(grid.Width, grid.Height) - c.MinTurnThreshold; excess > 0 {
		share := float64(excess) / float64(c.MaxTurnThreshold-c.MinTurnThreshold)
		extra = int(share * float64(c.Turns-c.MinTurns))
	}
	c.Turns = c.MinTurns + extra
	return c
}

// WithTurns returns constants under which a match on any map lasts that many turns.
func (c Constants) WithTurns(turns int) Constants {
	c.MinTurns, c.Turns = turns, turns
	return c
}

// Check reports the first constant that this engine cannot play with.
func (c Constants) Check() error {
	if c.CaptureEnabled {
		return errors.New("CAPTURE_ENABLED is not supported: the contest never used capture")
	}
	for _, limit := range []struct {
		name             string
		value, low, high float64
	}{
		{"DROPOFF_COST", float64(c.DropoffCost), 0, maxAmount},
		{"EXTRACT_RATIO", float64(c.ExtractRatio), 1, maxAmount},
		{"FACTOR_EXP_1", float64(c.NoiseExponent), 0, 16},
		{"FACTOR_EXP_2", float64(c.SumExponent), 0, 16},
		{"INITIAL_ENERGY", float64(c.InitialBank), 0, 1000 * maxAmount},
		{"INSPIRATION_RADIUS", float64(c.InspirationRadius), 0, maxRadius},
		{"INSPIRATION_SHIP_COUNT", float64(c.InspirationShipCount), 0, maxAmount},
		{"INSPIRED_BONUS_MULTIPLIER", float64(c.InspiredBonus), 0, 1000},
		{"INSPIRED_EXTRACT_RATIO", float64(c.InspiredExtractRatio), 1, maxAmount},
		{"INSPIRED_MOVE_COST_RATIO", float64(c.InspiredMoveCostRatio), 1, maxAmount},
		{"MAX_ENERGY", float64(c.MaxCargo), 1, maxAmount},
		{"MIN_CELL_PRODUCTION", float64(c.MinCellProduction), 0, maxAmount},
		{"MAX_CELL_PRODUCTION", float64(c.MaxCellProduction), float64(c.MinCellProduction), maxAmount},
		{"MIN_TURNS", float64(c.MinTurns), 1, MaxTurns},
		{"MAX_TURNS", float64(c.Turns), float64(c.MinTurns), MaxTurns},
		{"MIN_TURN_THRESHOLD", float64(c.MinTurnThreshold), 0, maxAmount},
		{"MAX_TURN_THRESHOLD", float64(c.MaxTurnThreshold), float64(c.MinTurnThreshold + 1), maxAmount},
		{"MOVE_COST_RATIO", float64(c.MoveCostRatio), 1, maxAmount},
		{"NEW_ENTITY_ENERGY_COST", float64(c.ShipCost), 0, maxAmount},
		{"PERSISTENCE", float64(c.Persistence), 0, 16},
	} {
		if !(limit.value >= limit.low && limit.value <= limit.high) {
			return fmt.Errorf("%s must be from %.0f to %.0f, not %s", limit.name, limit.low, limit.high,
				strconv.FormatFloat(limit.value, 'f', -1, 64))
		}
	}
	return nil
}

// AppendJSON appends the constants, which must pass [Constants.Check], as the official engine prints them.
func (c Constants) AppendJSON(text []byte) []byte {
	encoded, err := json.Marshal(c)
	if err != nil {
		panic(err) // only a Real that is not finite can fail
	}
	return append(text, encoded...)
}
