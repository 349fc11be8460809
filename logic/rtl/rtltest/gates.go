package rtltest

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"gatecraft/logic/rtl"
)

// Bus is a number made of single bits, lowest first.
type Bus = []rtl.NodeID

// GateBuilder makes a design out of And, Or and inverters alone, as a netlist describes it.
type GateBuilder struct {
	*rtl.Builder
	// Clock is the first input pin.
	Clock rtl.NodeID
	// registers has the register of each bit that [GateBuilder.AddFlipFlops] has returned.
	registers map[rtl.NodeID]rtl.WordRegister
}

// NewGateBuilder returns the builder of a design that has nothing but a clock pin.
func NewGateBuilder() *GateBuilder {
	b := &GateBuilder{Builder: rtl.NewBuilder("gates"), registers: map[rtl.NodeID]rtl.WordRegister{}}
	b.Clock = b.AddInput("clock").Bit()
	return b
}

// AddInputs adds count input pins.
func (b *GateBuilder) AddInputs(count int) (bus Bus) {
	for range count {
		bus = append(bus, b.AddInput("").Bit())
	}
	return bus
}

// AddOutputs adds an output pin for each of bits.
func (b *GateBuilder) AddOutputs(bits ...rtl.NodeID) {
	for _, bit := range bits {
		b.AddOutput(rtl.NewBit(bit), "")
	}
}

// AddFlipFlops adds count flip-flops that start as the bits of initial.
func (b *GateBuilder) AddFlipFlops(count int, initial uint64) (bus Bus) {
	for index := range count {
		register := b.AddRegister("q", rtl.FlipFlop, 1, big.NewInt(int64(initial>>index&1)))
		b.registers[register.Value.Bit()] = register
		bus = append(bus, register.Value.Bit())
	}
	return bus
}

// ConnectFlipFlops makes each of flipFlops take its bit of next when clock rises.
func (b *GateBuilder) ConnectFlipFlops(flipFlops, next Bus, clock rtl.NodeID) {
	for index, bit := range flipFlops {
		b.ConnectRegister(b.registers[bit], rtl.NewBit(next[index]), rtl.One, rtl.Trigger{Node: clock})
	}
}

// AddNand adds a NAND gate.
func (b *GateBuilder) AddNand(x, y rtl.NodeID) rtl.NodeID { return b.Invert(b.Apply(rtl.And, x, y)) }

// AddXor adds an exclusive or of four NAND gates.
func (b *GateBuilder) AddXor(x, y rtl.NodeID) rtl.NodeID {
	both := b.AddNand(x, y)
	return b.AddNand(b.AddNand(x, both), b.AddNand(y, both))
}

// AddMuxes adds a multiplexer of NAND gates for each bit of ifTrue and ifFalse.
func (b *GateBuilder) AddMuxes(condition rtl.NodeID, ifTrue, ifFalse Bus) (bus Bus) {
	for index, bit := range ifTrue {
		bus = append(bus, b.AddNand(b.AddNand(condition, bit), b.AddNand(b.Invert(condition), ifFalse[index])))
	}
	return bus
}

// AddAdder adds a ripple carry adder.
func (b *GateBuilder) AddAdder(x, y Bus, carryIn rtl.NodeID) (sum Bus, carry rtl.NodeID) {
	carry = carryIn
	for index, bit := range x {
		partial := b.AddXor(bit, y[index])
		sum = append(sum, b.AddXor(partial, carry))
		carry = b.AddNand(b.AddNand(bit, y[index]), b.AddNand(partial, carry))
	}
	return sum, carry
}

type gateGenerator struct {
	*GateBuilder
	random *rand.Rand
	// buses have one width. bits are irregular signals.
	buses []Bus
	bits  []rtl.NodeID
}

