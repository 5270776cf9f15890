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

#define WORDS R8
#define WORD_MASK R9
#define KEEP R10
#define STOPS_LOW R11
#define STOPS_HIGH R12
#define REST R13
#define PASSED R14
#define INDEX DI

// func siftBMI(words []uint64, keep *[maxLength + 1]uint64, text []byte, tokens, starts []uint64)
TEXT ·siftBMI(SB), NOSPLIT, $0-104
	MOVQ words_base+0(FP), WORDS
	MOVQ words_len+8(FP), WORD_MASK
	DECQ WORD_MASK
	MOVQ keep+24(FP), KEEP
	MOVQ text_base+32(FP), SI
	MOVQ $0x9e3779b97f4a7c15, DX   // spread, where MULX expects it
	XORL INDEX, INDEX

word:
	MOVQ  starts_base+80(FP), AX
	MOVQ  (AX)(INDEX*8), REST
	TESTQ REST, REST
	JZ    next
	MOVQ  tokens_base+56(FP), AX
	MOVQ  (AX)(INDEX*8), STOPS_LOW
	MOVQ  8(AX)(INDEX*8), STOPS_HIGH
	SHRQ  $1, STOPS_HIGH, STOPS_LOW
	NOTQ  STOPS_LOW
	ORQ   $1, STOPS_HIGH // so that it ends up shifted left by one
	NOTQ  STOPS_HIGH
	XORL  PASSED, PASSED

piece:
	TZCNTQ REST, CX

	// BX is the length of the piece.
	MOVQ   CX, AX
	NOTQ   AX
	SHLXQ  AX, STOPS_HIGH, AX
	SHRXQ  CX, STOPS_LOW, BX
	ORQ    AX, BX
	TZCNTQ BX, BX
	INCQ   BX

	// AX is its hash.
	MOVQ  (SI)(CX*1), AX
	ANDQ  (KEEP)(BX*8), AX
	ADDQ  BX, AX
	MULXQ AX, BX, AX
	XORQ  BX, AX

	// Bit 0 of AX is set if the filter has both of its bits.
	RORXQ $12, AX, BX
	ANDQ  WORD_MASK, BX
	MOVQ  (WORDS)(BX*8), BX
	SHRXQ AX, BX, R15
	SHRQ  $6, AX
	SHRXQ AX, BX, AX
	ANDL  R15, AX

	ANDL  $1, AX
	SHLXQ CX, AX, AX
	ORQ   AX, PASSED
	BLSRQ REST, REST
	JNZ   piece

	MOVQ starts_base+80(FP), AX
	MOVQ PASSED, (AX)(INDEX*8)

next:
	ADDQ $64, SI
	INCQ INDEX
	CMPQ INDEX, starts_len+88(FP)
	JB   word
	RET
