package linematch

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/preflight/preflight/internal/prefilter"
)

// Past these sizes, literals stop growing. They are then less selective, and
// still required.
const (
	largestClass   = 16
	largestProduct = 128
	longestLiteral = 32
)

// literals is a sorted set of alternatives, with ASCII in lower case. A set that
// holds the empty string is true of every text.
type literals []string

var anything = literals{""}

// needs is what is known of every match of an expression.
type needs struct {
	prefix, suffix, inner literals // it starts with, ends with and holds one of each
	whole                 bool     // it is one of them, and the three sets are the same
}

var unknown = needs{prefix: anything, suffix: anything, inner: anything}

func exactly(set literals) needs { return needs{prefix: set, suffix: set, inner: set, whole: true} }

// analyse works out the needs of a simplified expression.
func analyse(re *syntax.Regexp) needs {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return exactly(anything)
	case syntax.OpLiteral:
		n := exactly(anything)
		for _, r := range re.Rune {
			n = concat(n, oneOf(spellings(r, re.Flags&syntax.FoldCase != 0)))
		}
		return n
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpCapture:
		return analyse(re.Sub[0])
	case syntax.OpQuest:
		return either([]needs{analyse(re.Sub[0]), exactly(anything)})
	case syntax.OpPlus:
		n := analyse(re.Sub[0])
		n.whole = false
		return n
	case syntax.OpConcat:
		n := exactly(anything)
		for _, sub := range re.Sub {
			n = concat(n, analyse(sub))
		}
		return n
	case syntax.OpAlternate:
		branches := make([]needs, len(re.Sub))
		for i, sub := range re.Sub {
			branches[i] = analyse(sub)
		}
		return either(branches)
	default:
		return unknown
	}
}

// spellings follows Unicode's folding, by which "k" is also the Kelvin sign.
func spellings(r rune, fold bool) []rune {
	runes := []rune{r}
	for other := unicode.SimpleFold(r); fold && other != r; other = unicode.SimpleFold(other) {
		runes = append(runes, other)
	}
	return runes
}

func class(ranges []rune) needs {
	var runes []rune
	for bounds := range slices.Chunk(ranges, 2) {
		if len(runes)+int(bounds[1]-bounds[0]) >= largestClass {
			return unknown
		}
		for r := bounds[0]; r <= bounds[1]; r++ {
			runes = append(runes, r)
		}
	}
	return oneOf(runes)
}

func oneOf(runes []rune) needs {
	var set literals
	for _, r := range runes {
		// To regexp, every invalid byte is U+FFFD.
		if r == utf8.RuneError || !utf8.ValidRune(r) {
			return unknown
		}
		if r < utf8.RuneSelf {
			r = unicode.ToLower(r)
		}
		set = append(set, string(r))
	}
	return exactly(set.sorted())
}

func concat(a, b needs) needs {
	n := needs{prefix: a.prefix, suffix: b.suffix, inner: rarer(a.inner, b.inner)}
	seam, ok := product(a.suffix, b.prefix)
	if !ok {
		return n
	}
	if a.whole && b.whole {
		return exactly(seam)
	}
	if a.whole {
		n.prefix = seam
	}
	if b.whole {
		n.suffix = seam
	}
	n.inner = rarer(n.inner, seam)
	return n
}

func either(branches []needs) needs {
	n := needs{whole: true}
	for _, b := range branches {
		n.prefix = append(n.prefix, b.prefix...)
		n.suffix = append(n.suffix, b.suffix...)
		n.inner = append(n.inner, b.inner...)
		n.whole = n.whole && b.whole
	}
	n.prefix, n.suffix, n.inner = n.prefix.sorted(), n.suffix.sorted(), n.inner.sorted()
	return n
}

// product joins each of a to each of b, unless that gives too much. A long list
// of words may always be joined to one string, since that adds no literal.
func product(a, b literals) (literals, bool) {
	size := len(a) * len(b)
	if size > max(largestProduct, len(a), len(b)) {
		return nil, false
	}
	set := make(literals, 0, size)
	for _, first := range a {
		for _, second := range b {
			if len(first)+len(second) > longestLiteral {
				return nil, false
			}
			set = append(set, first+second)
		}
	}
	return set.sorted(), true
}

func rarer(a, b literals) literals {
	if b.cost() < a.cost() {
		return b
	}
	return a
}

// cost estimates how often the set hits. Each literal adds a little for the load
// that it puts on the prefilter.
func (l literals) cost() float64 {
	const perLiteral = 1e-7
	cost := 0.0
	for _, s := range l {
		cost += prefilter.Rate(s) + perLiteral
	}
	return cost
}

// isUseful is false for a set that hits nearly every line.
func (l literals) isUseful() bool {
	const oftenest = 0.05
	return l.cost() < oftenest
}

func (l literals) sorted() literals {
	slices.Sort(l)
	return slices.Compact(l)
}
