package yosys

import "strconv"

// maxPathBytes bounds the hierarchical name of an instance, of which the end is kept.
const maxPathBytes = 200

// moduleIndex has what all instances of a module share. Its nets are those of the module.
type moduleIndex struct {
	*module
	// portIndices finds a port by its name, and by its position as Yosys writes it: $1, $2 and so on.
	portIndices map[string]int
	// wires has for each net a wire that contains it, if possible one that the user named.
	wires map[net]*member[wire]
	// initialOnes has the nets whose init attribute is 1.
	initialOnes               map[net]bool
	wiredAndNets, wiredOrNets map[net]bool
}

func indexModule(definition *module) *moduleIndex {
	index := &moduleIndex{
		module: definition, portIndices: map[string]int{}, wires: map[net]*member[wire]{},
		initialOnes: map[net]bool{}, wiredAndNets: map[net]bool{}, wiredOrNets: map[net]bool{},
	}
	for portIndex, modulePort := range definition.Ports {
		index.portIndices["$"+strconv.Itoa(portIndex+1)] = portIndex
		index.portIndices[modulePort.name] = portIndex
	}
	for wireIndex := range definition.Wires {
		index.addWire(&definition.Wires[wireIndex])
	}
	return index
}

func (m *moduleIndex) addWire(added *member[wire]) {
	isWiredAnd := added.value.Attributes.WiredAnd.isTrue()
	isWiredOr := added.value.Attributes.WiredOr.isTrue()
	for offset, bit := range added.value.Bits {
		if bit.isConstant() {
			continue
		}
		if known := m.wires[bit]; known == nil || isGeneratedName(known.name) {
			m.wires[bit] = added
		}
		if added.value.Attributes.Initial.hasBit(offset) {
			m.initialOnes[bit] = true
		}
		if isWiredAnd {
			m.wiredAndNets[bit] = true
		}
		if isWiredOr {
			m.wiredOrNets[bit] = true
		}
	}
}

// scope is an instance of a module.
type scope struct {
	*moduleIndex
	// path is empty for the top module. Otherwise it has the names of the instances, each followed by a dot.
	path string
	// nets maps the nets of the module to those of the netlist.
	nets map[net]net
}

func (s *scope) qualifyName(name string) string {
	qualified := s.path + name[max(len(name)-maxPathBytes, 0):]
	return qualified[max(len(qualified)-maxPathBytes, 0):]
}

// mapSignal returns the nets of flat that local, a signal of the module, stands for. It adds those that are new.
func (s *scope) mapSignal(flat *netlist, local signal) signal {
	mapped := make(signal, len(local))
	for index, bit := range local {
		mapped[index] = s.mapNet(flat, bit)
	}
	return mapped
}

func (s *scope) mapNet(flat *netlist, local net) net {
	if local.isConstant() {
		return local
	}
	mapped, exists := s.nets[local]
	if !exists {
		mapped = flat.addNet()
		s.nets[local] = mapped
	}
	return mapped
}
