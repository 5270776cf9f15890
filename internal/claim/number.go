package claim

import (
	"bytes"

	"github.com/preflight/preflight/internal/english"
)

// maxDigits keeps a count far from overflow.
const maxDigits = 9

var numberWords = func() *english.Lexicon[int] {
	words := map[string]int{}
	for n := range english.LargestSpelled + 1 {
		words[english.Spell(n)] = n
	}
	return english.NewLexicon(words)
}()

// parseNumber reads "12", "1,200" or "twenty-one".
func parseNumber(word []byte) (int, bool) {
	if len(word) == 0 {
		return 0, false
	}
	if !english.IsDigit(word[0]) {
		return numberWords.Find(word)
	}
	if len(word) > maxDigits || word[0] == '0' && len(word) > 1 {
		return 0, false
	}
	value, grouped := 0, bytes.IndexByte(word, ',') >= 0
	for i, b := range word {
		if wantComma := grouped && (len(word)-i)%4 == 0; wantComma != (b == ',') {
			return 0, false
		}
		if english.IsDigit(b) {
			value = value*10 + int(b-'0')
		} else if b != ',' {
			return 0, false
		}
	}
	return value, true
}

// A number is a count's figure, and where it is written.
type number struct {
	value      int
	start, end int
}

// numberIn reads text[start:end] as a number, or as a compound that ends in
// one, such as "under-14" or "2-3"; the heuristics deal with those.
func numberIn(text []byte, start, end int) (number, bool) {
	value, ok := parseNumber(text[start:end])
	if !ok {
		if !english.IsDigit(text[end-1]) {
			return number{}, false
		}
		start += bytes.LastIndexByte(text[start:end], '-') + 1
		if value, ok = parseNumber(text[start:end]); !ok {
			return number{}, false
		}
	}
	n := number{value, start, end}
	if !english.IsDigit(text[start]) {
		return withTens(text, n)
	}
	switch before := byteAt(text, start-1); before {
	case '$', '%', '=', '\\', '@':
		return number{}, false
	case '#':
		return n, byteAt(text, start-2) == '#'
	case '.', ':', '_':
		return n, !english.IsAlnum(byteAt(text, start-2)) || before == ':' && english.IsLetter(byteAt(text, start-2))
	}
	return n, true
}

var magnitudes = english.WordList("hundred thousand")

// withTens joins "twenty one", and refuses the tail of "two hundred ten".
func withTens(text []byte, n number) (number, bool) {
	if byteAt(text, n.start-1) != ' ' {
		return n, true
	}
	start := wordStart(text, n.start-1)
	word := text[start : n.start-1]
	if tens, ok := numberWords.Find(word); ok && tens >= 20 && tens%10 == 0 && n.value > 0 && n.value < 10 {
		return number{tens + n.value, start, n.end}, true
	}
	return n, !magnitudes.Has(word)
}

// digitsAt reads the number that starts at an offset.
func digitsAt(text []byte, start int) (number, bool) {
	end := start
	for end < start+maxWord && (english.IsDigit(byteAt(text, end)) || byteAt(text, end) == ',' && end > start && english.IsDigit(byteAt(text, end+1))) {
		end++
	}
	if end == start {
		return number{}, false
	}
	value, ok := parseNumber(text[start:end])
	return number{value, start, end}, ok
}
