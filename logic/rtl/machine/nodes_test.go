package machine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/rtltest"
)

var (
	nodeWidths    = []int{1, 1, 2, 5, 8, 16, 20, 31, 32, 33, 40, 64}
	nodeConstants = []uint64{0, 1, 2, 7, 31, 32, 33, 63, 64, 0xff00, 1 << 31, 1<<32 - 1, 1 << 32, 1 << 63, 1<<64 - 1}
)

// nodeGenerator makes designs of arbitrary nodes, as a stored design may have. A [rtl.Builder] makes only some forms.
type nodeGenerator struct {
	design *rtl.Design
	random *rand.Rand
}

func (g nodeGenerator) addNode(node rtl.Node) rtl.NodeID {
	g.design.Nodes = append(g.design.Nodes, node)
	return rtl.NodeID(len(g.design.Nodes) - 1)
}

func (g nodeGenerator) addConstant(value uint64) rtl.NodeID {
	if value <= 1 {
		return rtl.NodeID(value)
	}
	return g.addNode(rtl.Node{Op: rtl.Constant, Value: value})
}

func (g nodeGenerator) pickWidth() int { return nodeWidths[g.random.IntN(len(nodeWidths))] }

// pickNode returns an earlier node that is not a constant. Half of the time it is a recent one.
func (g nodeGenerator) pickNode() rtl.NodeID {
	for {
		distance := g.random.IntN(len(g.design.Nodes))
		if g.random.IntN(2) == 0 {
			distance %= 6
		}
		if id := len(g.design.Nodes) - 1 - distance; g.design.Nodes[id].Op != rtl.Constant {
			return rtl.NodeID(id)
		}
	}
}

func (g nodeGenerator) pickMasked(width int) rtl.NodeID {
	return g.addNode(rtl.Node{Op: rtl.And, A: g.pickNode(), B: g.addConstant(rtl.LowMask(width))})
}

func (g nodeGenerator) pickOperand() rtl.NodeID {
	switch g.random.IntN(5) {
	case 0:
		return g.addConstant(nodeConstants[g.random.IntN(len(nodeConstants))])
	case 1:
		return g.pickMasked(g.pickWidth())
	}
	return g.pickNode()
}

func (g nodeGenerator) addOperation() {
	// The numbers beyond the last operation make multiplexers more frequent.
	op := min(rtl.Read+rtl.Op(g.random.IntN(int(rtl.OpCount))), rtl.Mux)
	if op == rtl.Read {
		g.addNode(rtl.Node{Op: op, A: g.pickMasked(g.design.Memories[0].AddressBits)})
		return
	}
	var operands [3]rtl.NodeID
	for index := range op.OperandCount() {
		operands[index] = g.pickOperand()
	}
	g.addNode(rtl.Node{Op: op, A: operands[0], B: operands[1], C: operands[2]})
}

// generateNodeDesign returns the design of seed. Its memory is paged for every other seed.
func generateNodeDesign(seed uint64) (*rtl.Design, error) {
	const registerCount, operationCount, outputCount = 8, 60, 4
	design := &rtl.Design{Nodes: []rtl.Node{{}, {Value: 1, Mask: 1}}}
	g := nodeGenerator{design, rand.New(rand.NewPCG(seed, 6))}
	design.Pins.Inputs = make([]string, 128)
	design.Pins.Outputs = make([]string, 64*outputCount)
	memory := rtl.Memory{Width: g.pickWidth(), AddressBits: 2 + 18*int(seed%2)}
	design.Memories = []rtl.Memory{memory}
	clock := rtl.Trigger{Node: g.addNode(rtl.Node{Op: rtl.And, A: g.addNode(rtl.Node{Op: rtl.Input}), B: rtl.One})}
	g.addNode(rtl.Node{Op: rtl.Input, Value: 1})
	for index := range uint64(registerCount) {
		g.addNode(rtl.Node{Op: rtl.State, Value: index})
	}
	for range operationCount {
		g.addOperation()
	}
	for range registerCount {
		width := g.pickWidth()
		design.Registers = append(design.Registers, rtl.Register{
			Kind: rtl.FlipFlop, Width: width, Initial: g.random.Uint64() & rtl.LowMask(width),
			Next: g.pickMasked(width), Enable: g.pickMasked(1), Triggers: []rtl.Trigger{clock},
		})
	}
	for _, mask := range []uint64{rtl.LowMask(64), g.random.Uint64() | 1} {
		design.MemoryWrites = append(design.MemoryWrites, rtl.MemoryWrite{
			Trigger: clock, Enable: g.pickMasked(1), Address: g.pickMasked(memory.AddressBits),
			Data: g.pickMasked(memory.Width), Mask: mask & rtl.LowMask(memory.Width),
		})
	}
	for range outputCount {
		design.Outputs = append(design.Outputs, g.pickMasked(g.pickWidth()))
	}
	return design, rtl.CompleteUntrusted(design)
}

func TestArbitraryNodesMatchModel(t *testing.T) {
	for seed := range *seedCount {
		design, err := generateNodeDesign(seed)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		program, err := machine.CompileEagerly(design)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		runner := program.NewMachine(1)
		model := rtltest.NewModel(design)
		random := rand.New(rand.NewPCG(seed, 7))
		for call := range 6 {
			cycles := drawDataCycles(random, design)
			runner.RunCycles(0, cycles)
			if expected := runModelCycles(model, cycles); !slices.Equal(cycles.Outputs, expected) {
				t.Fatalf("seed %d, call %d: outputs %x, expected %x", seed, call, cycles.Outputs, expected)
			}
		}
	}
}
