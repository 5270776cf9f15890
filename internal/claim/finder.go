package claim

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/prefilter"
)

// A Finder finds counts and versions in one pass. It is safe for concurrent use.
type Finder struct {
	patterns *prefilter.Set
	triggers []trigger // by pattern
	// singulars maps the singular of each spelling to its noun.
	singulars *english.Lexicon[int]
	names     *english.Lexicon[bool]
	bare      bool
}

// A trigger is what a pattern of the prefilter may be the sign of. A noun in
// the singular is three times as common as its plural and seldom counted, so it
// is found by what must stand beside it.
type trigger struct {
	kind   triggerKind
	length int
	noun   int // of a plural
}

type triggerKind int

const (
	pluralNoun     triggerKind = iota
	beforeSingular             // the hyphen of 12-skill; "ships one "
	afterSingular              // " definitions" in 12 agent definitions
	dottedDigits               // 1.2.3
	versionCue                 // a word that may lead to a short version, such as 1.4
)

// Wanted says what a Finder looks for.
type Wanted struct {
	// Nouns gives, for each noun, its spellings in the plural.
	Nouns    [][]string
	Versions bool
	// Bare asks also for full versions that no wording presents.
	Bare bool
	// Names are those of the project's packages, in lower case.
	Names map[string]bool
}

const digits = "0123456789"

var (
	// leadsToSingular holds the ends of "ships one " and "has 1 ".
	leadsToSingular = []string{"s one ", "s 1 "}
	// containers may follow a noun and leave the count as it is.
	containers = []string{" definitions", " files", " folders", " directories", " modules", " integrations", " count"}
)

// NewFinder prepares a search.
func NewFinder(wanted Wanted) *Finder {
	f := &Finder{names: english.NewLexicon(wanted.Names), bare: wanted.Bare}
	var patterns []prefilter.Pattern
	add := func(pattern prefilter.Pattern, t trigger) {
		patterns, f.triggers = append(patterns, pattern), append(f.triggers, t)
	}
	singulars := map[string]int{}
	for noun, plurals := range wanted.Nouns {
		for _, plural := range plurals {
			if plural = strings.ToLower(plural); plural != "" {
				add(prefilter.Literal(plural), trigger{pluralNoun, len(plural), noun})
				singular := english.Singular(plural)
				add(prefilter.Literal("-"+singular), trigger{kind: beforeSingular, length: 1})
				singulars[singular] = noun
			}
		}
	}
	if f.singulars = english.NewLexicon(singulars); len(singulars) > 0 {
		for _, lead := range leadsToSingular {
			add(prefilter.Literal(lead), trigger{kind: beforeSingular, length: len(lead)})
		}
		for _, container := range containers {
			add(prefilter.Literal(container), trigger{kind: afterSingular, length: len(container)})
		}
	}
	if wanted.Versions {
		// Two dotted numbers alone are nearly always a section or a figure.
		add(prefilter.Classes(digits, ".", digits, digits+".", digits+"."), trigger{kind: dottedDigits})
		cues := []string{"current", "latest", "newest", "now at", "now on", "badge/"}
		for _, cue := range append(cues, slices.Sorted(maps.Keys(wanted.Names))...) {
			add(prefilter.Literal(cue), trigger{kind: versionCue, length: len(cue)})
		}
	}
	f.patterns = prefilter.New(patterns)
	return f
}

// NamesProject reports whether a text has the name of one of the project's packages.
func (f *Finder) NamesProject(text []byte) bool {
	return hasWord(text, f.names) || slices.ContainsFunc(bytes.Fields(text), func(word []byte) bool {
		return f.names.Has(bytes.Trim(word, "`*.,:()"))
	})
}

// Find returns the claims in a text, each kind in order. A number counts one
// noun at most.
func (f *Finder) Find(text []byte) (counts []Count, versions []Version) {
	versionEnd := 0 // of the last one that was read
	f.patterns.Each(text, func(pattern, at int) {
		var c Count
		ok := false
		switch t := f.triggers[pattern]; t.kind {
		case pluralNoun:
			c, ok = pluralCount(text, t.noun, at, at+t.length)
		case beforeSingular:
			c, ok = f.countBeforeSingular(text, at+t.length)
		case afterSingular:
			c, ok = f.countOfContainers(text, at, at+t.length)
		case dottedDigits:
			if at >= versionEnd {
				versions, versionEnd = f.appendVersion(versions, text, at)
			}
		case versionCue:
			if at = dottedDigitsNear(text, at, at+t.length); at >= versionEnd {
				versions, versionEnd = f.appendVersion(versions, text, at)
			}
		}
		if ok {
			counts = append(counts, c)
		}
	})
	slices.SortStableFunc(counts, func(a, b Count) int { return a.Start - b.Start })
	return slices.CompactFunc(counts, func(a, b Count) bool { return a.Start == b.Start }), versions
}
