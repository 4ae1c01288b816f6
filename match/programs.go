package match

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/scrim/scrim/game"
	"github.com/scrim/scrim/internal/proc"
)

const (
	// cancelCheck is the longest that a wait keeps a cancelled match going.
	cancelCheck = 50 * time.Millisecond
	// exitGrace is how long a program that closed its output has to say why.
	exitGrace = 200 * time.Millisecond
)

// programs runs all the bots of a match that are programs. They think at the
// same time, and one loop serves whichever pipe is ready.
type programs[A any] struct {
	host        game.Host[A]
	clock       game.Clock
	turn        *Turn[A]
	fail        func(seat int, status game.Status, reason string)
	unstartable func(seat int, cause error) error

	maxMemory int
	weighedAt time.Time

	links     []*link
	interests []proc.Interest // one for each link
	poller    proc.Poller
	logBuffer [64 << 10]byte
	greeter   game.Greeter // set while the answers are names
	failures  []failure
}

type failure struct {
	link   *link
	status game.Status
	reason string
}

func (p *programs[A]) start(program Program, params game.Values, seed uint64, log *journal) error {
	encoded, err := json.Marshal(params, json.Deterministic(true))
	if err != nil {
		return err
	}
	drawing := "0"
	if log.canvas != nil {
		drawing = "1"
	}
	program.Env = slices.Concat([]string{
		game.EnvParams + "=" + string(encoded),
		game.EnvSeed + "=" + strconv.FormatUint(seed, 10),
		game.EnvDraw + "=" + drawing,
	}, program.Env)
	process, err := proc.Start(program)
	if err != nil {
		return err
	}
	p.links = append(p.links, &link{process: process, journal: log, reserve: p.clock.Reserve})
	p.interests = append(p.interests, proc.Interest{Process: process})
	return nil
}

func (p *programs[A]) greet(ctx context.Context) error {
	greeter, greets := p.host.(game.Greeter)
	if !greets {
		return nil
	}
	p.greeter = greeter
	defer func() { p.greeter = nil }()
	for _, l := range p.links {
		l.send(greeter.Greeting(l.journal.seat))
	}
	return p.collect(ctx)
}

func (p *programs[A]) prompt(acting game.Seats) {
	for _, l := range p.links {
		if seat := l.journal.seat; acting.Has(seat) && !l.dismissed {
			l.send(p.host.Prompt(seat))
		}
	}
}

