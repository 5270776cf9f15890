package english

import "slices"

// Distinct returns the distinct words of a text, sorted.
func Distinct(text string) []string {
	words := Words(text)
	slices.Sort(words)
	return slices.Compact(words)
}

// Likeness is the share of the shorter list's words that both have. The lists come from Distinct.
func Likeness(first, second []string) float64 {
	shared := 0
	for _, word := range first {
		if _, found := slices.BinarySearch(second, word); found {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(first), len(second))))
}
