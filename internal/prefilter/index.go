package prefilter

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// An index leads from the bytes at a marked offset to the patterns that may
// have their window there.
type index struct {
	// Literals are hashed by their window. The chain of slot i is
	// entries[starts[i]:starts[i+1]].
	entries   []entry
	starts    []int32
	slotShift uint8
	masks     []uint32 // one for each width of window; a short literal has a short one

	classes [256][]int32 // by first byte
}

type entry struct {
	key     uint32
	pattern int32
	shift   int32
}

func newIndex(patterns []Pattern, windows []window) index {
	var x index
	for _, w := range windows {
		if p := &patterns[w.pattern]; p.literal != "" {
			x.addLiteral(p.literal, w)
		} else {
			for c := range p.classes[0].all {
				x.classes[c] = append(x.classes[c], int32(w.pattern))
			}
		}
	}
	slotBits := bits.Len(uint(len(x.entries))) + 2
	x.slotShift = uint8(32 - slotBits)
	slices.SortStableFunc(x.entries, func(a, b entry) int { return x.slot(a.key) - x.slot(b.key) })
	x.starts = make([]int32, 1<<slotBits+1)
	for _, e := range x.entries {
		x.starts[x.slot(e.key)+1]++
	}
	for i := range 1 << slotBits {
		x.starts[i+1] += x.starts[i]
	}
	return x
}

func (x *index) addLiteral(literal string, w window) {
	mask := ^uint32(0) >> (8 * max(0, windowSize-len(literal)))
	if !slices.Contains(x.masks, mask) {
		x.masks = append(x.masks, mask)
	}
	key := foldedWord([]byte(literal), w.shift) & mask
	x.entries = append(x.entries, entry{key: key, pattern: int32(w.pattern), shift: int32(w.shift)})
}

func (x *index) chain(key uint32) []entry {
	slot := x.slot(key)
	return x.entries[x.starts[slot]:x.starts[slot+1]]
}

func (x *index) slot(key uint32) int { return int(hash(key) >> x.slotShift) }

func hash(key uint32) uint32 { return key * 0x9e3779b1 }

const caseBits = caseBit * 0x01010101

// foldedWord returns the four bytes at an offset, or as many as there are, with
// the case bit set. Bytes that are not letters collide, and occursAt parts them.
// No byte of the result is zero, so keys of different widths never collide.
func foldedWord(text []byte, at int) uint32 {
	if at+windowSize <= len(text) {
		return binary.LittleEndian.Uint32(text[at:]) | caseBits
	}
	var padded [windowSize]byte
	copy(padded[:], text[at:])
	return binary.LittleEndian.Uint32(padded[:]) | caseBits
}
