//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA bitOfByte<>+0(SB)/8, $0x8040201008040201
GLOBL bitOfByte<>(SB), RODATA|NOPTR, $8

DATA lowNibbles<>+0(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL lowNibbles<>(SB), RODATA|NOPTR, $8

// PICK gathers 32 taps into the low half of out. One shuffle fetches the byte of the word
// that each tap names, and another the mask of its bit. An open tap names byte 8, which is 0.
#define PICK(offset, out) \
	VMOVDQU   offset(SI), Y3; \
	VPSRLW    $3, Y3, Y4;     \
	VPAND     Y2, Y4, Y4;     \
	VPSHUFB   Y4, Y0, Y4;     \
	VPSHUFB   Y3, Y1, Y3;     \
	VPAND     Y3, Y4, Y4;     \
	VPCMPEQB  Y3, Y4, Y4;     \
	VPMOVMSKB Y4, out

// func gatherAVX2(on uint64, t *taps) (a, b uint64)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-32
	MOVQ         t+8(FP), SI
	VMOVQ        on+0(FP), X0
	VINSERTI128  $1, X0, Y0, Y0
	VPBROADCASTQ bitOfByte<>(SB), Y1
	VPBROADCASTQ lowNibbles<>(SB), Y2
	PICK(0, AX)
	PICK(32, BX)
	VZEROUPPER
	MOVQ         AX, a+16(FP)
	MOVQ         BX, b+24(FP)
	RET

// PICKWIDE is PICK from the four words in Y0 and Y5. The top bit of a tap selects the pair.
#define PICKWIDE(address, out) \
	VMOVDQU   address, Y3;    \
	VPSRLW    $3, Y3, Y4;     \
	VPAND     Y2, Y4, Y4;     \
	VPSHUFB   Y4, Y5, Y6;     \
	VPSHUFB   Y4, Y0, Y4;     \
	VPBLENDVB Y3, Y6, Y4, Y4; \
	VPAND     Y2, Y3, Y3;     \
	VPSHUFB   Y3, Y1, Y3;     \
	VPAND     Y3, Y4, Y4;     \
	VPCMPEQB  Y3, Y4, Y4;     \
	VPMOVMSKB Y4, out

// func gatherWideAVX2(on *wordLevels, lower, upper *taps) (a, b uint64)
TEXT ·gatherWideAVX2(SB), NOSPLIT, $0-40
	MOVQ on+0(FP), DX
	MOVQ lower+8(FP), SI
	MOVQ upper+16(FP), DI

	// The words were just stored one by one, and a wider load would have to wait for those stores.
	VPBROADCASTQ 0(DX), Y0
	VPBROADCASTQ 8(DX), Y3
	VPBLENDD     $0xcc, Y3, Y0, Y0
	VPBROADCASTQ 16(DX), Y5
	VPBROADCASTQ 24(DX), Y3
	VPBLENDD     $0xcc, Y3, Y5, Y5
	VPBROADCASTQ bitOfByte<>(SB), Y1
	VPBROADCASTQ lowNibbles<>(SB), Y2
	PICKWIDE(0(SI), AX)
	PICKWIDE(32(SI), BX)
	PICKWIDE(0(DI), CX)
	PICKWIDE(32(DI), DX)
	VZEROUPPER
	SHLQ         $32, CX
	SHLQ         $32, DX
	ORQ          CX, AX
	ORQ          DX, BX
	MOVQ         AX, a+24(FP)
	MOVQ         BX, b+32(FP)
	RET

// func testMasksAVX2(on uint64, masks []uint64) uint64
TEXT ·testMasksAVX2(SB), NOSPLIT, $0-40
	VPBROADCASTQ on+0(FP), Y0
	MOVQ         masks_base+8(FP), SI
	MOVQ         masks_len+16(FP), CX
	VPXOR        Y1, Y1, Y1
	XORL         DX, DX

group:
	VPAND     -32(SI)(CX*8), Y0, Y2
	VPAND     -64(SI)(CX*8), Y0, Y3
	VPCMPEQQ  Y1, Y2, Y2
	VPCMPEQQ  Y1, Y3, Y3
	VMOVMSKPD Y2, AX
	VMOVMSKPD Y3, BX
	SHLL      $4, AX
	ORL       BX, AX
	XORL      $0xff, AX
	SHLQ      $8, DX
	ORQ       AX, DX
	SUBQ      $8, CX
	JGT       group
	VZEROUPPER
	MOVQ      DX, ret+32(FP)
	RET

DATA pairBytes<>+0(SB)/8, $0x1010101010101010
GLOBL pairBytes<>(SB), RODATA|NOPTR, $8

DATA pairBias<>+0(SB)/8, $0x7070707070707070
GLOBL pairBias<>(SB), RODATA|NOPTR, $8

// FETCH adds to bytes those that indexes name in the pair of words in Y8, and rebases indexes on the next pair.
// The saturating bias sets the top bit of every index outside the pair, for which the shuffle gives 0.
#define FETCH(indexes, bytes) \
	VPADDUSB Y14, indexes, Y9; \
	VPSHUFB  Y9, Y8, Y9;       \
	VPOR     Y9, bytes, bytes; \
	VPSUBB   Y13, indexes, indexes

// TESTBITS sets AX to the masked bit of each of bytes, which belong to the 32 inputs from tap on.
#define TESTBITS(tap, bytes) \
	VPAND     (gatherBlock_bitMasks+tap)(SI), bytes, bytes; \
	VPCMPEQB  Y12, bytes, bytes;                            \
	VPMOVMSKB bytes, AX;                                    \
	NOTL      AX

// STOREINPUT stores one input of 64 lanes at offset(R10), together with the bits there that R11 keeps.
#define STOREINPUT(offset, tap, lower, upper) \
	TESTBITS(tap, lower);  \
	MOVL AX, BX;           \
	TESTBITS(tap+32, upper); \
	SHLQ $32, AX;          \
	ORQ  BX, AX;           \
	MOVQ offset(R10), BX;  \
	ANDQ R11, BX;          \
	ORQ  BX, AX;           \
	MOVQ AX, offset(R10)

// func gatherBlocksAVX2(words []Word, blocks []gatherBlock, inputs []uint64)
TEXT ·gatherBlocksAVX2(SB), NOSPLIT, $0-72
	MOVQ         words_base+0(FP), DX
	MOVQ         blocks_base+24(FP), SI
	MOVQ         blocks_len+32(FP), CX
	MOVQ         inputs_base+48(FP), DI
	VPXOR        Y12, Y12, Y12
	VPBROADCASTQ pairBytes<>(SB), Y13
	VPBROADCASTQ pairBias<>(SB), Y14

block:
	VMOVDQU (gatherBlock_byteIndexes+0)(SI), Y0
	VMOVDQU (gatherBlock_byteIndexes+32)(SI), Y1
	VMOVDQU (gatherBlock_byteIndexes+64)(SI), Y2
	VMOVDQU (gatherBlock_byteIndexes+96)(SI), Y3
	VPXOR   Y4, Y4, Y4
	VPXOR   Y5, Y5, Y5
	VPXOR   Y6, Y6, Y6
	VPXOR   Y7, Y7, Y7
	MOVWQZX gatherBlock_sourceCount(SI), R9
	XORQ    R8, R8

pair:
	MOVWQZX      gatherBlock_sourceWords(SI)(R8*2), AX
	MOVWQZX      (gatherBlock_sourceWords+2)(SI)(R8*2), BX
	IMULQ        $Word__size, AX
	IMULQ        $Word__size, BX
	VPBROADCASTQ Word_On(DX)(AX*1), Y8
	VPBROADCASTQ Word_On(DX)(BX*1), Y9
	VPBLENDD     $0xcc, Y9, Y8, Y8
	FETCH(Y0, Y4)
	FETCH(Y1, Y5)
	FETCH(Y2, Y6)
	FETCH(Y3, Y7)
	ADDQ         $2, R8
	CMPQ         R8, R9
	JLT          pair

	MOVWQZX gatherBlock_targetWord(SI), R10
	SHLQ    $4, R10
	ADDQ    DI, R10
	MOVLQSX gatherBlock_keptInputs(SI), R11
	STOREINPUT(0, 0, Y4, Y5)
	STOREINPUT(8, 64, Y6, Y7)
	ADDQ    $gatherBlock__size, SI
	DECQ    CX
	JNZ     block
	VZEROUPPER
	RET
