package prefilter

import (
	"encoding/binary"
	"math/bits"
)

// A Pattern is something to search for. The zero Pattern occurs nowhere.
type Pattern struct {
	literal string    // in lower case
	classes []byteSet // if there is no literal
	// words holds the first sixteen bytes of the literal, to compare eight at a time.
	words [2]struct{ want, fold, mask uint64 }
}

// Literal matches s, without regard to ASCII case. It panics if s is empty.
func Literal(s string) Pattern {
	if s == "" {
		panic("prefilter: empty literal")
	}
	folded := []byte(s)
	for i, c := range folded {
		folded[i] = lower(c)
	}
	p := Pattern{literal: string(folded)}
	for i, c := range folded[:min(len(folded), 16)] {
		word, shift := &p.words[i/8], i%8*8
		word.want |= uint64(c) << shift
		word.mask |= 0xff << shift
		if 'a' <= c && c <= 'z' {
			word.fold |= caseBit << shift
		}
	}
	return p
}

// Classes matches one byte out of each class in turn; case matters. It panics
// unless there are one to six classes.
func Classes(classes ...string) Pattern {
	if len(classes) == 0 || len(classes) > shapeSize {
		panic("prefilter: a pattern takes one to six classes")
	}
	sets := make([]byteSet, len(classes))
	for i, class := range classes {
		for _, c := range []byte(class) {
			sets[i].add(c)
		}
	}
	return Pattern{classes: sets}
}

func (p *Pattern) size() int { return len(p.literal) + len(p.classes) }

// occursAt reports whether the pattern starts at offset, which may be negative.
func (p *Pattern) occursAt(text []byte, offset int) bool {
	if offset < 0 || len(text)-offset < p.size() {
		return false
	}
	if n := len(p.literal); n > 0 && n <= 16 && offset+16 <= len(text) {
		first, second := binary.LittleEndian.Uint64(text[offset:]), binary.LittleEndian.Uint64(text[offset+8:])
		return ((first|p.words[0].fold)^p.words[0].want)&p.words[0].mask|((second|p.words[1].fold)^p.words[1].want)&p.words[1].mask == 0
	}
	for i, c := range text[offset:][:len(p.literal)] {
		if lower(c) != p.literal[i] {
			return false
		}
	}
	for i := range p.classes {
		if !p.classes[i].has(text[offset+i]) {
			return false
		}
	}
	return true
}

// accepts returns the bytes that may stand at index i: any, past the end.
func (p *Pattern) accepts(i int) byteSet {
	switch {
	case i >= p.size():
		return byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	case p.literal == "":
		return p.classes[i]
	}
	var set byteSet
	c := p.literal[i]
	set.add(c)
	if 'a' <= c && c <= 'z' {
		set.add(c &^ caseBit)
	}
	return set
}

const caseBit = 0x20

func lower(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		c |= caseBit
	}
	return c
}

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

// all yields the members in order.
func (s *byteSet) all(yield func(byte) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(byte(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
