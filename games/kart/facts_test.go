package kart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/scrim/scrim/game"
)

// pose is a kart at the start of a test. It has five shells, and drives straight on unless it stands.
type pose struct {
	x, y, degrees float64
	stands        bool
}

// arena gives kart n seat n-1, and puts the boxes out of reach.
func arena(poses ...pose) *State {
	view := View{SecondsLeft: 120}
	for i, p := range poses {
		k := Kart{ID: i + 1, Body: Body{Pos: Vec{p.x, p.y}}, Balloons: StartBalloons, Shells: MaxShells, Moving: !p.stands}
		k.face(p.degrees * math.Pi / 180)
		if view.Enemies = append(view.Enemies, k); i == 0 {
			view.Me, view.Target, view.Enemies = k, k.Pos.Add(k.Velocity().Scale(ArenaSize)), nil
		}
	}
	for i := range Boxes {
		view.Boxes = append(view.Boxes, Box{ID: 5 + i, Pos: Vec{-50, -50}})
	}
	s := view.Model(0)
	s.count = len(poses)
	return s
}

func standing(x, y, degrees float64) pose { return pose{x, y, degrees, true} }

func run(s *State, ticks int, orders ...Order) {
	for range ticks {
		s.Step(orders)
	}
}

// hits fires kart 1 at kart 2, and checks that the prediction agrees with what happens.
func hits(t *testing.T, poses ...pose) bool {
	t.Helper()
	s := arena(poses...)
	_, predicted := s.Observe(0).ShotHits(2)
	run(s, 1, Fire(2))
	run(s, ShellLife)
	if hit := s.Kart(0).Hits == 1; hit != predicted {
		t.Errorf("%v: hit %t, predicted %t", poses, hit, predicted)
	}
	return predicted
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func TestFact1Ranges(t *testing.T) {
	for reach, target := range map[float64]pose{30: {stands: true}, 40: {degrees: 180}, 20: {}} {
		for _, extra := range []float64{-0.1, 0.1} {
			if target.x, target.y = 10+reach+extra, 50; hits(t, standing(10, 50, 0), target) != (extra < 0) {
				t.Errorf("at %v", reach+extra)
			}
		}
	}
}

func TestFact2Driving(t *testing.T) {
	s := arena(pose{50, 50, 30, false}, standing(5, 5, 0))
	run(s, 1)
	want := s.Kart(0).Pos.Add(s.Kart(0).Velocity())
	if run(s, TicksPerSecond); s.Kart(0).Pos.Sub(want).Len() > 1e-9 {
		t.Errorf("at %v, want %v", s.Kart(0).Pos, want)
	}
	s = arena(standing(90, 50, 0), standing(5, 5, 0))
	if run(s, 19, MoveTo(Vec{0, 50})); s.Kart(0).Direction >= math.Pi-0.1 {
		t.Error("a U-turn takes under 2 s")
	}
	if run(s, 1); !near(s.Kart(0).Direction, math.Pi, 1e-9) {
		t.Error(s.Kart(0).Direction)
	}
}

func TestFact3BackwardsAndThroughOthers(t *testing.T) {
	s := arena(standing(50, 50, 0), standing(30, 50, 0), standing(40, 50, 0))
	if run(s, 1, Fire(2)); s.Shells()[0].Direction != math.Pi {
		t.Error(s.Shells())
	}
	if run(s, ShellLife); s.Kart(1).Balloons != 2 || s.Kart(2).Balloons != 3 {
		t.Error(s.Standings())
	}
}

func TestFact4Limits(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(90, 50, 180))
	if run(s, 20, Fire(2)); s.Kart(0).Shells != 3 {
		t.Errorf("%d shells left after 2 s", s.Kart(0).Shells)
	}
	s.Kart(1).Shells = 1
	run(s, 1, Fire(2))
	if run(s, 1, Order{}, Fire(s.Shells()[0].ID)); s.Kart(1).Shells != 1 || s.inFlight != 1 {
		t.Error("one shell pays for a shot at a shell")
	}
	s.Kart(1).Shells, s.boxes[0].Pos = MaxShells, Vec{88, 50}
	if run(s, 1); s.Kart(1).Shells != MaxShells || s.karts[1].boxes != 1 {
		t.Errorf("%+v", s.karts[1])
	}
}

