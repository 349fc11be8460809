//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// APPLY carries out the instruction whose offsets are in BX, AX and DX on the slots at base.
#define APPLY(OPERATION, base) \
	VMOVDQU   (base)(AX*1), Y0;     \
	OPERATION (base)(BX*1), Y0, Y0; \
	VMOVDQU   Y0, (base)(DX*1)

#define APPLY_TO_ONE_BANK(OPERATION) APPLY(OPERATION, DI)

#define APPLY_TO_ALL_BANKS(OPERATION) \
	APPLY(OPERATION, DI);  \
	APPLY(OPERATION, R10); \
	APPLY(OPERATION, R11); \
	APPLY(OPERATION, R12)

// RUN carries out the instructions from SI up to CX, and goes on with the next run.
#define RUN(label, BODY, OPERATION) \
	PCALIGN $32;                        \
label:                                  \
	MOVQ    instruction_a(SI), AX;      \
	MOVL    instruction_result(SI), DX; \
	MOVL    AX, BX;                     \
	SHRQ    $32, AX;                    \
	BODY(OPERATION);                    \
	ADDQ    $instruction__size, SI;     \
	CMPQ    SI, CX;                     \
	JNE     label;                      \
	JMP     next

// EXECUTE is the loop over the R9 runs at R8, whose instructions start at SI.
#define EXECUTE(BODY) \
	MOVQ  SI, CX;                        \
next:                                    \
	DECQ  R9;                            \
	JLT   done;                          \
	MOVL  instructionRun_opcode(R8), AX; \
	MOVL  instructionRun_count(R8), BX;  \
	ADDQ  $instructionRun__size, R8;     \
	IMULQ $instruction__size, BX;        \
	ADDQ  BX, CX;                        \
	CMPL  AX, $const_orOpcode;           \
	JLT   and;                           \
	JEQ   or;                            \
	CMPL  AX, $const_andNotOpcode;       \
	JEQ   andNot;                        \
	JMP   xor;                           \
	RUN(and, BODY, VPAND);               \
	RUN(or, BODY, VPOR);                 \
	RUN(andNot, BODY, VPANDN);           \
	RUN(xor, BODY, VPXOR);               \
done:                                    \
	VZEROUPPER

// func executeAVX2(slots []vector, runs []instructionRun, instructions []instruction)
TEXT ·executeAVX2(SB), NOSPLIT, $0-72
	MOVQ slots_base+0(FP), DI
	MOVQ runs_base+24(FP), R8
	MOVQ runs_len+32(FP), R9
	MOVQ instructions_base+48(FP), SI
	EXECUTE(APPLY_TO_ONE_BANK)
	RET

// func executeBanksAVX2(banks *bankSet, runs []instructionRun, instructions []instruction)
TEXT ·executeBanksAVX2(SB), NOSPLIT, $0-56
	MOVQ banks+0(FP), AX
	MOVQ 0(AX), DI
	MOVQ 24(AX), R10
	MOVQ 48(AX), R11
	MOVQ 72(AX), R12
	MOVQ runs_base+8(FP), R8
	MOVQ runs_len+16(FP), R9
	MOVQ instructions_base+32(FP), SI
	EXECUTE(APPLY_TO_ALL_BANKS)
	RET

// func applyMovesAVX2(slots []vector, moves []move, condition operand, usedLanes *vector) (hasChanged bool)
TEXT ·applyMovesAVX2(SB), NOSPLIT, $0-65
	MOVQ         slots_base+0(FP), DI
	MOVQ         moves_base+24(FP), SI
	MOVQ         moves_len+32(FP), CX
	MOVL         condition_slot+48(FP), AX
	MOVL         condition_inversion+52(FP), BX
	VMOVD        BX, X2
	VPBROADCASTD X2, Y2
	VPXOR        (DI)(AX*1), Y2, Y2
	MOVQ         usedLanes+56(FP), AX
	VPAND        (AX), Y2, Y2
	VPXOR        Y3, Y3, Y3

