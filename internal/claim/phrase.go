package claim

import (
	"bytes"
	"strings"

	"github.com/preflight/preflight/internal/english"
)

// pluralCount reads the count, if any, of the plural at text[start:end].
func pluralCount(text []byte, noun, start, end int) (Count, bool) {
	if english.IsLetter(byteAt(text, end)) {
		return Count{}, false
	}
	if english.IsLetter(byteAt(text, start-1)) && start >= 3 && equalFold(text[start-3:start], "sub") {
		start -= 3
	}
	if !startsWord(text, start) {
		return Count{}, false
	}
	n, form, ok := numberAfter(text, start, end)
	if !ok && endsWord(text, end) {
		n, form, ok = numberBefore(text, start)
	}
	if !ok {
		return Count{}, false
	}
	return newCount(text, noun, n, form, start, end), true
}

func newCount(text []byte, noun int, n number, form Form, nounStart, nounEnd int) Count {
	return Count{
		Noun: noun, Value: n.value, Bound: boundOf(text, n), Form: form,
		Start: n.start, NumberEnd: n.end, End: max(nounEnd, n.end), NounStart: nounStart,
	}
}

// singular returns the noun that a word is the singular of; "subagent" is "agent".
func (f *Finder) singular(word []byte) (int, bool) {
	noun, ok := f.singulars.Find(word)
	if !ok && len(word) > 3 && equalFold(word[:3], "sub") {
		return f.singulars.Find(word[3:])
	}
	return noun, ok
}

// countBeforeSingular reads "12-skill" and "one skill", given the noun's start.
func (f *Finder) countBeforeSingular(text []byte, start int) (Count, bool) {
	// Nearly every hyphen before a noun joins it to a word, not to a number.
	if byteAt(text, start-1) == '-' && !english.IsDigit(byteAt(text, start-2)) && !numberWords.MayHave(text[wordStart(text, start-1):start-1]) {
		return Count{}, false
	}
	end := lettersEnd(text, start)
	noun, ok := f.singular(text[start:end])
	if !ok || !endsWord(text, end) {
		return Count{}, false
	}
	n, form, ok := numberBefore(text, start)
	if !ok || (form == Compound) == (n.value == 1) {
		return Count{}, false
	}
	return newCount(text, noun, n, form, start, end), true
}

// countOfContainers reads "48 agent definitions" and "skill count: 12", given
// where the noun ends and where the word after it does.
func (f *Finder) countOfContainers(text []byte, end, containerEnd int) (Count, bool) {
	start := end
	for start > max(0, end-maxWord) && english.IsLetter(text[start-1]) {
		start--
	}
	noun, ok := f.singular(text[start:end])
	if !ok || !startsWord(text, start) || english.IsLetter(byteAt(text, containerEnd)) || !endsWord(text, containerEnd) {
		return Count{}, false
	}
	n, form, ok := numberBefore(text, start)
	if equalFold(text[end+1:containerEnd], "count") {
		n, form, ok = numberAfter(text, start, containerEnd)
	}
	if !ok {
		return Count{}, false
	}
	return newCount(text, noun, n, form, start, end), true
}

// startsWord tells a noun from the last part of "max_rules".
func startsWord(text []byte, start int) bool {
	before := byteAt(text, start-1)
	return !english.IsAlnum(before) && (before != '_' || !english.IsAlnum(byteAt(text, start-2)))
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
	case '/': // a directory, unless it is code in a sentence
		return byteAt(text, end+1) == '`'
	case '-', '_', '.':
		return !english.IsAlnum(byteAt(text, end+1))
	case '(':
		return false
	}
	return !english.IsDigit(byteAt(text, end))
}

// maxModifiers is how many words may stand between a number and its noun.
const maxModifiers = 4

// breakers cannot stand between a number and the noun that it counts.
var breakers = english.WordList(`a about above across after against all also an and any are as at be because been before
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
		if len(word) == 0 || breakers.Has(word) {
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
