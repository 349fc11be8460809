package chip

import (
	"math/big"

	"gatecraft/logic/rtl"
	"gatecraft/world"
)

// OfMemory returns the definition of design, which is a RAM or a ROM.
func OfMemory(design *world.Design) *Def {
	shape := design.Memory
	b := rtl.NewBuilder(design.Name)
	memory := b.AddMemoryFromImage(design.Name, shape.DataBits, 1<<shape.AddressBits, shape.Contents)
	address := b.AddInput(design.Inputs[:shape.AddressBits]...)
	b.AddOutput(b.ReadMemory(memory, address), design.Outputs...)
	if design.Kind == world.RAM {
		pinNames := design.Inputs[shape.AddressBits:]
		data := b.AddInput(pinNames[:shape.DataBits]...)
		write := b.AddInput(pinNames[shape.DataBits])
		clock := b.AddInput(pinNames[shape.DataBits+1])
		// A write uses these pins as they were at the previous tick.
		b.WriteMemory(memory, rtl.WritePort{
			Trigger: rtl.Trigger{Node: clock.Bit()},
			Enable:  addDelay(b, "write", write).Bit(),
			Address: addDelay(b, "address", address),
			Data:    addDelay(b, "data", data),
			Mask:    new(big.Int).SetUint64(rtl.LowMask(shape.DataBits)),
		})
	}
	macro := NewMacro(b.Finish())
	macro.Memory = shape
	macro.gateCount = 1
	return OfMacro(macro)
}

// addDelay returns the value that word had before the present step, as flip-flops see it. Outputs see word itself.
func addDelay(b *rtl.Builder, name string, word rtl.Word) rtl.Word {
	register := b.AddRegister(name, rtl.Delay, word.Width(), new(big.Int))
	b.ConnectRegister(register, word, rtl.One)
	return register.Value
}
