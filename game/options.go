package game

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Players is the option, common to all games, that gives the number of seats.
const Players = "players"

// Option is a setting of a game: one of Choices or, without those, a whole
// number from Min to Max.
type Option struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// Default is empty if [Info.Complete] supplies the value.
	Default string   `json:"default,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Min     int      `json:"min,omitzero"`
	Max     int      `json:"max,omitzero"`
}

// Allowed describes the values that the option takes.
func (o Option) Allowed() string {
	if last := len(o.Choices) - 1; last > 0 {
		return strings.Join(o.Choices[:last], ", ") + " or " + o.Choices[last]
	}
	if len(o.Choices) == 1 {
		return o.Choices[0]
	}
	return fmt.Sprintf("%d to %d", o.Min, o.Max)
}

func (o Option) canonical(text string) (string, error) {
	for _, choice := range o.Choices {
		if strings.EqualFold(choice, text) {
			return choice, nil
		}
	}
	if n, err := strconv.Atoi(text); o.Choices == nil && err == nil && n >= o.Min && n <= o.Max {
		return strconv.Itoa(n), nil
	}
	return "", fmt.Errorf("option %s must be %s, not %q", o.Name, o.Allowed(), text)
}

// Options gives options their values, by name.
type Options map[string]string

// Int returns a whole-number option, or 0 if it is not set.
func (o Options) Int(name string) int {
	text, set := o[name]
	if !set {
		return 0
	}
	n, _ := strconv.Atoi(text) // Resolve has checked it
	return n
}

// SetInt sets a whole-number option.
func (o Options) SetInt(name string, value int) { o[name] = strconv.Itoa(value) }

// Check returns the given options in their canonical spelling, or the first fault in them.
func (g Info) Check(given Options) (Options, error) {
	checked := make(Options, len(g.Options))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(g.Options, func(o Option) bool { return strings.EqualFold(o.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("%s has no option %q; it has %s", g.Name, name,
				listNames(g.Options, func(o Option) string { return o.Name }))
		}
		option := g.Options[i]
		value, err := option.canonical(given[name])
		if err != nil {
			return nil, err
		}
		if earlier, set := checked[option.Name]; set && earlier != value {
			return nil, fmt.Errorf("option %s is given as both %s and %s", option.Name, earlier, value)
		}
		checked[option.Name] = value
	}
	return checked, nil
}

// Resolve checks the given options and returns all options of the match that
// they and the seed describe.
func (g Info) Resolve(given Options, seed uint64) (Options, error) {
	if seed > g.MaxSeed {
		return nil, fmt.Errorf("a %s seed must be from 0 to %d, not %d", g.Name, g.MaxSeed, seed)
	}
	options, err := g.Check(given)
	if err != nil {
		return nil, err
	}
	for _, option := range g.Options {
		if _, set := options[option.Name]; !set && option.Default != "" {
			options[option.Name] = option.Default
		}
	}
	if g.Complete != nil {
		if err := g.Complete(options, seed); err != nil {
			return nil, err
		}
	}
	return options, nil
}