next:
	MOVL         (move_value+operand_slot)(SI), AX
	MOVL         move_target(SI), DX
	VPBROADCASTD (move_value+operand_inversion)(SI), Y0
	VMOVDQU      (DI)(DX*1), Y1
	VPXOR        (DI)(AX*1), Y0, Y0
	VPXOR        Y1, Y0, Y0
	VPAND        Y2, Y0, Y0
	VPXOR        Y0, Y1, Y1
	VPOR         Y0, Y3, Y3
	VMOVDQU      Y1, (DI)(DX*1)
	ADDQ         $move__size, SI
	DECQ         CX
	JNZ          next
	VPTEST       Y3, Y3
	SETNE        hasChanged+64(FP)
	VZEROUPPER
	RET

// BROADCAST fills a register with a 64-bit value.
#define BROADCAST(value, register) \
	MOVQ         value, AX; \
	VMOVQ        AX, X8;    \
	VPBROADCASTQ X8, register

// SWAP_BITS is the function swapBits on vectors.
#define SWAP_BITS(distance, mask, low, high) \
	VPSRLQ $distance, low, Y8; \
	VPXOR  high, Y8, Y8;       \
	VPAND  mask, Y8, Y8;       \
	VPXOR  Y8, high, high;     \
	VPSLLQ $distance, Y8, Y8;  \
	VPXOR  Y8, low, low

// SWAP_BLEND is SWAP_BITS for a distance that has a blend instruction.
#define SWAP_BLEND(distance, BLEND, low, high) \
	VPSRLQ $distance, low, Y8;    \
	VPSLLQ $distance, high, Y9;   \
	BLEND  $0xaa, Y9, low, low;   \
	BLEND  $0xaa, high, Y8, high

// TRANSPOSE_BYTES transposes four matrices of 8 by 8 bytes, whose rows are in Y0 to Y7. Y15 marks the even bytes.
#define TRANSPOSE_BYTES \
	SWAP_BLEND(32, VPBLENDD, Y0, Y4); \
	SWAP_BLEND(32, VPBLENDD, Y1, Y5); \
	SWAP_BLEND(32, VPBLENDD, Y2, Y6); \
	SWAP_BLEND(32, VPBLENDD, Y3, Y7); \
	SWAP_BLEND(16, VPBLENDW, Y0, Y2); \
	SWAP_BLEND(16, VPBLENDW, Y1, Y3); \
	SWAP_BLEND(16, VPBLENDW, Y4, Y6); \
	SWAP_BLEND(16, VPBLENDW, Y5, Y7); \
	SWAP_BITS(8, Y15, Y0, Y1);        \
	SWAP_BITS(8, Y15, Y2, Y3);        \
	SWAP_BITS(8, Y15, Y4, Y5);        \
	SWAP_BITS(8, Y15, Y6, Y7)

// FOR_EACH_ROW applies a macro to the number and the register of each row of a matrix.
#define FOR_EACH_ROW(MACRO) \
	MACRO(0, Y0); \
	MACRO(1, Y1); \
	MACRO(2, Y2); \
	MACRO(3, Y3); \
	MACRO(4, Y4); \
	MACRO(5, Y5); \
	MACRO(6, Y6); \
	MACRO(7, Y7)

// These move a row of a matrix of bytes. In a block, and in words with a stride of 1, rows are 256 bytes apart.
#define LOAD_ROW(row, register) VMOVDQU (256*row)(SI), register
#define STORE_ROW(row, register) VMOVDQU register, (256*row)(DI)
#define INVERT_ROW(row, register) VPXOR Y14, register, register

// SET_STRIDES takes the stride in words from R8. It leaves 1, 3 and 32 strides in bytes in R8, R9 and R10.
#define SET_STRIDES \
	SHLQ $3, R8;         \
	LEAQ (R8)(R8*2), R9; \
	MOVQ R8, R10;        \
	SHLQ $5, R10

// GATHER_ROW and SCATTER_ROW move the four words at BX, and advance BX to the next row.
#define GATHER_ROW(row, register) \
	VPBROADCASTQ (BX), Y8;                \
	VPBROADCASTQ (BX)(R8*1), Y9;          \
	VPBROADCASTQ (BX)(R8*2), Y10;         \
	VPBROADCASTQ (BX)(R9*1), Y11;         \
	VPBLENDD     $0x0c, Y9, Y8, Y8;       \
	VPBLENDD     $0xc0, Y11, Y10, Y10;    \
	VPBLENDD     $0xf0, Y10, Y8, register; \
	ADDQ         R10, BX

