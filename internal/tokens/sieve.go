package tokens

import (
	"encoding/binary"
	"math/bits"
)

const (
	chunkWords = 64 // of masks, made at a time
	headSize   = 8  // how many bytes of a piece the filter knows
	// A piece's length is read from two masks, so the filter knows it up to this.
	maxLength = wordSpan + 1
)

// A sieve finds where pieces start, and drops nearly all that begin no name by
// their length and first bytes.
type sieve struct {
	names  *nameSet
	leads  *class // other bytes than token bytes that a name starts with; nil if none
	filter filter
}

// A filter is a Bloom filter that keeps both bits of a key in one word.
type filter struct {
	words []uint64 // the length is a power of two
	// keep has, by the length of a piece, the bits of its head that count.
	keep [maxLength + 1]uint64
}

func newSieve(names *nameSet) *sieve {
	s := &sieve{names: names}
	// At least 32 bits a key let under one piece in a hundred through by chance.
	s.filter.words = make([]uint64, max(512, 1<<bits.Len(uint(len(names.nodes)/2))))
	for length := range s.filter.keep {
		s.filter.keep[length] = 1<<(8*min(length, headSize)) - 1
		if names.foldCase {
			s.filter.keep[length] &^= 0x2020202020202020
		}
	}
	var leads []byte
	for _, n := range names.nodes {
		if n.parent != none {
			continue
		}
		var head [headSize]byte
		copy(head[:], n.piece)
		word, mask := s.filter.place(binary.LittleEndian.Uint64(head[:]), min(len(n.piece), maxLength))
		*word |= mask
		if !names.token.has[head[0]] {
			leads = append(leads, head[0])
		}
	}
	if leads != nil {
		s.leads = newClass(string(leads))
	}
	return s
}

func (f *filter) place(head uint64, length int) (word *uint64, mask uint64) {
	high, low := bits.Mul64(head&f.keep[length]+uint64(length), spread)
	hash := high ^ low
	return &f.words[hash>>12&uint64(len(f.words)-1)], 1<<(hash&63) | 1<<(hash>>6&63)
}

// pass returns those of starts at which the filter knows the piece. The masks
// mark the token bytes of text's two halves.
func (f *filter) pass(text *[2 * wordSpan]byte, starts, first, second uint64) (passed uint64) {
	// Shifted by one, since a piece goes on whatever its first byte is.
	stopsLow, stopsHigh := ^(first>>1 | second<<63), ^(second >> 1)
	for ; starts != 0; starts &= starts - 1 {
		at := uint(bits.TrailingZeros64(starts)) & 63
		length := 1 + bits.TrailingZeros64(stopsLow>>at|stopsHigh<<1<<(^at&63))
		word, mask := f.place(binary.LittleEndian.Uint64(text[at:]), length)
		if *word&mask == mask {
			passed |= 1 << at
		}
	}
	return passed
}

func (s *sieve) each(text []byte, visit func(name, start, end int)) {
	// Each word of a chunk looks into the next, so a chunk has one word to spare.
	var tokenWords, leadWords [chunkWords + 1]uint64
	var padded [3 * wordSpan]byte
	var carry uint64 // whether the byte before the word is a token byte
	for offset := 0; offset < len(text); {
		chunk := text[offset:]
		size := len(chunk)
		if size < 2*wordSpan {
			copy(padded[:], chunk)
			chunk = padded[:]
		}
		words := min(len(chunk)/wordSpan, len(tokenWords))
		s.names.token.mark(chunk, tokenWords[:words])
		if s.leads != nil {
			s.leads.mark(chunk, leadWords[:words])
		}
		if size < 2*wordSpan { // the padding may be of either class
			clearFrom(tokenWords[:words], size)
			clearFrom(leadWords[:words], size)
		}
		for i, token := range tokenWords[:words-1] {
			starts := (token | leadWords[i]) &^ (token<<1 | carry)
			carry = token >> 63
			passed := s.filter.pass((*[2 * wordSpan]byte)(chunk[i*wordSpan:]), starts, token, tokenWords[i+1])
			for ; passed != 0; passed &= passed - 1 {
				s.names.visitAt(text, offset+bits.TrailingZeros64(passed), visit)
			}
			offset += wordSpan
		}
	}
}

func clearFrom(masks []uint64, bit int) {
	masks[bit/wordSpan] &= 1<<(bit%wordSpan) - 1
	clear(masks[bit/wordSpan+1:])
}
