//go:build !purego

package prefilter

import "golang.org/x/sys/cpu"

var haveVector = cpu.X86.HasAVX2

// markVector reads len(marks)*wordSpan + shapeSize - 1 bytes of text. There
// must be that many, and at least one word of marks.
//
//go:noescape
func markVector(tables *nibbleTables, text []byte, marks []uint64)
