package kart

// View is what a bot is shown: exactly what the protocol tells, and so neither
// the other karts' orders nor anything of the boxes to come.
type View struct {
	Me Kart
	// Target is the point that the own kart is driving to.
	Target Vec
	// Enemies holds the other karts that are still in. All lists are in order of id.
	Enemies []Kart
	Shells  []Shell
	Boxes   []Box
	// SecondsLeft is rounded up.
	SecondsLeft int
}

// Observe returns a seat's view.
func (s *State) Observe(seat int) *View {
	if s.views == nil {
		s.views = new([MaxKarts]View)
	}
	v, me := &s.views[seat], &s.karts[s.kartOf[seat]]
	v.Me, v.Target, v.SecondsLeft = me.Kart, me.target, (MatchTicks-s.tick+TicksPerSecond-1)/TicksPerSecond
	v.Enemies, v.Shells, v.Boxes = v.Enemies[:0], append(v.Shells[:0], s.Shells()...), append(v.Boxes[:0], s.boxes[:]...)
	for i := range s.count {
		if k := &s.karts[i]; k != me && k.in() {
			v.Enemies = append(v.Enemies, k.Kart)
		}
	}
	return v
}

// Model returns a state to step, in which kart n has seat n-1. Where the view
// is silent it guesses: enemies go on as they are, straight ahead or standing,
// and new boxes fall where that seed puts them.
func (v *View) Model(seed uint64) *State {
	s := &State{}
	v.fill(s)
	s.seed(seed)
	return s
}

func (v *View) fill(s *State) {
	s.count, s.tick, s.nextID = MaxKarts, MatchTicks-v.SecondsLeft*TicksPerSecond, MaxKarts+1
	for i := range s.karts {
		s.karts[i].ID, s.karts[i].seat, s.kartOf[i], s.ranking[i] = i+1, i, i, i
	}
	s.karts[v.Me.ID-1].Kart, s.karts[v.Me.ID-1].target = v.Me, v.Target
	for _, enemy := range v.Enemies {
		k := &s.karts[enemy.ID-1]
		// The point lies beyond the walls, so that the kart never arrives.
		k.Kart, k.target = enemy, enemy.Pos.Add(enemy.Velocity().Scale(ArenaSize))
	}
	s.inFlight = copy(s.shells[:], v.Shells)
	copy(s.boxes[:], v.Boxes)
	for _, shell := range v.Shells {
		s.nextID = max(s.nextID, shell.ID+1)
	}
	for _, box := range v.Boxes {
		s.nextID = max(s.nextID, box.ID+1)
	}
	s.rank()
}

// ShotHits reports whether firing at a kart or shell now would score, or bring
// that shell down, if the others go on as [View.Model] guesses. It also returns
// in how many ticks.
func (v *View) ShotHits(target int) (ticks int, hits bool) {
	var s State
	v.fill(&s)
	s.seed(0)
	// An earlier shell of this kart has died by the time that it can fire.
	me := &s.karts[v.Me.ID-1]
	var orders [MaxKarts]Order
	orders[me.seat] = Fire(target)
	for ticks = 1; ticks <= ShellLife && !s.over; ticks++ {
		s.Step(orders[:])
		if me.shots == 0 {
			break
		}
		if me.downed > 0 || target <= MaxKarts && s.scored[target-1] == me.ID {
			return ticks, true
		}
		orders[me.seat] = Order{}
	}
	return 0, false
}
