package kart

import "math"

// The numbers of the rules. Times are in ticks, and speeds in units a tick.
const (
	TicksPerSecond = 10
	MatchTicks     = 120 * TicksPerSecond
	ArenaSize      = 100
	MaxKarts       = 4
	Boxes          = 10

	StartBalloons = 3
	MaxShells     = 5
	KartSpeed     = 1
	ShellSpeed    = 3
	// TurnRate, in radians a tick, is the same for karts and shells.
	TurnRate = math.Pi / 20

	ShellLife         = 10
	ShellRange        = ShellSpeed * ShellLife
	CooldownTicks     = 10
	StunTicks         = 20
	InvulnerableTicks = 50
	// ShotAtShellPrice is in shells; a shot at a kart costs one.
	ShotAtShellPrice = 2

	KartHitRadius  = 2
	ShellHitRadius = 1
	PickupRadius   = 2
	ArrivalRadius  = 1
)
