//go:build !purego

package tokens

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

//go:noescape
func markAVX2(rows *[2][16]byte, text []byte, masks []uint64)
