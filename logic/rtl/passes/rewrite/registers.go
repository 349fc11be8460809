package rewrite

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// maxInductionVisits bounds the number of gates that the rounds of [Registers] copy, besides the first two.
const maxInductionVisits = 1 << 20

// constantClass stands for the representative of the flip-flops that keep their initial values.
const constantClass = -1

// Registers returns design without the flip-flops of one bit that never change, or that always equal another one or
// its opposite.
//
// The proof is by induction. It assumes that all are constant, and splits them into classes until the members of each
// have the same next gate under that assumption. A design that needs too many rounds is returned as it is.
func Registers(design *rtl.Design) *rtl.Design {
	if design.HasArbitraryState {
		return design
	}
	network := gates.Lift(design)
	useCounts := network.CountUses()
	// representatives has the index of the first register of each register's class.
	representatives := make([]int, len(design.Registers))
	for index, register := range design.Registers {
		representatives[index] = index
		if register.Kind == rtl.FlipFlop && register.Width == 1 {
			representatives[index] = constantClass
		}
	}
	for range 2 + maxInductionVisits/len(network.Gates) {
		if !hasMergedRegister(representatives) {
			break
		}
		reduced := substituteRegisters(network, useCounts, representatives)
		refined := splitClasses(reduced, representatives)
		if slices.Equal(refined, representatives) {
			return emitMerged(reduced, representatives)
		}
		representatives = refined
	}
	return design
}

func hasMergedRegister(representatives []int) bool {
	for index, representative := range representatives {
		if representative != index {
			return true
		}
	}
	return false
}

// startsOpposite reports whether the register at index starts with another value than its representative.
func startsOpposite(design *rtl.Design, index, representative int) bool {
	if representative == constantClass {
		return design.Registers[index].Initial != 0
	}
	return design.Registers[index].Initial != design.Registers[representative].Initial
}

// substituteRegisters returns a copy of network that reads the representative of each register.
func substituteRegisters(network *gates.Network, useCounts []int32, representatives []int) *gates.Network {
	reduced := gates.NewNetwork(network.Source, len(network.Gates))
	mapping := make(gates.Mapping, len(network.Gates))
	for id, gate := range network.Gates {
		switch {
		case useCounts[id] == 0:
		case gate.Kind != gates.Register:
			mapping[id] = reduced.CopyGate(network, gates.ID(id), mapping)
		default:
			representative := representatives[gate.Index]
			if representative != constantClass {
				mapping[id] = reduced.AddRegister(representative)
			}
			mapping[id] = mapping[id].InvertIf(startsOpposite(network.Source, int(gate.Index), representative))
		}
	}
	reduced.CopySinks(network, mapping)
	return reduced
}

// splitClasses returns the representatives of classes whose members stay equal for one more edge.
func splitClasses(reduced *gates.Network, representatives []int) []int {
	type behavior struct {
		class  int
		domain gates.Domain
		// change is 1 if the next value differs from the initial one.
		change gates.Literal
	}
	classSizes := make([]int, len(representatives)+1)
	for _, class := range representatives {
		classSizes[class+1]++
	}
	refined := slices.Clone(representatives)
	firstIndices := map[behavior]int{}
	for index, class := range representatives {
		if class == index && classSizes[class+1] == 1 {
			continue
		}
		change := reduced.GetNext(index).InvertIf(reduced.Source.Registers[index].Initial != 0)
		key := behavior{class, reduced.GetDomain(index), change}
		if class == constantClass && (change == gates.False || key.domain.Enable == gates.False) {
			continue
		}
		if _, exists := firstIndices[key]; !exists {
			firstIndices[key] = index
		}
		refined[index] = firstIndices[key]
	}
	return refined
}

func emitMerged(reduced *gates.Network, representatives []int) *rtl.Design {
	emitter := gates.NewEmitter(reduced)
	for id, useCount := range reduced.CountUses() {
		if useCount > 0 {
			emitter.Emit(gates.ID(id))
		}
	}
	emitter.ConnectSinks()
	for index, representative := range representatives {
		if representative != index && representative != constantClass {
			emitter.MoveRegister(index, representative, 0, startsOpposite(reduced.Source, index, representative))
		}
	}
	return emitter.Finish()
}
