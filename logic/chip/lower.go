package chip

import (
	"math/big"

	"gatecraft/logic/rtl"
)

// lowering translates the parts of a definition to nodes of one bit.
type lowering struct {
	*rtl.Builder
	def *Def
	// nodes has the node of each net that has been lowered.
	nodes []rtl.NodeID
	// registers lists the registers that stand for nets, in the order in which they were added.
	registers []netRegister
	// instances is indexed as [Def.Macros].
	instances []rtl.Instance
}

type netRegister struct {
	net      Net
	register rtl.WordRegister
}

func newLowering(def *Def) *lowering {
	return &lowering{
		Builder:   rtl.NewBuilder(def.Name),
		def:       def,
		nodes:     make([]rtl.NodeID, len(def.Parts)),
		instances: make([]rtl.Instance, len(def.Macros)),
	}
}

// addRegister makes net the value of a new register of one bit.
func (l *lowering) addRegister(net Net, kind rtl.RegisterKind, isOn bool) {
	initial := new(big.Int)
	if isOn {
		initial.SetInt64(1)
	}
	register := l.AddRegister(l.def.Parts[net].Name, kind, 1, initial)
	l.registers = append(l.registers, netRegister{net, register})
	l.nodes[net] = register.Value.Bit()
}

// connectFlipFlop connects the register of a flip-flop. nodes has the levels that it sees.
func (l *lowering) connectFlipFlop(flipFlop netRegister, nodes []rtl.NodeID) {
	part := &l.def.Parts[flipFlop.net]
	clock := nodes[part.In[1]]
	if part.Op == FallingFlipFlop {
		clock = l.Invert(clock)
	}
	l.ConnectRegister(flipFlop.register, rtl.NewBit(nodes[part.In[0]]), rtl.One, rtl.Trigger{Node: clock})
}

// lowerMacroOutputs returns the node of each output pin of the macro instance at net.
func (l *lowering) lowerMacroOutputs(net Net) []rtl.NodeID {
	part := &l.def.Parts[net]
	inputs := make([]rtl.NodeID, len(part.In))
	for pin, source := range part.In {
		if l.def.Macros[part.MacroIndex].Macro.outputDependencies.Has(pin) {
			inputs[pin] = l.nodes[source]
		}
	}
	return l.ReadInstance(l.instances[part.MacroIndex], inputs)
}

// gatherNodes returns the element of nodes for each of nets.
func gatherNodes(nodes []rtl.NodeID, nets []Net) []rtl.NodeID {
	gathered := make([]rtl.NodeID, len(nets))
	for i, net := range nets {
		gathered[i] = nodes[net]
	}
	return gathered
}

// lowerGate returns the output of part, which is a gate or an instant part. nodes has the levels that it reads.
func (l *lowering) lowerGate(part *Part, nodes []rtl.NodeID) rtl.NodeID {
	inputs := gatherNodes(nodes, part.In)
	var output rtl.NodeID
	switch part.Op {
	case And, Nand, High:
		output = l.combineBits(rtl.And, inputs)
	case Or, Nor, Join:
		output = l.combineBits(rtl.Or, inputs)
	case Xor, Xnor:
		output = l.combineBits(rtl.Xor, inputs)
	default:
		output = l.lowerCover(part.Rows, inputs)
	}
	if part.Op.Inverts() {
		return l.Invert(output)
	}
	return output
}

func (l *lowering) lowerCover(rows []string, inputs []rtl.NodeID) rtl.NodeID {
	products := make([]rtl.NodeID, len(rows))
	var literals []rtl.NodeID
	for rowIndex, row := range rows {
		literals = literals[:0]
		for column, input := range inputs {
			switch row[column] {
			case '1':
				literals = append(literals, input)
			case '0':
				literals = append(literals, l.Invert(input))
			}
		}
		products[rowIndex] = l.combineBits(rtl.And, literals)
	}
	return l.combineBits(rtl.Or, products)
}

// combineBits returns a balanced tree of op, which is And, Or or Xor, over any number of bits.
func (l *lowering) combineBits(op rtl.Op, bits []rtl.NodeID) rtl.NodeID {
	switch {
	case len(bits) > 1:
		return l.Apply(op, l.combineBits(op, bits[:len(bits)/2]), l.combineBits(op, bits[len(bits)/2:]))
	case len(bits) == 1:
		return bits[0]
	case op == rtl.And:
		return rtl.One
	}
	return rtl.Zero
}

func (l *lowering) addOutputPins() {
	for _, output := range l.def.Outputs {
		l.AddOutput(rtl.NewBit(l.nodes[output.Net]), output.Name)
	}
}
