package kart

import (
	"math"
	"slices"

	"github.com/scrim/scrim/game"
)

// positions holds where the karts and then the shells were at the start of a tick.
type positions struct {
	karts, shells [MaxKarts]Vec
}

// Step plays one tick with each seat's order. Nobody is ever expelled. It does nothing once the match is over.
func (s *State) Step(orders []Order) (expelled []game.Notice) {
	if s.over {
		return nil
	}
	s.tick++
	s.scored = [MaxKarts]int{}
	older := s.inFlight
	var before positions
	for i := range s.count {
		k := &s.karts[i]
		if before.karts[i] = k.Pos; k.in() && k.seat < len(orders) {
			s.obey(k, &orders[k.seat], older)
		}
	}
	s.flyShells(&before)
	for i := range s.count {
		if k := &s.karts[i]; k.in() {
			k.target = k.Drive(k.target)
		}
	}
	if s.inFlight > 0 {
		s.touch(&before)
	}
	s.countDown()
	if s.scored != [MaxKarts]int{} {
		s.settleHits()
	}
	s.pickUp()
	s.over = s.over || s.tick >= MatchTicks
	return nil
}

// obey takes an order. Only the older shells, from before this tick, can be fired at.
func (s *State) obey(k *racer, order *Order, older int) {
	if order.Move && order.Target.InArena() {
		k.target = order.Target
	}
	if order.FireAt == 0 || !k.CanFire() {
		return
	}
	var at Vec
	price := 1
	if victim := s.kartWithID(order.FireAt); victim != nil && victim != k {
		at = victim.Pos
	} else if i := s.shellWithID(order.FireAt); i >= 0 && i < older && k.Shells >= ShotAtShellPrice {
		at, price = s.shells[i].Pos, ShotAtShellPrice
	} else {
		return
	}
	shell := Shell{Body: k.Body, ID: s.newID(), Owner: k.ID, Target: order.FireAt, Life: ShellLife}
	if at.Sub(k.Pos).Dot(k.Heading) < 0 {
		shell.face(k.Direction + math.Pi)
	}
	s.shells[s.inFlight] = shell
	s.inFlight++
	k.Shells, k.Cooldown, k.shots = k.Shells-price, CooldownTicks, k.shots+1
}

// kartWithID returns nil unless that kart is still in.
func (s *State) kartWithID(id int) *racer {
	if id >= 1 && id <= s.count && s.karts[id-1].in() {
		return &s.karts[id-1]
	}
	return nil
}

func (s *State) shellWithID(id int) int {
	return slices.IndexFunc(s.Shells(), func(shell Shell) bool { return shell.ID == id })
}

// quarry returns where a shell's target was at the start of the tick and where it is now, if it still exists.
func (s *State) quarry(shell *Shell, before *positions) (was, is Vec, exists bool) {
	if k := s.kartWithID(shell.Target); k != nil {
		return before.karts[shell.Target-1], k.Pos, true
	}
	if i := s.shellWithID(shell.Target); i >= 0 {
		return before.shells[i], s.shells[i].Pos, true
	}
	return Vec{}, Vec{}, false
}

func (s *State) flyShells(before *positions) {
	for i := range s.inFlight {
		before.shells[i] = s.shells[i].Pos
	}
	for i := range s.inFlight {
		shell := &s.shells[i]
		if was, _, exists := s.quarry(shell, before); exists && was != shell.Pos {
			shell.steer(was.Sub(shell.Pos))
		}
		shell.Pos = shell.Pos.Add(shell.Heading.Scale(ShellSpeed))
	}
}

// Drive moves the kart for one tick, and returns its next target: the same, or its position once it has arrived.
func (k *Kart) Drive(target Vec) Vec {
	if k.Moving = false; k.Stunned > 0 {
		return target
	}
	way := target.Sub(k.Pos)
	if way.Len() <= ArrivalRadius {
		return k.Pos
	}
	// A kart that turned towards a point inside its turning circle would go round it for ever.
	const turningRadius, unreachable = KartSpeed / TurnRate, 5.6
	fromCentre := Vec{X: way.Dot(k.Heading) + 0.5, Y: math.Abs(k.Heading.Cross(way)) - turningRadius}
	if fromCentre.Dot(fromCentre) >= unreachable*unreachable || !k.Pos.Add(k.Heading).InArena() {
		k.steer(way)
	}
	k.Pos, k.Moving = k.Pos.Add(k.Heading).Clamped(), true
	return target
}

