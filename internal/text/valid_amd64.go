//go:build !purego

package text

import (
	"unicode/utf8"

	"golang.org/x/sys/cpu"
)

const (
	blockSize = 64
	// lookBack is how many bytes before each byte the kernel reads.
	lookBack = utf8.UTFMax - 1
	// callSize bounds one call of the kernel, which cannot be preempted.
	callSize = 1 << 20
)

// validUTF8 is utf8.Valid, which keeps the two ends and leaves the middle to
// the vector kernel.
func validUTF8(b []byte) bool {
	if !cpu.X86.HasAVX2 || len(b) < 2*blockSize {
		return utf8.Valid(b)
	}
	at := charStart(b, 2*lookBack)
	if !utf8.Valid(b[:at]) {
		return false
	}
	for len(b)-at >= blockSize {
		size := min(len(b)-at, callSize) &^ (blockSize - 1)
		if !validBlocks(&pairFaults, b[at:at+size]) {
			return false
		}
		at += size
	}
	return utf8.Valid(b[charStart(b, at-1):])
}

// charStart steps back from offset to the first byte of its character.
func charStart(b []byte, offset int) int {
	for range lookBack {
		if !utf8.RuneStart(b[offset]) {
			offset--
		}
	}
	return offset
}

// validBlocks reports whether each byte of blocks may follow the lookBack bytes
// before it, which must exist. len(blocks) is a positive multiple of blockSize.
//
//go:noescape
func validBlocks(faults *[3][16]byte, blocks []byte) bool

// The faults that a pair of bytes can show, after Keiser and Lemire, "Validating
// UTF-8 in less than one instruction per byte".
const (
	tooShort  = 1 << iota // a first byte, then no continuation
	tooLong               // ASCII, then a continuation
	overlong3             // E0, then 80 to 9F
	tooLarge              // F4 or more, then 90 to BF
	surrogate             // ED, then A0 to BF
	overlong2             // C0 or C1, then a continuation
	badFour               // F0, or F5 or more, then 80 to 8F
	twoTails              // two continuations: right only as a third or fourth byte

	anyLow  = tooShort | tooLong | twoTails
	pastF4  = anyLow | tooLarge | badFour
	anyTail = tooLong | overlong2 | twoTails
)

// pairFaults holds the faults allowed by the high half of the first byte, by its
// low half, and by the high half of the second. A pair has those in all three.
var pairFaults = [3][16]byte{
	{
		tooLong, tooLong, tooLong, tooLong, tooLong, tooLong, tooLong, tooLong,
		twoTails, twoTails, twoTails, twoTails,
		tooShort | overlong2, tooShort, tooShort | overlong3 | surrogate, tooShort | tooLarge | badFour,
	},
	{
		anyLow | overlong2 | overlong3 | badFour, anyLow | overlong2, anyLow, anyLow,
		anyLow | tooLarge, pastF4, pastF4, pastF4,
		pastF4, pastF4, pastF4, pastF4, pastF4, pastF4 | surrogate, pastF4, pastF4,
	},
	{
		tooShort, tooShort, tooShort, tooShort, tooShort, tooShort, tooShort, tooShort,
		anyTail | overlong3 | badFour, anyTail | overlong3 | tooLarge,
		anyTail | surrogate | tooLarge, anyTail | surrogate | tooLarge,
		tooShort, tooShort, tooShort, tooShort,
	},
}
