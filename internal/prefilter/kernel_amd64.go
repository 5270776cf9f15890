//go:build !purego

package prefilter

import "golang.org/x/sys/cpu"

// best is the fastest form that this processor runs.
var best = func() form {
	switch {
	case cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512GFNI:
		return avx512Form
	case cpu.X86.HasAVX2:
		return avx2Form
	default:
		return portableForm
	}
}()

// Both functions read len(marks)*wordSpan + shapeSize - 1 bytes of text. There
// must be that many, and marks must not be empty.

//go:noescape
func markAVX2(tables *nibbleTables, text []byte, marks []uint64)

//go:noescape
func markAVX512(tables *byteTables, text []byte, marks []uint64)