// collect waits until every prompted program has answered or failed. Their
// clocks start here, so none pays for the time that in-process bots took.
func (p *programs[A]) collect(ctx context.Context) error {
	now := time.Now()
	for i, l := range p.links {
		l.since, p.interests[i].Ready = now, 0
	}
	// Time is up only if a look at the pipes that began after the deadline found no answer.
	for lookedAt := now; ; {
		patience, anyWaiting := cancelCheck, false
		p.weigh(now)
		for i, l := range p.links {
			p.serve(l, p.interests[i].Ready, now)
			if l.waiting && now.Sub(l.since) > cancelCheck && p.interests[i].Ready&proc.Stdout == 0 {
				p.checkPulse(l, now)
			}
			if left, limited := p.timeLeft(l, lookedAt); l.waiting && limited {
				if left < 0 {
					p.timeOut(l, now)
				}
				patience = min(patience, left-now.Sub(lookedAt))
			}
			anyWaiting = anyWaiting || l.waiting
			p.interests[i].Want = l.wants()
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if !anyWaiting {
			return p.dismissFailed()
		}
		if err := p.poller.Wait(p.interests, patience); err != nil {
			return fmt.Errorf("waiting for bots: %w", err)
		}
		lookedAt, now = now, time.Now()
	}
}

func (p *programs[A]) serve(l *link, ready proc.Streams, now time.Time) {
	if ready&proc.Stdout != 0 {
		l.readAnswers()
	}
	// Stderr comes second: whatever was logged before an answer belongs to its turn.
	if ready&proc.Stderr != 0 || ready&proc.Stdout != 0 && l.journal.keep {
		_, _ = l.readLog(p.logBuffer[:])
	}
	if ready&proc.Stdin != 0 {
		if l.unsent = l.process.Write(l.unsent); len(l.unsent) == 0 {
			// Taking the prompt and answering it each have the whole limit.
			l.since = now
		}
	}
	if l.waiting && len(l.unsent) == 0 {
		if p.hear(l); !l.waiting {
			p.stopClock(l, now)
		}
	}
}

// checkPulse notices a program that has died while a child of it keeps its pipes
// open. One that exited with 0 may be a launcher, whose child is the bot.
func (p *programs[A]) checkPulse(l *link, now time.Time) {
	if l.process.Failed() {
		l.unsent = nil
		if p.serve(l, proc.Stdout, now); l.waiting {
			p.condemn(l, game.Crashed, "ended")
		}
	}
}

// hear passes the lines that have come to the host, until they make an answer.
func (p *programs[A]) hear(l *link) {
	seat := l.journal.seat
	for l.waiting {
		line, found := l.nextLine()
		switch {
		case l.answered+len(l.unfinished()) > MaxAnswerBytes:
			p.condemn(l, game.Illegal, fmt.Sprintf("its answer is longer than %d MiB", MaxAnswerBytes>>20))
		case !found && l.closed:
			p.condemn(l, game.Crashed, "closed its output")
		case !found:
			return
		case p.greeter != nil:
			l.name, l.waiting = p.greeter.Name(line), false
		default:
			action, complete, err := p.host.Answer(seat, line)
			if err != nil {
				p.condemn(l, game.Illegal, fmt.Sprintf("%v; it sent %s", err, excerpt(line)))
			} else if complete {
				p.turn.Actions[seat], l.waiting = action, false
				p.turn.Answered |= game.Seat(seat)
			}
		}
	}
}

// weigh ends the programs that are thinking with more memory than they may have.
func (p *programs[A]) weigh(now time.Time) {
	const interval = 100 * time.Millisecond
	if p.maxMemory == 0 || now.Sub(p.weighedAt) < interval {
		return
	}
	p.weighedAt = now
	for _, l := range p.links {
		if l.waiting && l.process.Resident() > p.maxMemory {
			p.condemn(l, game.Illegal, fmt.Sprintf("used more than %d MB of memory", p.maxMemory/1e6))
		}
	}
}

func (p *programs[A]) limit(l *link) time.Duration {
	if p.greeter != nil {
		return p.clock.Start
	}
	return p.clock.Turn + l.reserve
}

func (p *programs[A]) timeLeft(l *link, at time.Time) (left time.Duration, limited bool) {
	return p.limit(l) - at.Sub(l.since), p.clock != game.Clock{}
}

func (p *programs[A]) stopClock(l *link, now time.Time) {
	elapsed := now.Sub(l.since)
	p.turn.Elapsed[l.journal.seat] = elapsed
	if p.greeter == nil && elapsed > p.clock.Turn {
		l.reserve = max(0, l.reserve-(elapsed-p.clock.Turn))
	}
}

func (p *programs[A]) timeOut(l *link, now time.Time) {
	limit := p.limit(l).Round(time.Millisecond)
	reason := fmt.Sprintf("gave no answer within %v", limit)
	if len(l.unsent) > 0 {
		reason = fmt.Sprintf("did not read its input within %v", limit)
	} else if partial := l.unfinished(); len(partial) > 0 {
		reason += fmt.Sprintf("; it sent %s without a line feed", excerpt(partial))
	}
	p.condemn(l, game.Timeout, reason)
	p.stopClock(l, now)
}

// condemn notes a failure. Ending the program can take a while, so that waits until no clock is running.
func (p *programs[A]) condemn(l *link, status game.Status, reason string) {
	l.waiting, l.unsent = false, nil
	p.failures = append(p.failures, failure{link: l, status: status, reason: reason})
}

func (p *programs[A]) dismissFailed() error {
	for _, f := range p.failures {
		if f.status == game.Crashed {
			p.awaitExit(f.link)
		}
		// A child may have held the output open after the bot itself had died.
		exit := f.link.dismiss(p.logBuffer[:])
		if exit.How != "" && f.status != game.Illegal {
			f.status, f.reason = game.Crashed, exit.How
		}
		if !f.link.heard && exit.NothingToRun(f.link.journal.lastWords()) {
			cause := fmt.Errorf("cannot start: it %s\n%s", exit.How, f.link.journal.lastWords())
			if err := p.unstartable(f.link.journal.seat, cause); err != nil {
				return err
			}
			continue
		}
		seat := f.link.journal.seat
		if salvager, salvages := p.host.(game.Salvager[A]); salvages && f.status != game.Illegal {
			p.turn.Actions[seat] = salvager.Unfinished(seat)
			p.turn.Answered |= game.Seat(seat)
		}
		p.fail(seat, f.status, f.reason)
	}
	p.failures = p.failures[:0]
	return nil
}

func (p *programs[A]) awaitExit(l *link) {
	for deadline := time.Now().Add(exitGrace); !l.process.Exited() && time.Now().Before(deadline); {
		if n, _ := l.readLog(p.logBuffer[:]); n == 0 {
			time.Sleep(time.Millisecond)
		}
	}
}

// The methods below may be called on a match without programs.

func (p *programs[A]) all() []*link {
	if p == nil {
		return nil
	}
	return p.links
}

func (p *programs[A]) dismiss(seat int) {
	for _, l := range p.all() {
		if l.journal.seat == seat {
			l.dismiss(p.logBuffer[:])
		}
	}
}

func (p *programs[A]) stop() {
	// Killing all before waiting for any lets them die side by side.
	for _, l := range p.all() {
		l.process.Kill()
	}
	for _, l := range p.all() {
		l.dismiss(p.logBuffer[:])
	}
}

func (p *programs[A]) pids(seats int) []int {
	pids := make([]int, seats)
	for _, l := range p.all() {
		pids[l.journal.seat] = l.process.Pid()
	}
	return pids
}

func (p *programs[A]) describe(players []game.PlayerResult) {
	for _, l := range p.all() {
		player := &players[l.journal.seat]
		player.Greeting, player.CPU = l.name, l.process.Wait().CPU
	}
}

func excerpt(text []byte) string {
	const most = 120
	if len(text) > most {
		return fmt.Sprintf("%q and %d more bytes", text[:most], len(text)-most)
	}
	return fmt.Sprintf("%q", text)
}
