package plain

import (
	"regexp"
	"strconv"
)

var (
	consonantY = regexp.MustCompile(`[^aeiou]y$`)
	sibilant   = regexp.MustCompile(`(s|x|z|ch|sh)$`)
)

// Plural counts a regular English noun: "1 error", "2 errors", "0 entries".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
	case consonantY.MatchString(noun):
		noun = noun[:len(noun)-1] + "ies"
	case sibilant.MatchString(noun):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
