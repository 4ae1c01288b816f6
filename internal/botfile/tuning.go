package botfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/scrim/scrim/game"
)

// Tuning gives parameters their values, which may depend on a match's options.
type Tuning struct {
	Values    game.Values
	overrides []override
}

type override struct {
	when map[string][]string // an option may have any of these values
	set  game.Values
}

// For returns the values for a match. Of the overrides that apply, the last wins.
func (t Tuning) For(options game.Options) game.Values {
	values := game.Values{}
	maps.Copy(values, t.Values)
	for _, o := range t.overrides {
		if o.applies(options) {
			maps.Copy(values, o.set)
		}
	}
	return values
}

func (o override) applies(options game.Options) bool {
	for name, allowed := range o.when {
		if !slices.Contains(allowed, options[name]) {
			return false
		}
	}
	return true
}

// tuningFile is a [Tuning] as it is written.
type tuningFile struct {
	Params    map[string]paramEntry `yaml:"params"`
	Overrides []struct {
		When map[string]oneOrMore  `yaml:"when"`
		Set  map[string]paramEntry `yaml:"set"`
	} `yaml:"overrides"`
}

// paramEntry is a bare number, or one with its range.
type paramEntry struct {
	Value *number `yaml:"value"`
	Min   *number `yaml:"min"`
	Max   *number `yaml:"max"`
	Int   bool    `yaml:"int"`
}

func (p *paramEntry) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(new(map[string]any)) != nil {
		p.Value = new(number)
		return unmarshal(p.Value)
	}
	type plain paramEntry
	return unmarshal((*plain)(p))
}

// number is kept as it was written: the YAML library would take 010 for eight, and a choice is a word.
type number struct{ token *token.Token }

func (n *number) UnmarshalYAML(node ast.Node) error {
	n.token = node.GetToken()
	return nil
}

// read returns otherwise for a number that was left out.
func (n *number) read(otherwise float64, choices []string) (float64, error) {
	if n == nil {
		return otherwise, nil
	}
	text := n.token.Value
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
		return float64(i), nil
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || math.IsNaN(value) {
		return 0, fmt.Errorf("[%d:%d] %.40q is not %s", n.token.Position.Line, n.token.Position.Column, text, cmp.Or(strings.Join(choices, " or "), "a number"))
	}
	return value, nil
}

type oneOrMore []string

func (o *oneOrMore) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal((*[]string)(o)) == nil {
		return nil
	}
	*o = make(oneOrMore, 1)
	return unmarshal(&(*o)[0])
}

// declare returns the parameters as a bot.yaml defines them.
func (f tuningFile) declare() ([]game.Param, error) {
	var declared []game.Param
	for _, name := range slices.Sorted(maps.Keys(f.Params)) {
		entry := f.Params[name]
		low, lowErr := entry.Min.read(-math.MaxFloat64, nil)
		high, highErr := entry.Max.read(math.MaxFloat64, nil)
		if err := cmp.Or(lowErr, highErr); err != nil {
			return nil, err
		}
		param := game.Param{Name: name, Int: entry.Int, Min: low, Max: high}
		if param.Min > param.Max {
			return nil, fmt.Errorf("parameter %s has min %v above max %v", name, param.Min, param.Max)
		}
		declared = append(declared, param)
	}
	return declared, nil
}

func (f tuningFile) check(info game.Info, declared []game.Param) (Tuning, error) {
	values, err := valuesOf(f.Params, declared)
	if err != nil {
		return Tuning{}, err
	}
	tuning := Tuning{Values: values}
	for i, written := range f.Overrides {
		var o override
		if o.when, err = conditionsOf(written.When, info); err == nil {
			o.set, err = valuesOf(written.Set, declared)
		}
		if err != nil {
			return Tuning{}, fmt.Errorf("override %d: %w", i+1, err)
		}
		tuning.overrides = append(tuning.overrides, o)
	}
	return tuning, nil
}

func valuesOf(entries map[string]paramEntry, declared []game.Param) (game.Values, error) {
	values := game.Values{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name].Value == nil {
			return nil, fmt.Errorf("parameter %s has no value", name)
		}
		var choices []string
		if i := slices.IndexFunc(declared, func(p game.Param) bool { return p.Name == name }); i >= 0 {
			choices = declared[i].Choices
		}
		var err error
		if values[name], err = entries[name].Value.read(0, choices); err != nil {
			return nil, err
		}
	}
	return values, values.Check(declared)
}

func conditionsOf(when map[string]oneOrMore, info game.Info) (map[string][]string, error) {
	conditions := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(when)) {
		if len(when[name]) == 0 {
			return nil, fmt.Errorf("option %s has no value", name)
		}
		for _, text := range when[name] {
			checked, err := info.Check(game.Options{name: text})
			if err != nil {
				return nil, err
			}
			for option, value := range checked {
				conditions[option] = append(conditions[option], value)
			}
		}
	}
	return conditions, nil
}
