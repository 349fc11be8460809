package wasm

import (
	"math/bits"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/world/memimage"
)

var (
	loadOpcodes  = [...]byte{1: opI32Load8, 2: opI32Load16, 4: opI32Load, 8: opI64Load}
	storeOpcodes = [...]byte{1: opI32Store8, 2: opI32Store16, 4: opI32Store, 8: opI64Store}
)

func (m memoryLayout) getWordType() valueType {
	if m.wordBytes == 8 {
		return i64
	}
	return i32
}

// pushAddress pushes a base, and returns an offset, whose sum is the word of m at address.
func (t *translator) pushAddress(m memoryLayout, address schedule.Variable, isWrite bool) (offset int) {
	wordShift := bits.TrailingZeros(uint(m.wordBytes))
	if !m.isPaged && t.isConstant(address) {
		t.add(opLocalGet, baseLocal)
		return m.offset + int(t.getMask(address))<<wordShift
	}
	if !m.isPaged {
		t.push(address, i32)
		t.addOperation(opI32ShiftLeft, wordShift)
		return m.offset
	}
	pageWords := memimage.PageBytes >> wordShift
	pushEntryOffset := func() {
		t.push(address, i32)
		t.addOperation(opI32ShiftRight, bits.TrailingZeros(uint(pageWords)))
		t.addOperation(opI32Multiply, pageEntryBytes)
	}
	pushEntryOffset()
	t.addAccess(opI32Load, m.getTableOffset(isWrite))
	t.add(opLocalTee, addressLocal, opI32IsZero, opIf, typeNone)
	pushEntryOffset()
	t.addOperation(opI32Add, m.getTableOffset(isWrite))
	t.add(opCall, faultFunction, opLocalSet, addressLocal)
	t.endBranch()

	t.push(address, i32)
	t.addOperation(opI32And, pageWords-1)
	t.addOperation(opI32ShiftLeft, wordShift)
	t.add(opLocalGet, addressLocal, opI32Add)
	return 0
}

func (t *translator) pushRead(s *schedule.Statement) valueType {
	m := t.layout.memories[s.Index]
	wordType := m.getWordType()
	offset := t.pushAddress(m, s.A, false)
	t.addAccess(loadOpcodes[m.wordBytes], offset)
	// The words of a snapshot may have any bits.
	mask := rtl.LowMask(t.program.Design.Memories[s.Index].Width)
	if m.isWritable && t.demands[s.Result]&rtl.LowMask(8*m.wordBytes)&^mask != 0 {
		t.addConstant(wordType, mask)
		t.add(wordType.getArithmeticOpcode(opI32And))
	}
	return wordType
}

func (t *translator) translateWrite(s *schedule.Statement) {
	port := &t.program.Design.MemoryWrites[s.Index]
	m := t.layout.memories[port.Memory]
	wordType := m.getWordType()
	offset := t.pushAddress(m, s.A, true)
	t.add(opLocalTee, addressLocal)
	t.push(s.B, wordType)
	if wordMask := rtl.LowMask(t.program.Design.Memories[port.Memory].Width); port.Mask != wordMask {
		t.addConstant(wordType, port.Mask)
		t.add(wordType.getArithmeticOpcode(opI32And), opLocalGet, addressLocal)
		t.addAccess(loadOpcodes[m.wordBytes], offset)
		t.addConstant(wordType, wordMask&^port.Mask)
		t.add(wordType.getArithmeticOpcode(opI32And), wordType.getArithmeticOpcode(opI32Or))
	}
	t.addAccess(storeOpcodes[m.wordBytes], offset)
}
