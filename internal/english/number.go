// Package english knows the little grammar that claims need: numbers as
// words, and plurals.
package english

import "strings"

var (
	small = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve " +
		"thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// LargestSpelled is the largest number that is read or written as a word.
const LargestSpelled = 99

// Spell writes a number from 0 to LargestSpelled in lower case: "twenty-one".
func Spell(n int) string {
	switch {
	case n < len(small):
		return small[n]
	case n%10 == 0:
		return tens[n/10-2]
	default:
		return tens[n/10-2] + "-" + small[n%10]
	}
}
