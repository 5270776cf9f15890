//go:build !purego

#include "textflag.h"

// BUCKETS leaves in out the buckets that take each of the 32 bytes at off(SI).
#define BUCKETS(off, low, high, out) \
	VMOVDQU off(SI), out  \
	VPSRLW  $4, out, Y13  \
	VPAND   Y8, out, out  \
	VPAND   Y8, Y13, Y13  \
	VPSHUFB out, low, out \
	VPSHUFB Y13, high, Y13 \
	VPAND   Y13, out, out

// MISSES leaves in out a bit for each of the 32 windows at off(SI) that no
// bucket takes.
#define MISSES(off, out) \
	BUCKETS(off+0, Y0, Y1, Y10) \
	BUCKETS(off+1, Y2, Y3, Y11) \
	VPAND     Y11, Y10, Y10     \
	BUCKETS(off+2, Y4, Y5, Y11) \
	BUCKETS(off+3, Y6, Y7, Y12) \
	VPAND     Y12, Y11, Y11     \
	VPAND     Y11, Y10, Y10     \
	VPCMPEQB  Y9, Y10, Y10      \
	VPMOVMSKB Y10, out

// func markVector(tables *nibbleTables, text []byte, marks []uint64)
TEXT ·markVector(SB), NOSPLIT, $0-56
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
	MOVL           $0x0f, AX
	VMOVD          AX, X8
	VPBROADCASTB   X8, Y8
	VPXOR          Y9, Y9, Y9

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
