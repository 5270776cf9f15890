//go:build !purego

#include "textflag.h"

#define SPLAT(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTB x, y

// CHECK adds to Y7 the faults of the 32 bytes in cur, loaded from off(SI). Two
// continuations in a row must come exactly where the byte two back is E0 or
// more, or the byte three back is F0 or more; the XOR cancels those that do.
#define CHECK(off, cur) \
	VMOVDQU  (off-1)(SI), Y10 \
	VPSRLW   $4, Y10, Y11     \
	VPSRLW   $4, cur, Y12     \
	VPAND    Y3, Y10, Y10     \
	VPAND    Y3, Y11, Y11     \
	VPAND    Y3, Y12, Y12     \
	VPSHUFB  Y11, Y0, Y11     \
	VPSHUFB  Y10, Y1, Y10     \
	VPSHUFB  Y12, Y2, Y12     \
	VPAND    Y11, Y10, Y10    \
	VPAND    Y12, Y10, Y10    \
	VMOVDQU  (off-2)(SI), Y11 \
	VMOVDQU  (off-3)(SI), Y12 \
	VPSUBUSB Y4, Y11, Y11     \
	VPSUBUSB Y5, Y12, Y12     \
	VPOR     Y12, Y11, Y11    \
	VPAND    Y6, Y11, Y11     \
	VPXOR    Y11, Y10, Y10    \
	VPOR     Y10, Y7, Y7

// func validBlocks(faults *[3][16]byte, blocks []byte) bool
TEXT ·validBlocks(SB), NOSPLIT, $0-33
	MOVQ faults+0(FP), AX
	MOVQ blocks_base+8(FP), SI
	MOVQ blocks_len+16(FP), CX

	VBROADCASTI128 0(AX), Y0
	VBROADCASTI128 16(AX), Y1
	VBROADCASTI128 32(AX), Y2
	SPLAT(0x0f, X3, Y3)
	SPLAT(0x60, X4, Y4) // E0 less 80
	SPLAT(0x70, X5, Y5) // F0 less 80
	SPLAT(0x80, X6, Y6)
	VPXOR          Y7, Y7, Y7

loop:
	VMOVDQU   (SI), Y8
	VMOVDQU   32(SI), Y9
	VPOR      Y8, Y9, Y10
	VPOR      -3(SI), Y10, Y10
	VPMOVMSKB Y10, AX
	TESTL     AX, AX
	JZ        next             // ASCII after ASCII
	CHECK(0, Y8)
	CHECK(32, Y9)

next:
	ADDQ $64, SI
	SUBQ $64, CX
	JNZ  loop

	VPTEST Y7, Y7
	SETEQ  ret+32(FP)
	VZEROUPPER
	RET
