package schedule

import (
	"slices"

	"gatecraft/logic/rtl"
)

// Layout assigns the slots: the inputs, the outputs, two flags, the registers, and last what settling adds.
type Layout struct {
	// InputWords and OutputWords count the 64-bit words that hold the pins.
	InputWords, OutputWords int
	RegisterCount           int
	SlotCount               int
	// InitialSlots has the value of each slot before the design first settles.
	InitialSlots []uint64
}

// GetInputs returns the part of slots that holds the inputs.
func (l *Layout) GetInputs(slots []uint64) []uint64 { return slots[:l.InputWords] }

// GetOutputs returns the part of slots that holds the outputs.
func (l *Layout) GetOutputs(slots []uint64) []uint64 { return slots[l.InputWords:][:l.OutputWords] }

// RepeatSlot returns the slot that asks for another round of settling.
func (l *Layout) RepeatSlot() Variable { return Variable(l.InputWords + l.OutputWords) }

// StopSlot returns the slot that ends a run of cycles. See [Shape.Watched].
func (l *Layout) StopSlot() Variable { return l.RepeatSlot() + 1 }

func (l *Layout) getRegisterSlot(registerIndex int) Variable {
	return l.StopSlot() + 1 + Variable(registerIndex)
}

// SaveSlots returns the inputs and the registers in slots.
func (l *Layout) SaveSlots(slots []uint64) rtl.Snapshot {
	return rtl.Snapshot{
		Inputs:    slices.Clone(l.GetInputs(slots)),
		Registers: slices.Clone(slots[l.getRegisterSlot(0):][:l.RegisterCount]),
	}
}

// LoadSlots is the inverse of [Layout.SaveSlots]. Registers that snapshot lacks take their initial values.
// Run [Program.Adopt] afterwards.
func (p *Program) LoadSlots(slots []uint64, snapshot rtl.Snapshot) {
	copy(slots, p.InitialSlots)
	copy(p.GetInputs(slots), snapshot.Inputs)
	for index, value := range snapshot.Registers {
		slot := p.getRegisterSlot(index)
		slots[slot] = value & p.Variables[slot].Mask
	}
}

func (p *Program) addSlot(mask, initial uint64) Variable {
	p.InitialSlots = append(p.InitialSlots, initial)
	p.SlotCount++
	return p.addVariable(mask)
}

func (p *Program) addVariable(mask uint64) Variable {
	p.Variables = append(p.Variables, VariableInfo{Mask: mask})
	return Variable(len(p.Variables) - 1)
}

// addDesignSlots adds the slots up to and including those of the registers.
func (p *Program) addDesignSlots() {
	p.InputWords = (len(p.Design.Pins.Inputs) + 63) / 64
	p.OutputWords = len(p.Design.Outputs)
	p.RegisterCount = len(p.Design.Registers)
	for range p.StopSlot() + 1 {
		p.addSlot(rtl.LowMask(64), 0)
	}
	for _, register := range p.Design.Registers {
		p.addSlot(rtl.LowMask(register.Width), register.Initial)
	}
}