#define SCATTER_ROW(row, register) \
	VPXOR        Y14, register, Y8; \
	VEXTRACTI128 $1, Y8, X9;        \
	VMOVQ        X8, (BX);          \
	VMOVHPD      X8, (BX)(R8*1);    \
	VMOVQ        X9, (BX)(R8*2);    \
	VMOVHPD      X9, (BX)(R9*1);    \
	ADDQ         R10, BX

// func splitWordsAVX2(target *block, words []uint64, stride int)
TEXT ·splitWordsAVX2(SB), NOSPLIT, $0-40
	MOVQ target+0(FP), DI
	MOVQ words_base+8(FP), SI
	MOVQ stride+32(FP), R8
	MOVQ $8, CX
	BROADCAST($0x00ff00ff00ff00ff, Y15)
	SET_STRIDES

next:
	CMPQ R8, $8
	JNE  gather
	FOR_EACH_ROW(LOAD_ROW)
	JMP  transpose

gather:
	MOVQ SI, BX
	FOR_EACH_ROW(GATHER_ROW)

transpose:
	TRANSPOSE_BYTES
	FOR_EACH_ROW(STORE_ROW)
	LEAQ (SI)(R8*4), SI
	ADDQ $32, DI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET

// func joinWordsAVX2(words []uint64, stride int, source *block, inversion uint64)
TEXT ·joinWordsAVX2(SB), NOSPLIT, $0-48
	MOVQ words_base+0(FP), DI
	MOVQ stride+24(FP), R8
	MOVQ source+32(FP), SI
	MOVQ $8, CX
	BROADCAST($0x00ff00ff00ff00ff, Y15)
	BROADCAST(inversion+40(FP), Y14)
	SET_STRIDES

next:
	FOR_EACH_ROW(LOAD_ROW)
	TRANSPOSE_BYTES
	CMPQ R8, $8
	JNE  scatter
	FOR_EACH_ROW(INVERT_ROW)
	FOR_EACH_ROW(STORE_ROW)
	JMP  advance

scatter:
	MOVQ DI, BX
	FOR_EACH_ROW(SCATTER_ROW)

advance:
	LEAQ (DI)(R8*4), DI
	ADDQ $32, SI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET

#define LOAD_PIN(row, register) \
	MOVL    (4*row)(R8), AX; \
	VMOVDQU (SI)(AX*1), register

#define STORE_PIN(row, register) VMOVDQU register, (32*row)(DI)

// func transposeGroupsAVX2(target, slots []vector, sources []slotOffset)
TEXT ·transposeGroupsAVX2(SB), NOSPLIT, $0-72
	MOVQ target_base+0(FP), DI
	MOVQ slots_base+24(FP), SI
	MOVQ sources_base+48(FP), R8
	MOVQ sources_len+56(FP), CX
	BROADCAST($0x0f0f0f0f0f0f0f0f, Y13)
	BROADCAST($0x3333333333333333, Y14)
	BROADCAST($0x5555555555555555, Y15)

next:
	SUBQ $8, CX
	JLT  done
	FOR_EACH_ROW(LOAD_PIN)
	SWAP_BITS(4, Y13, Y0, Y4)
	SWAP_BITS(4, Y13, Y1, Y5)
	SWAP_BITS(4, Y13, Y2, Y6)
	SWAP_BITS(4, Y13, Y3, Y7)
	SWAP_BITS(2, Y14, Y0, Y2)
	SWAP_BITS(2, Y14, Y1, Y3)
	SWAP_BITS(2, Y14, Y4, Y6)
	SWAP_BITS(2, Y14, Y5, Y7)
	SWAP_BITS(1, Y15, Y0, Y1)
	SWAP_BITS(1, Y15, Y2, Y3)
	SWAP_BITS(1, Y15, Y4, Y5)
	SWAP_BITS(1, Y15, Y6, Y7)
	FOR_EACH_ROW(STORE_PIN)
	ADDQ $32, R8
	ADDQ $256, DI
	JMP  next

done:
	VZEROUPPER
	RET
