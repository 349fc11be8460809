package chip_test

import (
	"fmt"
	"slices"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// placedCopy is a single copy of a chip of at most 63 inputs and outputs.
type placedCopy struct {
	*chip.Copies
	// work is the total of all ticks.
	work int64
}

func placeCopy(t *testing.T, def *chip.Def) *placedCopy {
	t.Helper()
	return &placedCopy{Copies: compileChip(t, def, chip.Options{}).Place(make([]world.ChipState, 1))}
}

// tick returns the outputs, and after them the oscillation bit.
func (c *placedCopy) tick(pins uint64) uint64 {
	c.Inputs()[0] = pins
	work, _ := c.Tick([]int32{0})
	c.work += work
	return c.Outputs()[0]
}

func appendGate(def *chip.Def, op chip.Op, inputs ...chip.Net) chip.Net {
	return appendPart(def, chip.Part{Op: op, In: inputs})
}

// appendLatch adds a latch of gates that follows data while enable is on, and returns its output.
func appendLatch(def *chip.Def, data, enable chip.Net) chip.Net {
	set := appendGate(def, chip.And, data, enable)
	keep := appendGate(def, chip.Or, data, appendGate(def, chip.Nand, enable))
	held := appendGate(def, chip.And, keep, chip.Net(len(def.Parts)+1))
	return appendGate(def, chip.Or, set, held)
}

func TestDeepChainSettlesInLinearTime(t *testing.T) {
	const length = 100_001
	for _, kind := range []string{"netlist", "blocks", "nested chips"} {
		for _, hasLatch := range []bool{false, true} {
			t.Run(fmt.Sprint(kind, ", latch ", hasLatch), func(t *testing.T) {
				def, pins := newDefinition(2)
				def.Packed = kind != "netlist"
				net := pins[0]
				if kind == "nested chips" {
					def.Scopes = []chip.Scope{{Gates: length}}
				}
				for range length {
					net = appendGate(def, chip.Nand, net)
					if def.Scopes != nil {
						def.Parts[net].Scope = int32(len(def.Scopes))
						def.Scopes = append(def.Scopes, chip.Scope{Depth: 1, Gates: 1})
						net = appendGate(def, chip.And, net)
					}
				}
				if hasLatch {
					net = appendLatch(def, net, pins[1])
				}
				def.Outputs = []chip.Output{{Net: net}}

				c := placeCopy(t, def)
				for _, data := range []uint64{0, 1, 0} {
					if actual := c.tick(0b10 | data); actual != 1-data {
						t.Errorf("the input %d gave %b, expected %d", data, actual, 1-data)
					}
				}
				if maxWork := int64(200 * length); c.work > maxWork {
					t.Errorf("three ticks took %d gate evaluations, expected at most %d", c.work, maxWork)
				}
			})
		}
	}
}

// Every gate starts off and reads two nets, so the first tick sends a wave of changes through all that follow it.
func TestDeepLogicBeforeLatchSettles(t *testing.T) {
	def, pins := newDefinition(2)
	def.Packed = true
	net := pins[0]
	for range 4000 {
		net = appendGate(def, chip.Nand, net, pins[1])
	}
	def.Outputs = []chip.Output{{Net: appendLatch(def, net, pins[1])}}
	if actual := placeCopy(t, def).tick(0b11); actual != 1 {
		t.Errorf("the outputs are %b, expected 1", actual)
	}
}

// appendCountingRing adds a ring that runs while enable is on, until a ripple counter of bitCount bits has
// counted its turns. It returns the ring's gate and the counter's last bit.
func appendCountingRing(def *chip.Def, enable chip.Net, bitCount int) (ring, isDone chip.Net) {
	ring = chip.Net(len(def.Parts))
	isDone = ring + chip.Net(2*bitCount-1)
	appendPart(def, chip.Part{Op: chip.Cover, In: []chip.Net{enable, isDone, ring}, Rows: []string{"100"}})
	clock := ring
	for range bitCount {
		inverse := chip.Net(len(def.Parts) + 1)
		clock = appendGate(def, chip.FallingFlipFlop, inverse, clock)
		appendPart(def, chip.Part{Op: chip.Nand, In: []chip.Net{clock}, On: true})
	}
	return ring, isDone
}

func TestSettleLimitGrowsWithGateCount(t *testing.T) {
	const settled, oscillating = 0b01, 0b10
	for followerCount, expected := range map[int]uint64{0: oscillating, 500: settled} {
		def, pins := newDefinition(1)
		def.Packed = true
		ring, isDone := appendCountingRing(def, pins[0], 12)
		for range followerCount {
			appendGate(def, chip.And, ring)
		}
		def.Outputs = []chip.Output{{Net: isDone}}
		if actual := placeCopy(t, def).tick(1); actual != expected {
			t.Errorf("with %d more gates the outputs are %02b, expected %02b", followerCount, actual, expected)
		}
	}
}

// Each chip turns one change of its input into several for the chip inside it, so that settling would take years.
func TestExponentialChipCountsAsOscillating(t *testing.T) {
	def, pins := newDefinition(1)
	def.Packed = true
	net := pins[0]
	for depth := range 30 {
		firstPart := len(def.Parts)
		taps := []chip.Net{net}
		for range 4 {
			taps = append(taps, appendGate(def, chip.And, taps[len(taps)-1]))
		}
		net = appendGate(def, chip.Xor, taps...)
		if depth == 29 {
			net = appendGate(def, chip.FlipFlop, taps[0], net)
		}
		for i := firstPart; i < len(def.Parts); i++ {
			def.Parts[i].Scope = int32(depth)
		}
		def.Scopes = append(def.Scopes, chip.Scope{Depth: depth, Gates: 6})
	}
	def.Outputs = []chip.Output{{Net: 1}}
	if actual := placeCopy(t, def).tick(1); actual != 0b10 {
		t.Errorf("the outputs are %02b, expected only the oscillation bit", actual)
	}
}

func TestUnobservedRingOscillates(t *testing.T) {
	for _, isPacked := range []bool{false, true} {
		def, pins := newDefinition(1)
		def.Packed = isPacked
		appendGate(def, chip.Nand, pins[0], 1)
		def.Outputs = []chip.Output{{Net: appendGate(def, chip.Nand, pins[0])}}
		c := placeCopy(t, def)
		actual := []uint64{c.tick(0), c.tick(1), c.tick(0)}
		if expected := []uint64{0b01, 0b11, 0b01}; !slices.Equal(actual, expected) {
			t.Errorf("packed %v: the outputs are %02b, expected %02b", isPacked, actual, expected)
		}
	}
}

func TestNetlistLatchStartsInOneState(t *testing.T) {
	def, pins := newDefinition(2)
	def.Outputs = []chip.Output{
		{Net: appendGate(def, chip.Nor, pins[0], 3)},
		{Net: appendGate(def, chip.Nor, pins[1], 2)},
	}
	c := placeCopy(t, def)
	actual := []uint64{c.tick(0), c.tick(0b01), c.tick(0), c.tick(0b10), c.tick(0)}
	if expected := []uint64{0b01, 0b10, 0b10, 0b01, 0b01}; !slices.Equal(actual, expected) {
		t.Errorf("the outputs are %02b, expected %02b", actual, expected)
	}
}

func TestGatedClockTimesOnlyItsOwnLogic(t *testing.T) {
	def, pins := newDefinition(3)
	def.Packed = true
	net := pins[2]
	for range 1000 {
		net = appendGate(def, chip.Xor, net, pins[1])
	}
	enable := appendGate(def, chip.FlipFlop, net, pins[0])
	gatedClock := appendGate(def, chip.And, pins[0], enable)
	def.Outputs = []chip.Output{{Net: appendGate(def, chip.FlipFlop, pins[2], gatedClock)}}
	if _, timedPartCount, err := chip.Lower(def); err != nil || timedPartCount != 3 {
		t.Errorf("%d parts are timed, error %v; expected the gate and the two flip-flops", timedPartCount, err)
	}
}

func TestMemoryAccessTakesConstantWork(t *testing.T) {
	for _, isGated := range []bool{false, true} {
		var firstWriteWorks, works []int64
		for _, addressBits := range []int{8, 24} {
			design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: addressBits, DataBits: 8})
			if err != nil {
				t.Fatal(err)
			}
			// The pins are the low byte of the address, the data, write and the clock. The address repeats that byte.
			def, pins := newDefinition(18)
			def.Packed = true
			def.Scopes = []chip.Scope{{Gates: 2}, {Depth: 1, Gates: 1}}
			inputs := slices.Concat(slices.Repeat(pins[:8], addressBits/8), pins[8:])
			if isGated {
				inputs[len(inputs)-1] = appendGate(def, chip.And, pins[17])
			}
			ram := chip.OfMemory(design)
			firstOutput := def.AddMacro(ram.GetBareMacro(), inputs)
			def.Macros[0].Start = ram.Start().Macros[0]
			def.Parts[firstOutput-1].Scope = 1
			for net := firstOutput; net < firstOutput+8; net++ {
				def.Parts[net].Scope = 1
				def.Outputs = append(def.Outputs, chip.Output{Net: appendGate(def, chip.And, net)})
			}

			c := placeCopy(t, def)
			writeWords := func(mask uint64) {
				for address := range uint64(256) {
					c.tick(address | (address^mask)<<8 | 1<<16)
					c.tick(address | (address^mask)<<8 | 1<<16 | 1<<17)
				}
			}
			writeWords(0x0f)
			firstWriteWorks = append(firstWriteWorks, c.work)
			c.work = 0
			writeWords(0xff)
			for address := range uint64(256) {
				if actual := c.tick(address); actual != 255-address {
					t.Fatalf("%d address bits, gated %v: read %d at %d", addressBits, isGated, actual, address)
				}
			}
			works = append(works, c.work)
		}
		// The first write to a page also allocates it, and each of the 256 words of the large RAM is in another page.
		if maxWork := firstWriteWorks[0] + 256*memimage.PageBytes/2; firstWriteWorks[1] > maxWork {
			t.Errorf("gated %v: the first writes took %d gate evaluations, expected at most %d",
				isGated, firstWriteWorks[1], maxWork)
		}
		if works[1] > 3*works[0] {
			t.Errorf("gated %v: the large RAM took %d gate evaluations, and the small one %d", isGated, works[1], works[0])
		}
	}
}
