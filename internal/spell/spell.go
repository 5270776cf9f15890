// Package spell finds the word that someone probably meant.
package spell

import (
	"strings"
	"unicode/utf8"
)

const (
	mostSlips    = 3 // beyond this, even long words are different words
	shortestStem = 3 // "warn" stands for "warning", but "w" for nothing
)

// Suggest returns the choice nearest to word, if one is near enough to be a
// slip of the keys or the word written out in full. Case is ignored, and a tie
// goes to the choice that sorts first.
func Suggest(word string, choices []string) (string, bool) {
	lower := strings.ToLower(word)
	typed := []rune(lower)
	allowed := min(max(len(typed)/3, 1), mostSlips, len(typed)-1)

	best, bestCost, found := "", 0, false
	for _, choice := range choices {
		candidate := strings.ToLower(choice)
		cost := allowed + 1
		if extra := utf8.RuneCountInString(candidate) - len(typed); max(extra, -extra) <= allowed {
			cost = slips(typed, []rune(candidate), allowed)
		}
		if cost > allowed && (len(typed) < shortestStem || !strings.HasPrefix(candidate, lower)) {
			continue
		}
		if !found || cost < bestCost || cost == bestCost && choice < best {
			best, bestCost, found = choice, cost, true
		}
	}
	return best, found
}

// slips counts the insertions, deletions, changes and swaps of neighbours that
// turn a into b. Any count above limit is given as limit+1.
func slips(a, b []rune, limit int) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		least := row[0]
		for j := range b {
			cost := previous[j]
			if a[i] != b[j] {
				cost = 1 + min(cost, previous[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = cost
			least = min(least, cost)
		}
		if least > limit {
			return limit + 1
		}
	}
	return min(row[len(b)], limit+1)
}
