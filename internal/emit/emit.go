// Package emit appends the small pieces that frames and replays are made of,
// for the paths where a general encoder would take most of the time.
package emit

import "strconv"

// Int appends prefix and then n in decimal. It is quickest below 10,000.
func Int(text []byte, prefix string, n int) []byte {
	text = append(text, prefix...)
	switch u := uint(n); {
	case u < 10:
		return append(text, digit(u))
	case u < 100:
		return append(text, digit(u/10), digit(u%10))
	case u < 1000:
		return append(text, digit(u/100), digit(u/10%10), digit(u%10))
	case u < 10000:
		return append(text, digit(u/1000), digit(u/100%10), digit(u/10%10), digit(u%10))
	}
	return strconv.AppendInt(text, int64(n), 10)
}

func digit(u uint) byte { return byte('0' + u) }

// Comma appends the comma that goes before an element of a JSON array or
// object, unless the array or object has only just been opened.
func Comma(text []byte) []byte {
	if last := text[len(text)-1]; last == '[' || last == '{' {
		return text
	}
	return append(text, ',')
}
