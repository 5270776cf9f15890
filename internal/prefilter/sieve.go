package prefilter

import (
	"encoding/binary"
	"math/bits"
)

const (
	probeSize = 8
	// reach is the furthest from a mark, either way, that a probe reads.
	reach = maxShift + windowSize
	// The sieve has spareProbeBits more bits of hash than its literals need.
	spareProbeBits, mostProbeBits = 5, 13
)

// A sieve drops marks that cannot be occurrences. Most marks in prose are true
// windows in the wrong word, as "mpla" of "templates" is in "complaint". They
// come at random, so the sieve takes no branch on them: a mispredicted one
// would cost more than all its work.
type sieve struct {
	// slots leads from the hash of a window to its probe. Most slots are empty,
	// so they are kept small enough for the first cache.
	slots     []uint16
	probes    []probe
	hashShift uint8
	// The patterns that have no probe share eight bits: short[i][c] has the bits
	// of those that take c at index i.
	short [shapeSize][256]uint8
}

// A probe compares eight bytes near a window with what its literal has there.
type probe struct {
	want, mask uint64
	distance   int // from the window
}

// The first two probes serve the slots that no window has, and that several have.
const (
	passNone = iota
	passAll
)

func newSieve(patterns []Pattern, windows []window) sieve {
	probeBits := min(bits.Len(uint(len(windows)))+spareProbeBits, mostProbeBits)
	s := sieve{
		slots:     make([]uint16, 1<<probeBits),
		probes:    []probe{passNone: {want: 1}, passAll: {}},
		hashShift: uint8(32 - probeBits),
	}
	shortBit := uint8(1)
	for _, w := range windows {
		p := &patterns[w.pattern]
		if len(p.literal) < windowSize {
			for i := range s.short {
				accepted := p.accepts(i)
				for c := range accepted.all {
					s.short[i][c] |= shortBit
				}
			}
			shortBit = bits.RotateLeft8(shortBit, 1)
			continue
		}
		slot := &s.slots[hash(foldedWord([]byte(p.literal), w.shift))>>s.hashShift]
		if *slot == passNone {
			*slot, s.probes = uint16(len(s.probes)), append(s.probes, newProbe(p.literal, w.shift))
		} else {
			*slot = passAll
		}
	}
	return s
}

// newProbe takes the end of the literal, which tells a plural from its singular.
func newProbe(literal string, shift int) probe {
	literal = literal[:min(len(literal), reach)]
	start := max(0, len(literal)-probeSize)
	p := probe{distance: start - shift}
	for i, c := range []byte(literal[start:]) {
		p.want |= uint64(c&^caseBit) << (8 * i)
		p.mask |= (0xff &^ caseBit) << (8 * i)
	}
	return p
}

// sift returns the marks that pass, as offsets from base. It spoils marks.
func (s *sieve) sift(text []byte, base int, marks []uint64, kept *[batchWords * wordSpan]uint16) []uint16 {
	var starts [batchWords]uint16
	live := 0
	for w, word := range marks {
		marks[live], starts[live] = word, uint16(w*wordSpan)
		live += oneIf(word != 0)
	}
	n := 0
	for w := 0; w < live; n++ {
		word := marks[w]
		kept[n] = starts[w] + uint16(bits.TrailingZeros64(word))
		word &= word - 1
		marks[w] = word
		w += oneIf(word == 0)
	}
	passed := 0
	for _, offset := range kept[:n] {
		kept[passed] = offset
		at := base + int(offset)
		if at < reach || at+reach > len(text) {
			passed++
			continue
		}
		word := binary.LittleEndian.Uint64(text[at:])
		p := &s.probes[s.slots[hash(uint32(word)|caseBits)>>(s.hashShift&31)]]
		near := binary.LittleEndian.Uint64(text[at+p.distance:])
		short := s.short[0][byte(word)] & s.short[1][byte(word>>8)] & s.short[2][byte(word>>16)] &
			s.short[3][byte(word>>24)] & s.short[4][byte(word>>32)] & s.short[5][byte(word>>40)]
		passed += oneIf(near&p.mask == p.want) | oneIf(short != 0)
	}
	return kept[:passed]
}

// oneIf compiles to no branch.
func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
