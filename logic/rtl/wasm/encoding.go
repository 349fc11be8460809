package wasm

import "encoding/binary"

// The opcodes and type codes of the WebAssembly binary format that the translator uses.
const (
	opLoop     = 0x03
	opIf       = 0x04
	opElse     = 0x05
	opEnd      = 0x0b
	opBranch   = 0x0c
	opBranchIf = 0x0d
	opReturn   = 0x0f
	opCall     = 0x10
	opDrop     = 0x1a
	opSelect   = 0x1b
	opLocalGet = 0x20
	opLocalSet = 0x21
	opLocalTee = 0x22

	opI32Load    = 0x28
	opI64Load    = 0x29
	opI32Load8   = 0x2d
	opI32Load16  = 0x2f
	opI64Load32  = 0x35
	opI32Store   = 0x36
	opI64Store   = 0x37
	opI32Store8  = 0x3a
	opI32Store16 = 0x3b
	opI32Const   = 0x41
	opI64Const   = 0x42

	opI32IsZero   = 0x45
	opI32Equal    = 0x46
	opI32NotEqual = 0x47
	opI32Less     = 0x49
	opI64Equal    = 0x51
	opI64NotEqual = 0x52
	opI64Less     = 0x54

	opI32PopCount        = 0x69
	opI32Add             = 0x6a
	opI32Subtract        = 0x6b
	opI32Multiply        = 0x6c
	opI32Divide          = 0x6e
	opI32Remainder       = 0x70
	opI32And             = 0x71
	opI32Or              = 0x72
	opI32Xor             = 0x73
	opI32ShiftLeft       = 0x74
	opI32ShiftRightSign  = 0x75
	opI32ShiftRight      = 0x76
	opI32RotateRight     = 0x78
	opI32Wrap            = 0xa7
	opI64Extend          = 0xad
	wideArithmeticOffset = 0x12 // From each opcode of i32 arithmetic to that of i64.

	typeNone     = 0x40
	typeFunction = 0x60

	wasmPageBytes = 1 << 16
)

// valueType is the type of a value on the stack, or of a local.
type valueType byte

const (
	i64 valueType = 0x7e
	i32 valueType = 0x7f
)

// getArithmeticOpcode returns the opcode that does for t what narrowOpcode does for i32.
func (t valueType) getArithmeticOpcode(narrowOpcode byte) byte {
	return t.choose(narrowOpcode, narrowOpcode+wideArithmeticOffset)
}

func (t valueType) choose(narrowOpcode, wideOpcode byte) byte {
	if t == i32 {
		return narrowOpcode
	}
	return wideOpcode
}

// buffer is a part of a module in the binary format.
type buffer []byte

func (b *buffer) add(code ...byte) { *b = append(*b, code...) }

func (b *buffer) addUnsigned(value int) { *b = binary.AppendUvarint(*b, uint64(value)) }

// addIndexed adds opcode with an unsigned operand, such as the index of a local.
func (b *buffer) addIndexed(opcode byte, operand int) {
	b.add(opcode)
	b.addUnsigned(operand)
}

// addAccess adds a load or a store at offset, with no promise of alignment.
func (b *buffer) addAccess(opcode byte, offset int) {
	b.add(opcode)
	b.addIndexed(0, offset)
}

// addConstant pushes the low bits of value that t has.
func (b *buffer) addConstant(t valueType, value uint64) {
	signed := int64(value)
	if t == i32 {
		signed = int64(int32(value))
	}
	b.add(t.choose(opI32Const, opI64Const))
	for signed < -64 || signed > 63 {
		b.add(byte(signed) | 0x80)
		signed >>= 7
	}
	b.add(byte(signed) & 0x7f)
}

// addOperation applies the i32 operation opcode to the top of the stack and value.
func (b *buffer) addOperation(opcode byte, value int) {
	b.addConstant(i32, uint64(value))
	b.add(opcode)
}

// addConversion converts the top of the stack from one type to another.
func (b *buffer) addConversion(from, to valueType) {
	if from != to {
		b.add(to.choose(opI32Wrap, opI64Extend))
	}
}

// addSized adds content after its length.
func (b *buffer) addSized(content []byte) {
	b.addUnsigned(len(content))
	b.add(content...)
}

const hostModuleName = "host"

// functionNames has the names of the imported functions and of the exported ones.
var functionNames = [...]string{
	faultFunction: "fault", yieldFunction: "yield",
	stepFunction: "step", outputsFunction: "outputs", adoptFunction: "adopt", cyclesFunction: "cycles",
}

// encodeModule returns a module with a memory of at least memoryBytes, and the bodies of all functions after the
// imported ones. faultFunction, stepFunction and cyclesFunction take and return an i32, and the others nothing.
func encodeModule(memoryBytes int, bodies []buffer) []byte {
	const (
		typeSection, importSection, functionSection, memorySection, exportSection, codeSection = 1, 2, 3, 5, 7, 10
		plainType, integerType                                                                 = 0, 1
	)
	module := buffer("\x00asm\x01\x00\x00\x00")
	addSection := func(id byte, count int, content buffer) {
		module.add(id)
		module.addSized(append(binary.AppendUvarint(nil, uint64(count)), content...))
	}
	addSection(typeSection, 2, buffer{typeFunction, 0, 0, typeFunction, 1, byte(i32), 1, byte(i32)})

	var imports, types, memory, exports, code buffer
	for index, functionType := range [stepFunction]byte{faultFunction: integerType, yieldFunction: plainType} {
		imports.addSized([]byte(hostModuleName))
		imports.addSized([]byte(functionNames[index]))
		imports.add(0, functionType)
	}
	for position, body := range bodies {
		index := stepFunction + position
		if index == stepFunction || index == cyclesFunction {
			types.add(integerType)
		} else {
			types.add(plainType)
		}
		if index < len(functionNames) {
			exports.addSized([]byte(functionNames[index]))
			exports.add(0, byte(index))
		}
		code.addSized(body)
	}
	memory.addIndexed(0, memoryBytes/wasmPageBytes+1)

	addSection(importSection, stepFunction, imports)
	addSection(functionSection, len(bodies), types)
	addSection(memorySection, 1, memory)
	addSection(exportSection, len(functionNames)-stepFunction, exports)
	addSection(codeSection, len(bodies), code)
	return module
}
