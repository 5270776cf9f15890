package claim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/preflight/preflight/internal/english"
	"github.com/preflight/preflight/internal/prefilter"
)

// A CountFinder finds counts of a fixed list of nouns. It is safe for
// concurrent use.
type CountFinder struct {
	stems     *prefilter.Set
	spellings []spelling // by stem
}

// A spelling is one name of a noun: a stem, and its two endings.
type spelling struct {
	noun             int
	stem             int // length
	plural, singular string
}

// NewCountFinder takes, for each noun, its spellings in the plural.
func NewCountFinder(nouns [][]string) *CountFinder {
	f := &CountFinder{}
	var stems []prefilter.Pattern
	for noun, plurals := range nouns {
		for _, plural := range plurals {
			plural = strings.ToLower(plural)
			last := strings.LastIndexAny(plural, " -") + 1
			singular := plural[:last] + english.Singular(plural[last:])
			stem := 0
			for stem < min(len(singular), len(plural)) && singular[stem] == plural[stem] {
				stem++
			}
			if stem > 0 {
				stems = append(stems, prefilter.Literal(plural[:stem]))
				f.spellings = append(f.spellings, spelling{noun, stem, plural[stem:], singular[stem:]})
			}
		}
	}
	f.stems = prefilter.New(stems)
	return f
}

// Find returns the counts in a text, in order. A number counts one noun at most.
func (f *CountFinder) Find(text []byte) []Count {
	var counts []Count
	f.stems.Each(text, func(stem, start int) {
		if c, ok := f.spellings[stem].countAt(text, start); ok {
			counts = append(counts, c)
		}
	})
	slices.SortStableFunc(counts, func(a, b Count) int { return a.Start - b.Start })
	return slices.CompactFunc(counts, func(a, b Count) bool { return a.Start == b.Start })
}

// containers may follow a noun and leave the count as it is: "48 agent definitions".
var containers = english.Set("definitions files folders directories dirs modules packages specs names implementations integrations")

func (s *spelling) countAt(text []byte, start int) (Count, bool) {
	end := lettersEnd(text, start+s.stem)
	ending := text[start+s.stem : end]
	plural := equalFold(ending, s.plural)
	if !plural && !equalFold(ending, s.singular) {
		return Count{}, false
	}
	if english.IsLetter(byteAt(text, start-1)) && start >= 3 && equalFold(text[start-3:start], "sub") {
		start -= 3
	}
	if before := byteAt(text, start-1); english.IsAlnum(before) || before == '_' && english.IsAlnum(byteAt(text, start-2)) {
		return Count{}, false
	}
	var c Count
	var n number
	ok := false
	if plural {
		if n, c.Form, ok = numberAfter(text, start, end); !ok && endsWord(text, end) {
			n, c.Form, ok = numberBefore(text, start)
		}
	} else {
		n, c.Form, ok = numberBesideSingular(text, start, end)
	}
	if !ok {
		return Count{}, false
	}
	c.Noun, c.Value, c.Bound = s.noun, n.value, boundOf(text, n)
	c.Start, c.NumberEnd, c.End, c.NounStart = n.start, n.end, max(end, n.end), start
	return c, true
}

func equalFold(word []byte, lower string) bool {
	if len(word) != len(lower) {
		return false
	}
	for i, b := range word {
		if b|0x20 != lower[i] {
			return false
		}
	}
	return true
}

// endsWord tells a noun from the first part of "skills-based" or "rules.md".
func endsWord(text []byte, end int) bool {
	switch byteAt(text, end) {
	case '-', '_', '.', '/':
		return !english.IsAlnum(byteAt(text, end+1))
	case '(':
		return false
	}
	return !english.IsDigit(byteAt(text, end))
}

// numberBesideSingular reads "12-skill", "1 skill", "12 skill files" and
// "skill count: 12".
func numberBesideSingular(text []byte, start, end int) (number, Form, bool) {
	if byteAt(text, start-1) == '-' {
		from := wordStart(text, start-1)
		if value, ok := parseNumber(text[from : start-1]); ok && endsWord(text, end) {
			n, ok := numberIn(text, from, start-1)
			return n, Compound, ok && value > 1
		}
	}
	if byteAt(text, end) == ' ' {
		nextEnd := lettersEnd(text, end+1)
		next := text[end+1 : nextEnd]
		if byteAt(text, nextEnd-1)|0x20 == 's' && isIn(containers, next) && endsWord(text, nextEnd) {
			return numberBefore(text, start)
		}
		if equalFold(next, "count") {
			return numberAfter(text, start, nextEnd)
		}
	}
	lead := text[max(0, start-4):start]
	if (bytes.HasSuffix(lead, []byte("1 ")) || equalFold(lead, "one ")) && endsWord(text, end) {
		n, form, ok := numberBefore(text, start)
		return n, form, ok && n.value == 1
	}
	return number{}, 0, false
}

// maxModifiers is how many words may stand between a number and its noun.
const maxModifiers = 4

// breakers cannot stand between a number and the noun that it counts.
var breakers = english.Set(`a about above across after against all also an and any are as at be because been before
	being below between both but by can could did do does each either every for from had has have her his how i if in
	into is it its may might must my no nor not of off on once only onto or our out over per shall should since so some
	such than that the their them then there these they this those through to too under until up upon use using via
	vs was we were what when where whether which while who whose why will with within without would you your
	x k m kb mb gb ms px am pm min sec hour day week month year minute second percent token line time million thousand hundred
	add adds added define get give make need provide run see apply contain include follow require`)

// numberBefore reads backwards from a noun, over its modifiers, to a number.
func numberBefore(text []byte, noun int) (number, Form, bool) {
	at := noun
	if byteAt(text, at-1) == '-' { // "sub-agents" is one word
		at = wordStart(text, at-1)
		if _, isNumber := parseNumber(text[at : noun-1]); isNumber {
			n, ok := numberIn(text, at, noun-1)
			return n, Compound, ok
		}
	}
	for modifiers := 0; modifiers <= maxModifiers; modifiers++ {
		end := skipBack(text, at)
		if end == at {
			break
		}
		comma := modifiers > 0 && byteAt(text, end-1) == ','
		if comma || byteAt(text, end-1) == '+' && english.IsDigit(byteAt(text, end-2)) {
			end--
		}
		at = wordStart(text, end)
		word := text[at:end]
		if len(word) == 0 || isIn(breakers, word) {
			break
		}
		if n, ok := numberIn(text, at, end); ok {
			// Across a line break, a number that ends a line with no words is a value, not a count.
			return n, Phrase, !comma && !endsOwnLine(text, n, noun)
		}
		if english.IsDigit(word[0]) && bytes.IndexByte(word, '-') < 0 || countsItself(word) {
			break
		}
	}
	return number{}, 0, false
}

// endsOwnLine spots "limit: 10" above a line that starts with the noun.
func endsOwnLine(text []byte, n number, noun int) bool {
	if bytes.IndexByte(text[n.end:noun], '\n') < 0 {
		return false
	}
	before := byteAt(text, skipBack(text, n.start)-1)
	return before == ':' || before == '='
}

// countsItself spots the plural that takes the number in "3 teams write rules".
func countsItself(word []byte) bool {
	return word[len(word)-1] == 's' && bytes.IndexByte(word, '-') < 0 && english.IsPlural(strings.ToLower(string(word)))
}
