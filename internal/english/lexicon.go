package english

import "math/bits"

// A Lexicon maps words to values without regard to case. It is asked about
// every word beside a hit, where a Go map was a tenth of a whole run: nearly
// all answers are no, and a filter on the word's ends gives those.
type Lexicon[V any] struct {
	filter []uint64
	shift  uint8
	Words  map[string]V
}

// NewLexicon takes words in lower case.
func NewLexicon[V any](words map[string]V) *Lexicon[V] {
	size := max(bits.Len(uint(len(words)))+6, 8)
	l := &Lexicon[V]{filter: make([]uint64, 1<<(size-6)), shift: uint8(32 - size), Words: words}
	for word := range words {
		if word != "" {
			slot := l.slot([]byte(word))
			l.filter[slot/64] |= 1 << (slot % 64)
		}
	}
	return l
}

// WordList makes a lexicon of the words in a text.
func WordList(words string) *Lexicon[bool] { return NewLexicon(Set(words)) }

func (l *Lexicon[V]) slot(word []byte) uint32 {
	n := len(word)
	ends := uint32(word[0]) | uint32(word[n/2])<<8 | uint32(word[n-1])<<16 | 0x202020
	return (ends | uint32(n)<<24) * 0x9e3779b1 >> (l.shift & 31)
}

// MayHave is false for nearly every word that the lexicon lacks.
func (l *Lexicon[V]) MayHave(word []byte) bool {
	if len(word) == 0 {
		return false
	}
	slot := l.slot(word)
	return l.filter[slot/64]&(1<<(slot%64)) != 0
}

// Find returns the value of a word.
func (l *Lexicon[V]) Find(word []byte) (value V, ok bool) {
	if !l.MayHave(word) {
		return value, false
	}
	var buffer [64]byte
	lower := buffer[:0]
	for _, b := range word {
		if b-'A' < 26 {
			b |= 0x20
		}
		lower = append(lower, b)
	}
	value, ok = l.Words[string(lower)]
	return value, ok
}

// Has reports whether a word is there.
func (l *Lexicon[V]) Has(word []byte) bool {
	_, ok := l.Find(word)
	return ok
}
