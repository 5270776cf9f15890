// Package tokens finds names in a text where they stand as whole tokens, at a
// cost per byte that does not grow with the number of names.
//
// Something quick proposes the offsets where a name may start: package prefilter
// for a few rare names, else a mask of the token bytes and a bit filter. A hash
// set of the names then decides.
package tokens

import "github.com/preflight/preflight/internal/prefilter"

// Options say what a token is.
type Options struct {
	Extra    string // bytes that are part of a token besides [A-Za-z0-9_]
	FoldCase bool   // ignore ASCII case
}

// A Matcher is names made ready for searching. It is safe for concurrent use.
type Matcher struct {
	names *nameSet
	// One of these two proposes offsets.
	few  *prefilter.Set
	many *sieve
}

// WordBytes are part of a token whatever the options.
const WordBytes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

// Past either bound, the prefilter stops at more offsets than it saves.
const (
	fewNames = 24
	fewRate  = 0.002
)

// New prepares names, which are then known by their indexes. A name may hold any
// bytes. An empty one occurs nowhere, and a repeated one is reported each time.
func New(names []string, options Options) *Matcher {
	m := &Matcher{names: newNameSet(names, newClass(WordBytes+options.Extra), options.FoldCase)}
	if areFewAndRare(names) {
		m.few = newPrefilter(names)
	} else {
		m.many = newSieve(m.names)
	}
	return m
}

func areFewAndRare(names []string) bool {
	if len(names) > fewNames {
		return false
	}
	rate := 0.0
	for _, name := range names {
		rate += prefilter.Rate(name)
	}
	return rate <= fewRate
}

func newPrefilter(names []string) *prefilter.Set {
	var patterns []prefilter.Pattern
	for _, name := range names {
		if name != "" {
			patterns = append(patterns, prefilter.Literal(name))
		}
	}
	return prefilter.New(patterns)
}

// Each calls visit for every text[start:end] that is a name and has no token byte
// on either side, in order of start, then end, then name. It allocates nothing.
func (m *Matcher) Each(text []byte, visit func(name, start, end int)) {
	if m.few == nil {
		m.many.each(text, visit)
		return
	}
	tried := -1
	m.few.Each(text, func(_, start int) {
		if start != tried && (start == 0 || !m.names.token.has[text[start-1]]) {
			m.names.visitAt(text, start, visit)
		}
		tried = start
	})
}
