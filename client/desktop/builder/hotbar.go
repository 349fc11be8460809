// Package builder finds the block that a player points at, and the block that they would place there. It depends on
// neither the window nor the server.
package builder

import (
	"time"

	"gatecraft/world"
)

// Slots is the number of blocks in the hotbar. The last holds whatever was picked or taken from the palette.
const Slots = 10

var slotKinds = [Slots]world.Kind{
	world.Wire,
	world.Switch,
	world.Lamp,
	world.Not,
	world.And,
	world.Or,
	world.Xor,
	world.Nand,
	world.DFF,
	world.Clock,
}

// Hotbar is the blocks that a player can place, and which one is selected.
type Hotbar struct {
	slots    [Slots]world.Block
	selected int
	color    world.Color
	// rotationCount is 0 for facing forward, 1 to 3 for quarter turns to the right, 4 for up and 5 for down.
	rotationCount int
	mirrored      bool
}

// NewHotbar returns the default hotbar, with a plain wire selected. logicInterval is as for [NewBlock].
func NewHotbar(logicInterval time.Duration) (h Hotbar) {
	for i, kind := range slotKinds {
		h.slots[i] = NewBlock(kind, logicInterval)
	}
	return h
}

// NewBlock returns a block of any kind but a chip, with default settings: a clock has a period of one second, and a
// button stays on for half a second. logicInterval is 0 if logic is off.
func NewBlock(kind world.Kind, logicInterval time.Duration) world.Block {
	b := world.Block{Kind: kind}
	switch {
	case kind.Role().IsTimed():
		b.Every = ConvertToTicks(time.Second/2, logicInterval)
	case kind == world.Tap:
		b.Width = 1
	case kind.HasWidth():
		b.Width = 8
	case kind == world.RAM || kind == world.ROM:
		b.Design, _ = world.NewMemory(kind, world.Memory{AddressBits: 4, DataBits: 8}) // That shape is within the limits.
	}
	return b
}

// ConvertToTicks returns d as the nearest number of logic ticks, from 1 to [world.MaxEvery].
func ConvertToTicks(d, logicInterval time.Duration) uint32 {
	if logicInterval <= 0 {
		logicInterval = world.Tick
	}
	return uint32(min(max((d+logicInterval/2)/logicInterval, 1), world.MaxEvery))
}

// Slot returns the block in slot i, facing east.
func (h *Hotbar) Slot(i int) world.Block {
	b := h.slots[i]
	if b.Kind.Role().HasColor() {
		b.Color = h.color
	}
	return b
}

// Selected returns the index of the selected slot.
func (h *Hotbar) Selected() int { return h.selected }

// Color returns the color of new wires and buses.
func (h *Hotbar) Color() world.Color { return h.color }

// SelectSlot selects slot modulo [Slots], and resets the rotation and the mirroring.
func (h *Hotbar) SelectSlot(slot int) {
	h.selected = (slot%Slots + Slots) % Slots
	h.rotationCount = 0
	h.mirrored = false
}

// SelectBlock selects the slot that holds b without its label and state. If none does, it overwrites the last slot.
func (h *Hotbar) SelectBlock(b world.Block) {
	if b.Kind.Role().HasColor() {
		h.color = b.Color
	}
	b = world.Block{Kind: b.Kind, Width: b.Width, Bit: b.Bit, Design: b.Design, Every: b.Every}
	slot := 0
	for slot < Slots-1 && h.slots[slot] != b {
		slot++
	}
	h.slots[slot] = b
	h.SelectSlot(slot)
}

// AdvanceTap moves a selected tap on to the next bits of the bus. Call it after each placement.
func (h *Hotbar) AdvanceTap() {
	if b := &h.slots[h.selected]; b.Kind == world.Tap && int(b.Bit)+2*int(b.Width) <= world.BusBits {
		b.Bit += uint16(b.Width)
	}
}

// CycleColor selects the next color for wires and buses.
func (h *Hotbar) CycleColor() { h.color = (h.color + 1) % world.ColorCount }

// Rotate turns the selected part to its next direction. If horizontalOnly is set, it skips up and down.
func (h *Hotbar) Rotate(horizontalOnly bool) {
	h.rotationCount++
	if h.rotationCount >= len(world.Dirs) ||
		h.rotationCount >= 4 && (horizontalOnly || h.slots[h.selected].Kind.Role().Upright()) {
		h.rotationCount = 0
	}
}

// Mirror reverses the row of the selected chip.
func (h *Hotbar) Mirror() { h.mirrored = !h.mirrored }

// Block returns the selected block, oriented relative to the direction forward.
func (h *Hotbar) Block(forward world.Dir) world.Block {
	b := h.Slot(h.selected)
	b.Mirrored = h.mirrored && b.Design != nil
	switch {
	case !b.Kind.Role().HasFront():
	case h.rotationCount >= 4:
		b.Facing = [2]world.Dir{world.Up, world.Down}[h.rotationCount-4]
	default:
		b.Facing = forward
		for range h.rotationCount {
			b.Facing = b.Facing.Right()
		}
	}
	return b
}