func TestFact5StunAndInvulnerability(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(20, 50, 0))
	for s.Kart(0).Hits == 0 {
		run(s, 1, Fire(2))
	}
	if reply := string(AppendReply(nil, s.Observe(1), true, "")); !strings.Contains(reply, `"stunnedTimeLeft":2.0,"invulnerableTimeLeft":5.0,"order"`) {
		t.Error(reply)
	}
	leave := Order{Move: true, Target: Vec{22, 50}, FireAt: 1}
	if run(s, 20, Fire(2), leave); s.Kart(1).Pos != (Vec{20, 50}) || s.Kart(1).Shells != MaxShells {
		t.Errorf("stunned: %+v", s.Kart(1))
	}
	s.Kart(0).Invulnerable = 1000
	if run(s, 30, Fire(2), leave); s.Kart(1).Pos.X <= 20 || s.Kart(1).Shells != MaxShells-3 || s.Kart(1).Balloons != 2 || s.Kart(1).Invulnerable != 0 {
		t.Errorf("invulnerable: %+v", s.Kart(1))
	}
}

// strike lets one kart hit another that stands near, and waits until that can be hit again.
func strike(s *State, seat, victim int) {
	orders := make([]Order, s.count)
	orders[seat], s.Kart(seat).Shells = Fire(victim+1), 1
	run(s, 1, orders...)
	run(s, ShellLife+InvulnerableTicks)
}

func ranks(s *State) (ranks []int) {
	for _, standing := range s.Standings() {
		ranks = append(ranks, standing.Rank)
	}
	return ranks
}

func TestFact6OddHitsEarnBalloons(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(20, 50, 0), standing(30, 50, 0))
	for i, want := range []int{4, 4, 5} {
		if strike(s, 1, i/2*2); s.Kart(1).Balloons != want || ranks(s)[1] != 1 {
			t.Errorf("after hit %d: %v", i+1, s.Standings())
		}
	}
}

func TestFact7Ranking(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(20, 50, 0), standing(30, 50, 0), standing(40, 50, 0))
	idle := s.Clone()
	for _, victim := range []int{0, 0, 0, 1, 1, 1} {
		strike(s, 2, victim)
	}
	run(s, MatchTicks)
	if run(idle, MatchTicks); fmt.Sprint(ranks(s), ranks(idle)) != "[4 3 1 2] [1 2 3 4]" || !s.Over() {
		t.Error(ranks(s), ranks(idle))
	}
}

func TestFact8BoxesLengthAndSecrecy(t *testing.T) {
	s, _ := NewState(1, 4)
	for ; !s.Over(); run(s, 1, MoveTo(s.boxes[0].Pos), MoveTo(Vec{12.375, 87.625})) {
		reply := string(AppendReply(nil, s.Observe(0), true, ""))
		if _, boxes, _ := strings.Cut(reply, "itemBoxes"); strings.Count(boxes, "id") != Boxes || strings.Count(reply, "moveX") != 1 || strings.Contains(reply, "12.375") {
			t.Fatal(reply)
		}
	}
	if s.tick != 1200 || s.nextID < 25 {
		t.Error(s.tick, s.nextID)
	}
}

// largestError returns the largest aiming error, in tenths of a degree, that still hits a standing kart.
func largestError(t *testing.T, distance float64) (degrees float64) {
	for hits(t, standing(50, 50, degrees+0.1), standing(50+distance, 50, 0)) {
		degrees += 0.1
	}
	return degrees
}

func TestFact9SideShots(t *testing.T) {
	for distance, want := range map[float64]bool{5: true, 15: true, 26.8: true, 27.1: false} {
		if hits(t, standing(10, 50, 0), pose{10 + distance, 50, 90, false}) != want {
			t.Errorf("a crossing kart at %v", distance)
		}
	}
	if medium := largestError(t, 25); medium <= largestError(t, 10) || medium <= largestError(t, 29) {
		t.Error("the allowed error is not largest at medium range")
	}
}