// touch ends the shells that meet their targets, and notes who scores.
func (s *State) touch(before *positions) {
	var touching [MaxKarts]bool
	for i := range s.inFlight {
		shell, radius := &s.shells[i], float64(KartHitRadius)
		if shell.Target > MaxKarts {
			radius = ShellHitRadius
		}
		was, is, exists := s.quarry(shell, before)
		touching[i] = exists && passesWithin(before.shells[i].Sub(was), shell.Pos.Sub(is), radius)
	}
	for i := range s.inFlight {
		if shell := &s.shells[i]; touching[i] && shell.Target > MaxKarts {
			shell.Life, s.shells[s.shellWithID(shell.Target)].Life = 0, 0
			s.karts[shell.Owner-1].downed++
		}
	}
	for i := range s.inFlight {
		if shell := &s.shells[i]; touching[i] && shell.Life > 0 {
			shell.Life = 0
			if victim := shell.Target - 1; s.karts[victim].Invulnerable == 0 && s.scored[victim] == 0 {
				s.scored[victim] = shell.Owner
			}
		}
	}
}

// passesWithin reports whether a gap that changes steadily over a tick comes to its smallest in it, and within radius.
func passesWithin(from, to Vec, radius float64) bool {
	change, when := to.Sub(from), 0.0
	if speed := change.Dot(change); speed > 0 {
		when = max(0, -from.Dot(change)/speed)
	}
	return when <= 1 && from.Add(change.Scale(when)).Len() <= radius
}

// CountDown runs the kart's timers for one tick.
func (k *Kart) CountDown() {
	k.Cooldown, k.Stunned, k.Invulnerable = max(0, k.Cooldown-1), max(0, k.Stunned-1), max(0, k.Invulnerable-1)
}

func (s *State) countDown() {
	for i := range s.count {
		s.karts[i].CountDown()
	}
	kept := 0
	for i := range s.inFlight {
		if s.shells[i].Life--; s.shells[i].Life > 0 {
			s.shells[kept] = s.shells[i]
			kept++
		}
	}
	s.inFlight = kept
}

// settleHits takes the balloons before it gives any, so a kart that goes out earns none.
func (s *State) settleHits() {
	for victim, scorer := range s.scored {
		if k := &s.karts[victim]; scorer != 0 {
			k.Balloons, k.Stunned, k.Invulnerable, k.Moving = k.Balloons-1, StunTicks, InvulnerableTicks, false
		}
	}
	for _, scorer := range s.scored {
		if scorer == 0 {
			continue
		}
		k := &s.karts[scorer-1]
		if k.Hits++; k.Hits%2 == 1 && k.in() {
			k.Balloons++
		}
	}
	s.rank()
}

func (s *State) rank() {
	slices.SortStableFunc(s.ranking[:s.count], func(a, b int) int { return s.karts[b].Balloons - s.karts[a].Balloons })
	s.over = !s.karts[s.ranking[1]].in()
}

func (s *State) pickUp() {
	kept := 0
	for i := range s.boxes {
		if taker := s.nearestTo(s.boxes[i].Pos); taker != nil {
			taker.Shells, taker.boxes = min(taker.Shells+1, MaxShells), taker.boxes+1
			continue
		}
		s.boxes[kept] = s.boxes[i]
		kept++
	}
	s.refill(kept)
}

// nearestTo returns the kart that takes a box, or nil.
func (s *State) nearestTo(box Vec) (nearest *racer) {
	// The rim counts too.
	least := PickupRadius * PickupRadius * (1 + 0x1p-52)
	for i := range s.count {
		k := &s.karts[i]
		if gap := k.Pos.Sub(box); gap.Dot(gap) < least && k.in() {
			nearest, least = k, gap.Dot(gap)
		}
	}
	return nearest
}
