//go:build !purego

#include "textflag.h"

#define LOW_ROWS Y8
#define HIGH_ROWS Y9
#define BITS Y10
#define NIBBLE Y11
#define TOP Y12

#define BROADCAST(value, x, y) \
	MOVQ         $value, AX \
	VMOVQ        AX, x      \
	VPBROADCASTQ x, y

// MARK classifies 32 bytes. VPSHUFB gives 0 for an index with its top bit set,
// so each table of rows answers only for its own half of the bytes.
#define MARK(offset, result) \
	VMOVDQU   offset(SI), Y0    \
	VPSHUFB   Y0, LOW_ROWS, Y1  \
	VPXOR     Y0, TOP, Y2       \
	VPSHUFB   Y2, HIGH_ROWS, Y2 \
	VPOR      Y1, Y2, Y1        \
	VPSRLW    $4, Y0, Y0        \
	VPAND     Y0, NIBBLE, Y0    \
	VPSHUFB   Y0, BITS, Y0      \
	VPAND     Y0, Y1, Y1        \
	VPCMPEQB  Y0, Y1, Y1        \
	VPMOVMSKB Y1, result

// func markAVX2(rows *[2][16]byte, text []byte, masks []uint64)
TEXT ·markAVX2(SB), NOSPLIT, $0-56
	MOVQ           rows+0(FP), AX
	MOVQ           text_base+8(FP), SI
	MOVQ           masks_base+32(FP), DI
	MOVQ           masks_len+40(FP), CX
	VBROADCASTI128 (AX), LOW_ROWS
	VBROADCASTI128 16(AX), HIGH_ROWS
	BROADCAST(0x8040201008040201, X10, BITS)
	BROADCAST(0x0f0f0f0f0f0f0f0f, X11, NIBBLE)
	BROADCAST(0x8080808080808080, X12, TOP)

word:
	MARK(0, AX)
	MARK(32, BX)
	MOVL AX, (DI)
	MOVL BX, 4(DI)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  word

	VZEROUPPER
	RET
