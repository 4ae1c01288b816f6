package game

import "strings"

// Suggest returns the end of an error about a misspelt name: "; did you mean NAME?"
// for the nearest of those known, or nothing if none is near.
func Suggest(typed string, known ...string) string {
	const longest, shortestPrefix = 100, 3
	letters := []rune(strings.ToLower(typed))
	if len(letters) > longest {
		return ""
	}
	// A third of the letters may be wrong. A name that was only cut short counts as just within that.
	allowed := max(1, len(letters)/3)
	nearest, least := "", allowed+1
	for _, name := range known {
		lower := strings.ToLower(name)
		distance := typos(letters, []rune(lower))
		if len(letters) >= shortestPrefix && strings.HasPrefix(lower, string(letters)) {
			distance = min(distance, allowed)
		}
		if distance < least && distance < len(letters) && name != typed {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return "; did you mean " + nearest + "?"
}

// typos counts the letters to add, drop, replace or swap with a neighbour, to get from one word to another.
func typos(from, to []rune) int {
	older, last, row := make([]int, len(to)+1), make([]int, len(to)+1), make([]int, len(to)+1)
	for j := range row {
		row[j] = j
	}
	for i, letter := range from {
		older, last, row = last, row, older
		row[0] = i + 1
		for j, wanted := range to {
			row[j+1] = 1 + min(row[j], last[j], last[j+1])
			if letter == wanted {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && letter == to[j-1] && from[i-1] == wanted {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(to)]
}
