package game

import (
	"strconv"
	"time"
)

const (
	startOption   = "start_ms"
	turnOption    = "turn_ms"
	reserveOption = "reserve_ms"
)

// Clock holds the time limits of a bot that runs as a program. The zero value
// sets no limits.
type Clock struct {
	// Start is the time allowed for connecting, or for answering the greeting. Without either, a program starts up in its first turn.
	Start time.Duration
	// Turn is the time allowed for each answer.
	Turn time.Duration
	// Reserve pays for overruns of Turn, for as long as it lasts.
	Reserve time.Duration
}

// Options declares the time limits as game options, with c as their defaults.
func (c Clock) Options() []Option {
	const dayInMilliseconds = 24 * 60 * 60 * 1000
	limit := func(name, doc string, least int, value time.Duration) Option {
		return Option{Name: name, Doc: doc, Default: strconv.FormatInt(value.Milliseconds(), 10), Min: least, Max: dayInMilliseconds}
	}
	options := []Option{
		limit(turnOption, "milliseconds for each answer", 1, c.Turn),
		limit(reserveOption, "milliseconds of overrun allowed in a match", 0, c.Reserve),
	}
	if c.Start > 0 {
		options = append(options, limit(startOption, "milliseconds for a program to connect, or to answer a greeting", 1, c.Start))
	}
	return options
}

// Clock returns the time limits that resolved options hold.
func (o Options) Clock() Clock {
	limit := func(name string) time.Duration { return time.Duration(o.Int(name)) * time.Millisecond }
	return Clock{Start: limit(startOption), Turn: limit(turnOption), Reserve: limit(reserveOption)}
}
