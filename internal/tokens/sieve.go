package tokens

import "math/bits"

const chunkWords = 64 // of masks, made at a time

// A sieve finds where pieces start, and drops nearly all that begin no name.
type sieve struct {
	names  *nameSet
	leads  *class // other bytes than token bytes that a name starts with; nil if none
	filter *filter
	floor  floor
}

func newSieve(names *nameSet) *sieve {
	s := &sieve{names: names, filter: newFilter(len(names.nodes), names.foldCase)}
	var leads []byte
	shortest := names.longest
	for _, n := range names.nodes {
		if n.parent != none {
			continue
		}
		s.filter.add(n.piece)
		shortest = min(shortest, len(n.piece))
		if !names.token.has[n.piece[0]] {
			leads = append(leads, n.piece[0])
		}
	}
	if leads != nil {
		s.leads = newClass(string(leads))
	}
	s.floor = newFloor(shortest)
	return s
}

// A floor drops, a word at a time, the pieces that are shorter than any name's
// first. That is most of a text, unless a name is very short.
type floor struct {
	applies uint64   // all ones, or 0 if a piece of one byte must pass
	shifts  [3]uint8 // each up to doubles how many bytes are looked at
}

func newFloor(shortest int) (f floor) {
	if shortest < 2 {
		return f
	}
	f.applies = ^uint64(0)
	length := 2
	for i := range f.shifts {
		step := min(length-1, shortest-length)
		f.shifts[i], length = uint8(step), length+step
	}
	return f
}

// tooShort marks offsets at which a piece ends too soon, given the token bytes.
func (f *floor) tooShort(token uint64) uint64 {
	stops := ^token >> 1 & f.applies // a piece goes on whatever its first byte is
	stops |= stops >> (f.shifts[0] & 63)
	stops |= stops >> (f.shifts[1] & 63)
	return stops | stops>>(f.shifts[2]&63)
}

func (s *sieve) each(text []byte, visit func(name, start, end int)) {
	// Each word of a chunk looks into the next, so a chunk has one word to spare.
	var tokenWords, leadWords, startWords [chunkWords + 1]uint64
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
		tokens, leads, starts := tokenWords[:words], leadWords[:words], startWords[:words-1]
		s.names.token.mark(chunk, tokens)
		if s.leads != nil {
			s.leads.mark(chunk, leads)
		}
		if size < 2*wordSpan { // the padding may be of either class
			clearFrom(tokens, size)
			clearFrom(leads, size)
		}
		for i, token := range tokens[:len(starts)] {
			starts[i] = (token | leads[i]) &^ (token<<1 | carry | s.floor.tooShort(token))
			carry = token >> 63
		}
		s.filter.sift(chunk, tokens, starts)
		for _, passed := range starts {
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
