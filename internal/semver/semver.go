// Package semver reads and compares versions as docs write them: SemVer,
// CalVer, and partial ones such as 1.4 and 1.4.x, which strict libraries refuse.
package semver

import (
	"cmp"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

const (
	maxParts  = 4
	maxDigits = 9
)

// A Version is two to four numbers, and perhaps a pre-release tag.
type Version struct {
	parts [maxParts]int
	// Parts is how many numbers were written; a wildcard is not one.
	Parts int
	// Pre is the pre-release tag without its punctuation: "rc1".
	Pre string
}

// Parse reads a whole string as a version, with or without a leading v.
func Parse(s string) (Version, bool) {
	s, _, _ = strings.Cut(strings.TrimLeft(strings.TrimSpace(s), "vV"), "+")
	v, n := Scan([]byte(s))
	if n > 0 && n < len(s) && s[n] == '-' && v.Pre == "" {
		v.Pre, n = squeeze(s[n:]), len(s)
	}
	return v, n > 0 && n == len(s)
}

// Scan reads the version at the start of text and returns its length, or 0.
func Scan(text []byte) (v Version, length int) {
	at := 0
	for v.Parts < maxParts {
		start, n := at, 0
		for ; at < len(text) && english.IsDigit(text[at]); at++ {
			if at-start == maxDigits {
				return Version{}, 0
			}
			n = n*10 + int(text[at]-'0')
		}
		if at == start {
			break
		}
		v.parts[v.Parts], length = n, at
		v.Parts++
		if at == len(text) || text[at] != '.' {
			break
		}
		at++
	}
	if v.Parts < 2 {
		return Version{}, 0
	}
	if rest := text[length:]; len(rest) >= 2 && rest[0] == '.' && rest[1]|0x20 == 'x' {
		return v, length + 2
	}
	if n := preReleaseLength(text[length:]); n > 0 {
		v.Pre = squeeze(string(text[length : length+n]))
		length += n
	}
	return v, length
}

var preReleaseWords = english.Set("a alpha b beta canary dev next nightly post pre preview rc snapshot")

// preReleaseLength measures "-rc.1" or "b2". Only known words count, since the
// "-blue" of a badge is no pre-release.
func preReleaseLength(text []byte) int {
	text = text[:min(len(text), 24)]
	at := 0
	for at < len(text) && at < 2 && (text[at] == '-' || text[at] == '.') {
		at++
	}
	start := at
	for at < len(text) && english.IsLetter(text[at]) {
		at++
	}
	if at == start || !preReleaseWords[strings.ToLower(string(text[start:at]))] {
		return 0
	}
	if at+1 < len(text) && text[at] == '.' && english.IsDigit(text[at+1]) {
		at++
	}
	for at < len(text) && english.IsDigit(text[at]) {
		at++
	}
	return at
}

func squeeze(tag string) string { return strings.Join(english.Words(tag), "") }

// Major returns the first number.
func (v Version) Major() int { return v.parts[0] }

// IsCalendar reports whether the first number is a year.
func (v Version) IsCalendar() bool { return v.parts[0] >= 1990 && v.parts[0] < 2200 }

// Names reports whether a doc that says v is right about actual: 1.4 names
// 1.4.2, and 2.0.0 names 2.0.0-rc.1.
func (v Version) Names(actual Version) bool {
	for i := range v.Parts {
		if v.parts[i] != actual.parts[i] {
			return false
		}
	}
	return v.Pre == "" || v.Pre == actual.Pre
}

// Compare orders versions; a pre-release comes before its release.
func (v Version) Compare(other Version) int {
	for i := range v.parts {
		if c := cmp.Compare(v.parts[i], other.parts[i]); c != 0 {
			return c
		}
	}
	if v.Pre == "" || other.Pre == "" {
		return cmp.Compare(len(other.Pre), len(v.Pre))
	}
	return cmp.Compare(v.Pre, other.Pre)
}
