package launch

import (
	"slices"
	"testing"
)

func TestOnlyPlainWordsSkipTheShell(t *testing.T) {
	for text, want := range map[string][]string{
		`java -jar bot.jar`:     {"java", "-jar", "bot.jar"},
		`./a 'b c' "d*"e '' #x`: {"./a", "b c", "d*e", ""},
		`a $HOME`:               nil,
		`a "$HOME"`:             nil,
		`a *.py`:                nil,
		`a b\ c`:                nil,
		`~/a`:                   nil,
		`X=1 a`:                 nil,
		`a 2>log`:               nil,
		`a | b`:                 nil,
		`a; b`:                  nil,
		`a &`:                   nil,
	} {
		if words, err := plainWords(text); !slices.Equal(words, want) || err != nil {
			t.Errorf("%s gave %q, %v; want %q", text, words, err, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for argument, want := range map[string][2]string{
		"v1.2_b-c=./bot --x=1": {"v1.2_b-c", "./bot --x=1"},
		"./bot --x=1":          {"./bot --x=1", "./bot --x=1"},
		"bot --x=1":            {"bot --x=1", "bot --x=1"},
		"=bot":                 {"=bot", "=bot"},
	} {
		if name, form := splitLabel(argument); [2]string{name, form} != want {
			t.Errorf("%s gave %q and %q", argument, name, form)
		}
	}
}
