//go:build !amd64 || purego

package tokens

const hasKernels = false

func markAVX2(*[2][16]byte, []byte, []uint64) { panic("tokens: no AVX2 in this build") }

func siftBMI([]uint64, *[maxLength + 1]uint64, []byte, []uint64, []uint64) {
	panic("tokens: no BMI in this build")
}
