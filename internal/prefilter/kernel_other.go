//go:build !amd64 || purego

package prefilter

const haveVector = false

func markVector(*nibbleTables, []byte, []uint64) {
	panic("prefilter: no vector kernel in this build")
}
