package lux

import (
	"strconv"
	"strings"
	"unicode"
)

// ParseCommand reads one command exactly as the official engine does: fields
// are split at every single space, and numbers are read as by JavaScript.
func ParseCommand(text string) Command {
	word, rest, _ := strings.Cut(text, " ")
	if isAnnotation(word) {
		return Command{Verb: VerbAnnotate, text: text}
	}
	c := Command{Verb: verbNamed(word), text: text}
	if strings.Count(text, " ")+1 != syntax[c.Verb].fields {
		return Command{text: text}
	}
	next := func() (field string) {
		field, rest, _ = strings.Cut(rest, " ")
		return field
	}
	valid, alsoValid := true, true
	if c.Verb >= VerbResearch {
		c.Pos.X, valid = parseInt(next())
		c.Pos.Y, alsoValid = parseInt(next())
	} else {
		c.Unit = UnitID(parseID(next(), "u_"))
	}
	switch c.Verb {
	case VerbMove:
		letter := next()
		c.Direction = Direction(strings.Index(directionLetters, letter))
		valid = len(letter) == 1 && c.Direction <= West
	case VerbTransfer:
		c.To = UnitID(parseID(next(), "u_"))
		c.Resource, valid = resourceNamed(next())
		c.Amount, alsoValid = parseInt(next())
	default:
	}
	if !valid || !alsoValid {
		return Command{text: text}
	}
	return c
}

func verbNamed(word string) Verb {
	for verb := VerbMove; verb < VerbAnnotate; verb++ {
		if syntax[verb].word == word {
			return verb
		}
	}
	return VerbMalformed
}

// parseID returns 0, which nothing has, for text that is not exactly an id.
func parseID(text, prefix string) int32 {
	digits, prefixed := strings.CutPrefix(text, prefix)
	id, err := strconv.ParseUint(digits, 10, 31)
	if !prefixed || err != nil || digits[0] == '0' {
		return 0
	}
	return int32(id)
}

// parseInt is JavaScript's, except that huge numbers stop growing.
func parseInt(text string) (n int, found bool) {
	const ceiling, nextLine, byteOrderMark = 1 << 30, 0x85, 0xfeff
	text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) && r != nextLine || r == byteOrderMark })
	sign, base := 1, 10
	if text != "" && (text[0] == '-' || text[0] == '+') {
		if text[0] == '-' {
			sign = -1
		}
		text = text[1:]
	}
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text, base = text[2:], 16
	}
	for _, r := range text {
		digit := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(r))
		if digit < 0 {
			break
		}
		n, found = min(n*base+digit, ceiling), true
	}
	return sign * n, found
}
