package tokens

import (
	"encoding/binary"
	"math/bits"
)

const (
	headSize = 8 // how many bytes of a piece the filter knows
	// A piece's length is read from two masks, so the filter knows it up to this.
	maxLength = wordSpan + 1
)

// A filter is a Bloom filter of pieces, by their length and first bytes. It keeps
// both bits of a piece in one word.
type filter struct {
	words []uint64 // the length is a power of two
	// keep has, by the length of a piece, the bits of its head that count.
	keep   [maxLength + 1]uint64
	vector bool
}

func newFilter(pieces int, foldCase bool) *filter {
	// At least 32 bits a piece let under one in a hundred others through by chance.
	f := &filter{words: make([]uint64, max(512, 1<<bits.Len(uint(pieces/2)))), vector: hasKernels}
	for length := range f.keep {
		f.keep[length] = 1<<(8*min(length, headSize)) - 1
		if foldCase {
			f.keep[length] &^= 0x2020202020202020
		}
	}
	return f
}

func (f *filter) add(piece string) {
	var head [headSize]byte
	copy(head[:], piece)
	word, mask := f.place(binary.LittleEndian.Uint64(head[:]), min(len(piece), maxLength))
	*word |= mask
}

func (f *filter) place(head uint64, length int) (word *uint64, mask uint64) {
	high, low := bits.Mul64(head&f.keep[length]+uint64(length), spread)
	hash := high ^ low
	return &f.words[hash>>12&uint64(len(f.words)-1)], 1<<(hash&63) | 1<<(hash>>6&63)
}

// sift clears the starts of the pieces that the filter does not know. tokens marks
// the token bytes of text. Both reach one word past starts, which is not empty.
func (f *filter) sift(text []byte, tokens, starts []uint64) {
	text, tokens = text[:(len(starts)+1)*wordSpan], tokens[:len(starts)+1]
	if f.vector {
		siftBMI(f.words, &f.keep, text, tokens, starts)
		return
	}
	for i, rest := range starts {
		window := (*[2 * wordSpan]byte)(text[i*wordSpan:])
		// Shifted by one, since a piece goes on whatever its first byte is.
		stopsLow, stopsHigh := ^(tokens[i]>>1 | tokens[i+1]<<63), ^(tokens[i+1] >> 1)
		var passed uint64
		for ; rest != 0; rest &= rest - 1 {
			at := uint(bits.TrailingZeros64(rest)) & 63
			length := 1 + bits.TrailingZeros64(stopsLow>>at|stopsHigh<<1<<(^at&63))
			if word, mask := f.place(binary.LittleEndian.Uint64(window[at:]), length); *word&mask == mask {
				passed |= 1 << at
			}
		}
		starts[i] = passed
	}
}
