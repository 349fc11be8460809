//go:build !purego

#include "textflag.h"

// increments has 1 to 4 times splitMixIncrement.
DATA increments<>+0(SB)/8, $0x9e3779b97f4a7c15
DATA increments<>+8(SB)/8, $0x3c6ef372fe94f82a
DATA increments<>+16(SB)/8, $0xdaa66d2c7ddf743f
DATA increments<>+24(SB)/8, $0x78dde6e5fd29f054
GLOBL increments<>(SB), RODATA|NOPTR, $32

// SET_FACTOR fills low and high with the halves of a 64-bit factor.
#define SET_FACTOR(factor, low, high) \
	MOVQ         $factor, AX; \
	VMOVQ        AX, X1;      \
	VPBROADCASTQ X1, low;     \
	VPSRLQ       $32, low, high

// MULTIPLY multiplies the words of Y0 by a factor, from three products of halves.
#define MULTIPLY(low, high) \
	VPSRLQ   $32, Y0, Y1;  \
	VPMULUDQ low, Y1, Y1;  \
	VPMULUDQ high, Y0, Y2; \
	VPMULUDQ low, Y0, Y0;  \
	VPADDQ   Y1, Y2, Y1;   \
	VPSLLQ   $32, Y1, Y1;  \
	VPADDQ   Y1, Y0, Y0

// XOR_SHIFT sets Y0 to source ^ source>>distance.
#define XOR_SHIFT(distance, source) \
	VPSRLQ $distance, source, Y1; \
	VPXOR  Y1, source, Y0

// ADD_WORD is checksum.addWord, with the checksum in BX and the prime in R12.
#define ADD_WORD(offset) \
	MOVQ  offset(SI), AX; \
	XORQ  BX, AX;         \
	SHRQ  $32, BX;        \
	XORQ  AX, BX;         \
	IMULQ R12, BX

// func drawVectors(words, masks []uint64, state uint64, sum checksum, outputs []uint64) checksum
TEXT ·drawVectors(SB), NOSPLIT, $0-96
	MOVQ         words_base+0(FP), DI
	MOVQ         words_len+8(FP), CX
	MOVQ         masks_base+24(FP), R8
	MOVQ         masks_len+32(FP), R9
	MOVQ         sum+56(FP), BX
	MOVQ         outputs_base+64(FP), SI
	MOVQ         outputs_len+72(FP), DX
	MOVQ         $0x100000001b3, R12
	MOVQ         R8, R10
	LEAQ         (R8)(R9*8), R9
	VPBROADCASTQ state+48(FP), Y10
	VPADDQ       increments<>(SB), Y10, Y10
	VPBROADCASTQ increments<>+24(SB), Y11
	SET_FACTOR(0xbf58476d1ce4e5b9, Y12, Y13)
	SET_FACTOR(0x94d049bb133111eb, Y14, Y15)

next:
	SUBQ    $4, CX
	JLT     done
	XOR_SHIFT(30, Y10)
	MULTIPLY(Y12, Y13)
	XOR_SHIFT(27, Y0)
	MULTIPLY(Y14, Y15)
	XOR_SHIFT(31, Y0)
	VPAND   (R10), Y0, Y0
	VMOVDQU Y0, (DI)
	VPADDQ  Y11, Y10, Y10
	ADDQ    $32, DI
	ADDQ    $32, R10
	CMPQ    R10, R9
	CMOVQEQ R8, R10
	SUBQ    $4, DX
	JLT     next
	ADD_WORD(0)
	ADD_WORD(8)
	ADD_WORD(16)
	ADD_WORD(24)
	ADDQ    $32, SI
	JMP     next

done:
	MOVQ BX, ret+88(FP)
	VZEROUPPER
	RET