// GenerateGateDesign returns the random design of seed, made of single gates and flip-flops. It has buses whose
// slices are mostly alike, irregular logic between them, and a state machine. It has [InputCount] input pins.
func GenerateGateDesign(seed uint64) *rtl.Design {
	g := &gateGenerator{GateBuilder: NewGateBuilder(), random: rand.New(rand.NewPCG(seed, 2))}
	width := []int{4, 8, 8, 16, 16, 33, 66}[g.random.IntN(7)]
	inputs := g.AddInputs(InputCount - 1)
	g.buses = []Bus{inputs[:width]}
	g.bits = slices.Clone(inputs[InputCount-6:])
	var registers []Bus
	for range 4 {
		registers = append(registers, g.AddFlipFlops(width, g.random.Uint64()*g.random.Uint64N(2)))
	}
	g.buses = append(g.buses, registers...)
	g.addStateMachine()
	for range 12 {
		g.buses = append(g.buses, g.addBusOperation())
		g.addGate(&g.bits)
		g.bits = append(g.bits, g.pickBus()[g.random.IntN(width)])
	}
	clocks := []rtl.NodeID{g.Clock, g.Clock, g.Invert(g.Clock), registers[0][0]}
	for _, register := range registers {
		next := g.pickBus()
		if g.random.IntN(2) == 0 {
			next = g.AddMuxes(g.pickBit(), next, register)
		}
		g.ConnectFlipFlops(register, next, clocks[g.random.IntN(1+int(seed%4))])
	}
	g.AddOutputs(slices.Concat(g.buses[len(g.buses)-1], g.pickBus(), g.bits[len(g.bits)-8:])...)
	return g.Finish()
}

func (g *gateGenerator) pickBit() rtl.NodeID { return g.bits[g.random.IntN(len(g.bits))] }

// pickBus returns a bus, now and then with one bit inverted or replaced.
func (g *gateGenerator) pickBus() Bus {
	bus := slices.Clone(g.buses[g.random.IntN(len(g.buses))])
	index := g.random.IntN(len(bus))
	if choice := g.random.IntN(24); choice < 4 {
		bus[index] = []rtl.NodeID{g.Invert(bus[index]), g.pickBit(), rtl.Zero, rtl.One}[choice]
	}
	return bus
}

// addGate appends a random gate over signals to them.
func (g *gateGenerator) addGate(signals *[]rtl.NodeID) {
	x := (*signals)[g.random.IntN(len(*signals))]
	y := (*signals)[g.random.IntN(len(*signals))]
	gates := []rtl.NodeID{g.AddNand(x, y), g.AddXor(x, y), g.Apply(rtl.Or, x, g.Invert(y))}
	*signals = append(*signals, gates[g.random.IntN(len(gates))])
}

func (g *gateGenerator) addStateMachine() {
	state := g.AddFlipFlops(6, g.random.Uint64())
	signals := slices.Concat(g.bits, state)
	for range g.random.IntN(150) {
		g.addGate(&signals)
	}
	next := slices.Clone(signals[len(signals)-len(state):])
	// These two are equal or opposite for some initial values.
	next[1] = []rtl.NodeID{next[0], g.Invert(next[0])}[g.random.IntN(2)]
	g.ConnectFlipFlops(state, next, g.Clock)
	g.bits = append(g.bits, state...)
	g.AddOutputs(signals[len(signals)*3/4:]...)
}

func (g *gateGenerator) addBusOperation() Bus {
	x := g.pickBus()
	y := g.pickBus()
	switch choice := g.random.IntN(11); choice {
	case 0, 1:
		sum, carry := g.AddAdder(x, y, []rtl.NodeID{rtl.Zero, g.pickBit()}[choice])
		g.bits = append(g.bits, carry)
		return sum
	case 2:
		sum, _ := g.AddAdder(x, make(Bus, len(x)), rtl.One)
		return sum
	case 3:
		return slices.Concat(x[1:], Bus{g.pickBit()})
	case 4:
		op := rtl.And + rtl.Op(g.random.IntN(3))
		reduced := y[0]
		for _, bit := range x {
			reduced = g.Apply(op, reduced, bit)
		}
		g.bits = append(g.bits, reduced)
		return x
	case 5, 6, 7, 8:
		z := g.pickBus()
		for index, bit := range y {
			chosen := g.AddMuxes(z[index], x[index:index+1], y[index:])[0]
			x[index] = []rtl.NodeID{g.AddNand(x[index], bit), g.AddXor(x[index], bit), g.AddNand(z[0], bit), chosen}[choice-5]
		}
		return x
	default:
		return g.AddMuxes(g.pickBit(), x, y)
	}
}
