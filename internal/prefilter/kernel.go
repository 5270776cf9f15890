package prefilter

// A form is a way to run a kernel. A later one marks fewer offsets in less time;
// none misses an occurrence.
type form int

const (
	portableForm form = iota // tests only the window
	avx2Form                 // tests the halves of each byte apart
	avx512Form               // tests six bits of each byte
)

// A kernel marks the offsets where a window of one of its buckets may start.
type kernel struct {
	form    form
	nibbles nibbleTables
	bytes   byteTables
	// Bit b of byte i of rejects[c] is set if bucket b does not take c at index i.
	rejects [256]uint64
}

// byteTables holds, for each index and each value of sixBits,
// the buckets that take it. The assembly relies on the layout.
type byteTables [shapeSize][64]byte

// sixBits keeps letters, digits and punctuation apart, and drops case. A table
// of 64 bytes is looked up in half the time of one of 128.
func sixBits(c byte) byte { return c&0x1f | c&0x40>>1 }

// nibbleTables holds, for each index of the window and each value of a byte's
// low and high half, the buckets that take it. The assembly relies on the layout.
type nibbleTables [shapeSize]struct{ low, high [16]byte }

// newKernel makes the kernel of the buckets from first on.
func newKernel(patterns []Pattern, windows []window, shapes []shape, first int) kernel {
	k, buckets := kernel{form: best}, shapes[first:first+bucketCount]
	for _, w := range windows {
		if b := w.bucket - first; b >= 0 && b < bucketCount {
			for i := range shapeSize {
				accepted := patterns[w.pattern].accepts(w.shift + i)
				for c := range accepted.all {
					k.bytes[i][sixBits(c)] |= 1 << b
				}
			}
		}
	}
	for i := range shapeSize {
		table := &k.nibbles[i]
		for b, bucket := range buckets {
			for n := range 16 {
				table.low[n] |= byte(bucket[i].low>>n&1) << b
				table.high[n] |= byte(bucket[i].high>>n&1) << b
			}
		}
	}
	for i, table := range k.nibbles[:windowSize] {
		for c := range k.rejects {
			k.rejects[c] |= uint64(^(table.low[c&15] & table.high[c>>4])) << (8 * i)
		}
	}
	return k
}

// mark fills the first words of marks, at least one, and returns how many. Bit
// i of word w stands for text[w*wordSpan+i], and may lie past the end of text.
func (k *kernel) mark(text []byte, marks []uint64) (words int) {
	words = min((len(text)-(shapeSize-1))/wordSpan, len(marks))
	if words <= 0 {
		// The last bytes are copied, so that no load goes past the slice.
		var padded [wordSpan + shapeSize - 1]byte
		copy(padded[:], text)
		text, words = padded[:], 1
	}
	switch k.form {
	case avx512Form:
		markAVX512(&k.bytes, text, marks[:words])
	case avx2Form:
		markAVX2(&k.nibbles, text, marks[:words])
	default:
		k.markPortable(text, marks[:words])
	}
	return words
}

// markPortable is a shift-or automaton with a byte of buckets for each state. It
// takes four bytes of text in a step, after which bytes 6 down to 3 of the state
// hold the buckets that reject each of the four windows that have just ended.
func (k *kernel) markPortable(text []byte, marks []uint64) {
	rejects := &k.rejects
	state := rejects[text[0]]<<16 | rejects[text[1]]<<8 | rejects[text[2]]
	text = text[windowSize-1:]
	for w := range marks {
		span := (*[wordSpan]byte)(text[w*wordSpan:])
		var word uint64
		for i := 0; i <= wordSpan-8; i += 8 {
			first := state<<32 | (rejects[span[i]]<<8|rejects[span[i+1]])<<16 | rejects[span[i+2]]<<8 | rejects[span[i+3]]
			state = first<<32 | (rejects[span[i+4]]<<8|rejects[span[i+5]])<<16 | rejects[span[i+6]]<<8 | rejects[span[i+7]]
			word = word>>8 | nonzeroBytes(^(first>>24<<32|uint64(uint32(state>>24))))<<56
		}
		marks[w] = word
	}
}

// nonzeroBytes has a bit for each byte of x that is not zero: bit 0 for the
// highest byte, bit 7 for the lowest.
func nonzeroBytes(x uint64) uint64 {
	const low7 = 0x7f7f7f7f7f7f7f7f
	tops := (x&low7 + low7 | x) &^ low7
	return tops >> 7 * 0x8040201008040201 >> 56
}
