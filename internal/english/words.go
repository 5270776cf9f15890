package english

import (
	"strings"
	"unicode"
)

// Words splits a text into lower-case runs of letters and digits.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// AnyIn reports whether one of the words is in the set.
func AnyIn(words []string, set map[string]bool) bool {
	for _, word := range words {
		if set[word] {
			return true
		}
	}
	return false
}

// IsDigit reports whether b is an ASCII digit.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsLetter reports whether b is an ASCII letter.
func IsLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// IsAlnum reports whether b is an ASCII letter or digit.
func IsAlnum(b byte) bool { return alnums[b] }

// alnums makes IsAlnum one branch, not two, in the loops that step over words.
var alnums = func() (table [256]bool) {
	for b := range table {
		table[b] = IsLetter(byte(b)) || IsDigit(byte(b))
	}
	return table
}()

// IsNameByte reports whether a byte can be part of a name in code, in any script.
func IsNameByte(b byte) bool { return IsAlnum(b) || b == '_' || b >= 0x80 }
