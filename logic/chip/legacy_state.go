package chip

import (
	"gatecraft/logic/rtl"
	"gatecraft/world/memimage"
)

// States of formFlipFlops and formFull were written when macros were gates. In those forms the parts of a macro
// instance are replaced by these:
//
//   - A netlist has its gates and flip-flops.
//   - A RAM has, for each word, a decoder gate and then a flip-flop and a multiplexer for each bit. A tree of
//     multiplexers for each output pin follows.
//   - A ROM has two constants and those trees, in which equal multiplexers are merged.

// maxLegacyMemoryBits was the limit on a RAM or a ROM.
const maxLegacyMemoryBits = 1 << 16

// maxLegacyUpdates bounds the work of deriving the gates of a state of formFlipFlops, in updates of a part.
const maxLegacyUpdates = 1 << 26

// countLegacyBits returns the number of bits in a state of formFull if isFull, and otherwise of formFlipFlops.
func countLegacyBits(parts []Part, isFull bool) (bitCount int) {
	for i := range parts {
		switch op := parts[i].Op; {
		case op.IsFlipFlop() && isFull:
			bitCount += 2
		case op == Input, op.IsFlipFlop(), op.isGate() && isFull:
			bitCount++
		}
	}
	return bitCount
}

// countLegacyBits returns the number of bits that the macro had in a state, or false if it could not be in one.
func (m *Macro) countLegacyBits(isFull bool) (bitCount int, existed bool) {
	if m.Netlist != nil {
		return countLegacyBits(m.Netlist.Parts[m.Netlist.Inputs:], isFull), len(m.Netlist.Macros) == 0
	}
	if m.Memory == nil || m.Memory.DataBits<<m.Memory.AddressBits > maxLegacyMemoryBits {
		return 0, false
	}
	cellCount := 0
	if m.isWritable[0] {
		cellCount = m.Memory.DataBits << m.Memory.AddressBits
	}
	if isFull {
		return cellCount + m.CountMemoryGates(), true
	}
	return cellCount, true
}

// CountMemoryGates returns the number of gates and flip-flops that a RAM or a ROM takes if it is built in that way.
// For a ROM past maxLegacyMemoryBits it merges no multiplexers.
func (m *Macro) CountMemoryGates() int {
	dataBits := m.Memory.DataBits
	wordCount := 1 << m.Memory.AddressBits
	if m.isWritable[0] {
		return wordCount*(1+2*dataBits) + dataBits*(wordCount-1)
	}
	if dataBits*wordCount > maxLegacyMemoryBits {
		return 2 + dataBits*(wordCount-1)
	}
	// The constants have the numbers 0 and 1, and the multiplexers those that follow.
	multiplexers := map[[3]int]int{}
	for bit := range dataBits {
		level := make([]int, wordCount)
		for address := range level {
			level[address] = int(m.Memory.Contents.ReadWord(address, dataBits) >> bit & 1)
		}
		for addressBit := range m.Memory.AddressBits {
			for i := range len(level) / 2 {
				inputs := [3]int{addressBit, level[2*i], level[2*i+1]}
				level[i] = inputs[1]
				if inputs[1] == inputs[2] {
					continue
				}
				if multiplexers[inputs] == 0 {
					multiplexers[inputs] = 2 + len(multiplexers)
				}
				level[i] = multiplexers[inputs]
			}
			level = level[:len(level)/2]
		}
	}
	return 2 + len(multiplexers)
}

// isLegacyState reports whether state, which is not empty, has a legacy form and the length that it had for d.
func (d *Def) isLegacyState(state string) bool {
	isFull := state[0] == formFull
	// Only a chip without loops of gates had formFlipFlops.
	if !isFull && (state[0] != formFlipFlops || len(d.Macros) == 0) {
		return false
	}
	bitCount := countLegacyBits(d.Parts, isFull)
	macroBitCounts := map[*Macro]int{}
	for _, instance := range d.Macros {
		if _, isKnown := macroBitCounts[instance.Macro]; !isKnown {
			count, existed := instance.Macro.countLegacyBits(isFull)
			if !existed {
				return false
			}
			macroBitCounts[instance.Macro] = count
		}
		bitCount += macroBitCounts[instance.Macro]
	}
	return len(state) == countStateBytes(bitCount)
}

// legacyReader reads a state of a legacy form.
type legacyReader struct {
	bitReader
	isFull bool
}

// decodeLegacyState returns the levels of a state that [Def.isLegacyState] has accepted.
func (d *Def) decodeLegacyState(state string) Levels {
	l := d.newLevels()
	r := legacyReader{bitReader{state: state}, state[0] == formFull}
	r.readParts(d, 0, l)
	if !r.isFull {
		// A loop can pass through a macro on whose gates it is none, and repeated updates converge on its levels.
		for range 1 + maxLegacyUpdates/d.Weight() {
			hasChanged := false
			for _, net := range d.analyze().topology.order {
				hasChanged = d.updateLevel(l, net) || hasChanged
			}
			if !hasChanged {
				break
			}
		}
		d.completeLevels(l)
		return l
	}
	// Only buffers read the outputs of a macro, so no join depends on those.
	d.FollowJoins(l.On)
	for index, instance := range d.Macros {
		l.Macros[index].Inputs = gatherLevels(l.On, d.Parts[instance.Net].In)
		d.updateLevel(l, instance.Net)
	}
	return l
}

// readParts reads the levels of the parts of d from firstNet on into l.
func (r *legacyReader) readParts(d *Def, firstNet int, l Levels) {
	for net := firstNet; net < len(d.Parts); net++ {
		switch part := &d.Parts[net]; {
		case part.Op == MacroInstance:
			l.Macros[part.MacroIndex] = r.readMacro(d.Macros[part.MacroIndex].Macro)
		case part.Op.IsFlipFlop():
			l.On[net] = r.readBit()
			l.Armed[net] = r.isFull && r.readBit()
		case part.Op == Input, part.Op.isGate() && r.isFull:
			l.On[net] = r.readBit()
		}
	}
}

// readMacro returns the state of an instance of macro, without its inputs.
func (r *legacyReader) readMacro(macro *Macro) rtl.Snapshot {
	snapshot := macro.Design.MakeInitialSnapshot()
	if netlist := macro.Netlist; netlist != nil {
		l := netlist.newLevels()
		r.readParts(netlist, netlist.Inputs, l)
		for index, net := range netlist.listRegisterNets() {
			snapshot.Registers[index] = convertToBit(l.On[net])
		}
		return snapshot
	}
	bitCount, _ := macro.countLegacyBits(r.isFull)
	endPosition := r.position + bitCount
	if macro.isWritable[0] {
		snapshot.Memories[0] = r.readCells(1<<macro.Memory.AddressBits, macro.Memory.DataBits)
	}
	r.position = endPosition
	return snapshot
}

// readCells returns the contents of a RAM of wordCount words of dataBits bits.
func (r *legacyReader) readCells(wordCount, dataBits int) memimage.Image {
	words := make([]uint64, wordCount)
	for address := range words {
		r.skipFullBits(1) // The decoder.
		for bit := range dataBits {
			words[address] |= convertToBit(r.readBit()) << bit
			r.skipFullBits(2) // Whether the flip-flop is armed, and its multiplexer.
		}
	}
	return memimage.FromWords(words, dataBits)
}

// skipFullBits skips bitCount bits that only formFull has.
func (r *legacyReader) skipFullBits(bitCount int) {
	if r.isFull {
		r.position += bitCount
	}
}
