//go:build !amd64 || purego

package tokens

const hasAVX2 = false

func markAVX2(*[2][16]byte, []byte, []uint64) { panic("tokens: no AVX2 in this build") }
