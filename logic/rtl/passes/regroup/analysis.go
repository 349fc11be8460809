package regroup

import (
	"math/bits"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// shapeDepth is the number of depths at which the logic behind two gates is compared.
const shapeDepth = 8

// analysis is what every plan for a network needs to know of it.
type analysis struct {
	*gates.Network
	useCounts []int32
	gates.ReaderIndex
	isPackable []bool
	// shapes[depth][id] is a hash of the kinds of the gates up to depth steps behind id, whatever their polarities.
	shapes [shapeDepth][]uint32
}

func newAnalysis(network *gates.Network) *analysis {
	a := &analysis{Network: network, useCounts: network.CountUses(), isPackable: make([]bool, len(network.Gates))}
	isClockLogic := network.FindClockLogic()
	for id, gate := range network.Gates {
		// A feedback register settles gate by gate, and clock logic is evaluated more often than the rest.
		isRegister := gate.Kind == gates.Register && network.Source.Registers[gate.Index].Kind != rtl.Feedback
		a.isPackable[id] = a.useCounts[id] > 0 && !isClockLogic[id] && (isRegister || gate.Kind.IsLogic())
	}
	a.ReaderIndex = gates.NewReaderIndex(network, a.useCounts)
	a.computeShapes()
	return a
}

func mixHash(hash, value uint32) uint32 {
	return bits.RotateLeft32((hash*0x9e3779b1+value+1)*0x85ebca6b, 15) * 0xc2b2ae35
}

func (a *analysis) computeShapes() {
	var buffer [1]gates.Literal
	for depth := range a.shapes {
		a.shapes[depth] = make([]uint32, len(a.Gates))
		for id, gate := range a.Gates {
			// A sum does not depend on the order of the operands.
			sum := uint32(0)
			if depth > 0 && a.isPackable[id] {
				for _, source := range a.GetSources(gates.ID(id), &buffer) {
					sum += a.shapes[depth-1][source.ID()]
				}
			}
			a.shapes[depth][id] = mixHash(sum, uint32(gate.Kind))
		}
	}
}

// getDomain returns the domain of the gate id if it is a register, and otherwise the zero value.
func (a *analysis) getDomain(id gates.ID) (domain gates.Domain) {
	if gate := &a.Gates[id]; gate.Kind == gates.Register {
		return a.GetDomain(int(gate.Index))
	}
	return domain
}

// areCompatible reports whether the gates first and second can be in one pack.
func (a *analysis) areCompatible(first, second gates.ID) bool {
	return a.Gates[first].Kind == a.Gates[second].Kind && a.getDomain(first) == a.getDomain(second)
}
