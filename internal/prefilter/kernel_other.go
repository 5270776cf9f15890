//go:build !amd64 || purego

package prefilter

const best = portableForm

func markAVX2(*nibbleTables, []byte, []uint64) { panic("prefilter: no AVX2 in this build") }

func markAVX512(*byteTables, []byte, []uint64) { panic("prefilter: no AVX-512 in this build") }
