package kart

// Kart is what everyone can see of a kart. Its timers are in ticks.
type Kart struct {
	Body
	// ID is from 1 to 4. Ids are unique across karts, shells and boxes.
	ID int
	// Moving says that it drove in the last tick, even against a wall, and was not hit.
	Moving                          bool
	Balloons, Shells, Hits          int
	Cooldown, Stunned, Invulnerable int
}

// Velocity returns its speed in units a second.
func (k *Kart) Velocity() Vec {
	if !k.Moving {
		return Vec{}
	}
	return k.Heading.Scale(KartSpeed * TicksPerSecond)
}

// CanFire reports whether it could fire at a kart in the coming tick.
func (k *Kart) CanFire() bool { return k.Stunned == 0 && k.Cooldown == 0 && k.Shells > 0 }

// Shell is a shell in flight. It can touch nothing but its target.
type Shell struct {
	Body
	ID, Owner, Target int
	// Life is the ticks that it has left.
	Life int
}

// Velocity returns its speed in units a second.
func (s *Shell) Velocity() Vec { return s.Heading.Scale(ShellSpeed * TicksPerSecond) }

// Box is an item box.
type Box struct {
	ID  int
	Pos Vec
}

// Order is a kart's action for one tick. The zero value changes nothing.
type Order struct {
	// Move says that Target replaces the point that the kart drives to. One outside the arena is ignored.
	Move   bool
	Target Vec
	// FireAt is the id of a kart or shell, or 0. A shot that is impossible is ignored, and costs nothing.
	FireAt int
}

// MoveTo returns the order to drive to a point.
func MoveTo(target Vec) Order { return Order{Move: true, Target: target} }

// Fire returns the order to fire at a kart or shell.
func Fire(id int) Order { return Order{FireAt: id} }
