//go:build !purego

#include "textflag.h"

// BUCKETS leaves in out the buckets that take each of the 32 bytes at off(SI).
#define BUCKETS(off, low, high, out) \
	VMOVDQU off(SI), out   \
	VPSRLW  $4, out, Y15   \
	VPAND   Y12, out, out  \
	VPAND   Y12, Y15, Y15  \
	VPSHUFB out, low, out  \
	VPSHUFB Y15, high, Y15 \
	VPAND   Y15, out, out

#define ALSO(off, low, high) \
	BUCKETS(off, low, high, Y14) \
	VPAND Y14, Y13, Y13

// MISSES leaves in out a bit for each of the 32 offsets at off(SI) that no
// bucket takes.
#define MISSES(off, out) \
	BUCKETS(off+0, Y0, Y1, Y13) \
	ALSO(off+1, Y2, Y3)         \
	ALSO(off+2, Y4, Y5)         \
	ALSO(off+3, Y6, Y7)         \
	ALSO(off+4, Y8, Y9)         \
	ALSO(off+5, Y10, Y11)       \
	VPXOR     Y14, Y14, Y14     \
	VPCMPEQB  Y14, Y13, Y13     \
	VPMOVMSKB Y13, out

// func markAVX2(tables *nibbleTables, text []byte, marks []uint64)
TEXT ·markAVX2(SB), NOSPLIT, $0-56
	MOVQ tables+0(FP), AX
	MOVQ text_base+8(FP), SI
	MOVQ marks_base+32(FP), DI
	MOVQ marks_len+40(FP), CX

	VBROADCASTI128 0(AX), Y0
	VBROADCASTI128 16(AX), Y1
	VBROADCASTI128 32(AX), Y2
	VBROADCASTI128 48(AX), Y3
	VBROADCASTI128 64(AX), Y4
	VBROADCASTI128 80(AX), Y5
	VBROADCASTI128 96(AX), Y6
	VBROADCASTI128 112(AX), Y7
	VBROADCASTI128 128(AX), Y8
	VBROADCASTI128 144(AX), Y9
	VBROADCASTI128 160(AX), Y10
	VBROADCASTI128 176(AX), Y11
	MOVL           $0x0f, AX
	VMOVD          AX, X12
	VPBROADCASTB   X12, Y12

loop:
	PREFETCHT0 1024(SI) // a hint, which cannot fault
	MISSES(0, AX)
	MISSES(32, BX)
	SHLQ $32, BX
	ORQ  BX, AX
	NOTQ AX
	MOVQ AX, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop

	VZEROUPPER
	RET

// SIX_BITS is the function sixBits as a matrix: byte 7-i picks bit i of the result.
#define SIX_BITS $0x0102040810400000

// LOOKUP leaves in out the buckets that take each of the 64 bytes at off(SI).
#define LOOKUP(off, table, out) \
	VMOVDQU8       off(SI), out     \
	VGF2P8AFFINEQB $0, Z6, out, out \
	VPERMB         table, out, out

// func markAVX512(tables *byteTables, text []byte, marks []uint64)
TEXT ·markAVX512(SB), NOSPLIT, $0-56
	MOVQ tables+0(FP), AX
	MOVQ text_base+8(FP), SI
	MOVQ marks_base+32(FP), DI
	MOVQ marks_len+40(FP), CX

	VMOVDQU8     0(AX), Z0
	VMOVDQU8     64(AX), Z1
	VMOVDQU8     128(AX), Z2
	VMOVDQU8     192(AX), Z3
	VMOVDQU8     256(AX), Z4
	VMOVDQU8     320(AX), Z5
	MOVQ         SIX_BITS, AX
	VPBROADCASTQ AX, Z6

loop:
	PREFETCHT0 1024(SI)
	LOOKUP(0, Z0, Z12)
	LOOKUP(1, Z1, Z13)
	LOOKUP(2, Z2, Z14)
	VPTERNLOGD $0x80, Z14, Z13, Z12 // the AND of all three
	LOOKUP(3, Z3, Z13)
	LOOKUP(4, Z4, Z14)
	VPTERNLOGD $0x80, Z14, Z13, Z12
	LOOKUP(5, Z5, Z13)
	VPTESTMB Z13, Z12, K1
	KMOVQ K1, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop

	VZEROUPPER
	RET
