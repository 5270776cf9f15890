//go:build !purego

package tokens

import "golang.org/x/sys/cpu"

var hasKernels = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

//go:noescape
func markAVX2(rows *[2][16]byte, text []byte, masks []uint64)

// siftBMI is filter.sift. The compiler may not assume these instructions, and its
// loop takes twice as long without them.
//
//go:noescape
func siftBMI(words []uint64, keep *[maxLength + 1]uint64, text []byte, tokens, starts []uint64)