func TestFact10ShellSpeed(t *testing.T) {
	var shell Shell
	if shell.face(5.2323); !near(shell.Velocity().X, 14.90, 0.006) || !near(shell.Velocity().Y, -26.04, 0.006) {
		t.Error(shell.Velocity())
	}
}

func TestFact11UTurn(t *testing.T) {
	s := arena(standing(50, 50, 0), standing(5, 5, 0))
	for _, want := range []struct {
		ticks int
		at    Vec
	}{{1, Vec{50.9877, 50.1564}}, {9, Vec{55.8531, 56.8531}}, {10, Vec{49, 62.7062}}} {
		if run(s, want.ticks, MoveTo(Vec{0, 50})); s.Kart(0).Pos.Sub(want.at).Len() > 1e-4 {
			t.Errorf("at %v, want %v", s.Kart(0).Pos, want.at)
		}
	}
}

func TestFact12EveryTripArrives(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	anywhere := func() Vec { return Vec{dice.Float64(), dice.Float64()}.Scale(ArenaSize) }
	for trip := range 100_000 {
		k := racer{Kart: Kart{Body: Body{Pos: anywhere()}, Moving: true}, target: anywhere()}
		if k.face(dice.Float64() * 2 * math.Pi); trip%2 == 0 {
			k.target = k.Pos.Add(k.target.Scale(0.3).Sub(Vec{15, 15})).Clamped()
		}
		for ticks, start := 0, k; k.Moving; ticks++ {
			if k.target = k.Drive(k.target); ticks > 160 {
				t.Fatalf("%+v never arrives", start)
			}
		}
	}
}

func TestFact13HeldTrigger(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(30, 50, 0))
	var fired, scored []int
	for tick := 1; tick <= 60; tick++ {
		if run(s, 1, Fire(2)); s.karts[0].shots > len(fired) {
			fired = append(fired, tick)
		}
		if s.scored[1] != 0 {
			scored = append(scored, tick)
		}
	}
	if fmt.Sprint(fired, scored) != "[1 11 21 31 41] [7]" {
		t.Error(fired, scored)
	}
}

func TestFact14AimingErrors(t *testing.T) {
	for distance, want := range map[float64]float64{5: 35.8, 10: 31.6, 15: 35.9, 20: 42.8, 25: 51.5, 28: 45.8} {
		if got := largestError(t, distance); !near(got, want, 0.101) {
			t.Errorf("at %v: %.1f, want %v", distance, got, want)
		}
	}
}

func TestFact15ShootingAShellDown(t *testing.T) {
	s := arena(standing(10, 50, 0), standing(35, 50, 180))
	run(s, 1, Fire(2))
	shell := s.Shells()[0].ID
	ticks, predicted := s.Observe(1).ShotHits(shell)
	run(s, 1, Order{}, Fire(shell))
	if run(s, ticks-1); !predicted || s.inFlight != 0 || s.Kart(1).Shells != MaxShells-2 || s.Kart(1).Balloons != StartBalloons {
		t.Errorf("predicted %t in %d; %+v, %+v", predicted, ticks, s.Kart(1), s.Shells())
	}
}

func TestSeatsGetEveryKartEquallyOften(t *testing.T) {
	var counts [MaxKarts + 1]int
	for seed := range uint64(2000) {
		s, _ := NewState(seed, 4)
		counts[s.Kart(0).ID]++
	}
	if slices.Min(counts[1:]) < 440 {
		t.Error(counts)
	}
}

func FuzzMessages(f *testing.F) {
	s, _ := NewState(1, 3)
	f.Add(`{"apiKey":null,"order":{"moveX":1e2,"moveY":0.5,"fireAt":2.0}}`)
	f.Add(string(AppendReply(nil, s.Observe(0), true, "")))
	f.Fuzz(func(t *testing.T, text string) {
		h := newHost(s.Clone(), nil)
		order, _, _ := h.Answer(0, []byte(text))
		if again, err := parseOrder(AppendOrder(nil, h.(game.Gatherer[Order]).Take(0))); again != order || err != nil {
			t.Errorf("%+v is printed and read as %+v (%v)", order, again, err)
		}
		if view, err := newClient(strings.NewReader(text), nil).Observe(); err == nil {
			view.ShotHits(2)
		}
	})
}
