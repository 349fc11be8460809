package assets_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"gatecraft/assets"
	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func assertPassesTable(t *testing.T, plan circuit.Plan, rows []byte, pace table.Pace) {
	t.Helper()
	device := must(plan.Start())
	if result := must(must(table.Parse(plan.Name, rows, device.Pins(), pace)).Check(t.Context(), device)); !result.Passed {
		t.Errorf("%s fails its table: %+v", plan.Name, result)
	}
}

// assertOpenAndPackedPass checks a circuit as blocks, and again as one chip.
func assertOpenAndPackedPass(t *testing.T, parsed *blueprint.Blueprint, rows []byte) {
	t.Helper()
	plan := must(circuit.PlanOf(parsed, world.Pos{}))
	assertPassesTable(t, plan, rows, table.Settle)
	assertPassesTable(t, circuit.Harness(must(plan.Pack()), world.Pos{}), rows, table.Settle)
}

func TestExamplesPassTruthTables(t *testing.T) {
	for _, name := range assets.ExampleNames() {
		t.Run(name, func(t *testing.T) {
			parsed := must(blueprint.Parse(name, must(assets.Example(name))))
			if ticks, err := assets.Example(name + ".ticks.csv"); err == nil {
				assertPassesTable(t, must(circuit.PlanOf(parsed, world.Pos{})), ticks, table.Tick)
			} else {
				assertOpenAndPackedPass(t, parsed, must(assets.Example(name+".csv")))
			}
		})
	}
}

func TestComputerHasNoTimedRegion(t *testing.T) {
	plan := must(circuit.PlanOf(must(blueprint.Parse("cpu", must(assets.Example("cpu")))), world.Pos{}))
	_, timedPartCount, err := chip.Lower(must(compile.Definition(must(plan.Pack()))))
	if err != nil || timedPartCount != 0 {
		t.Errorf("%d parts run tick by tick, error %v; expected none", timedPartCount, err)
	}
}

// computer is the instruction set of docs/examples.md.
type computer struct {
	pc, a, out  uint8
	ram         [16]uint8
	carry, zero bool
}

func (c *computer) run(instruction uint16) {
	kind := instruction >> 12 & 7
	op := instruction >> 8 & 15
	n := uint8(instruction)
	c.pc++
	switch {
	case kind == 0:
		c.compute(op, n)
	case kind == 1:
		c.compute(op, c.ram[n&15])
	case kind == 2:
		c.ram[n&15] = c.a
	case kind == 3:
		c.out = c.a
	case kind < 6, kind == 6 && c.zero, kind == 7 && c.carry:
		c.pc = n
	}
}

func (c *computer) compute(op uint16, b uint8) {
	result := uint16([]uint8{b, ^b, c.a & b, ^(c.a & b), c.a | b, ^(c.a | b), c.a ^ b, ^(c.a ^ b)}[op&7])
	if op >= 8 {
		result += uint16(c.a) + op&1
	}
	c.a = uint8(result)
	c.carry = result > 255
	c.zero = uint8(result) == 0
}

func replaceProgram(hex string) *blueprint.Blueprint {
	section := regexp.MustCompile(`(?ms)^contents program.*?^end`)
	return must(
		blueprint.Parse("cpu", section.ReplaceAll(must(assets.Example("cpu")), []byte("contents program\n"+hex+"\nend"))),
	)
}

func TestComputerCountsDown(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("clock,Out\nC,0\n")
	for _, n := range []int{5, 4, 3, 2, 1, 0, 0} {
		rows.WriteString(strings.Repeat(fmt.Sprintf("C,%d\n", n), 4))
	}
	assertOpenAndPackedPass(t, replaceProgram("0005 3000 6002 0901 4001"), []byte(rows.String()))
}

func TestComputerMatchesModel(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		var rom [256]uint16
		var hex strings.Builder
		for i := range rom {
			// Most jumps are drawn again, or the program would soon be caught in a short loop.
			for rom[i] = uint16(random.Uint32()); rom[i]&0x4000 != 0 && random.IntN(5) > 0; {
				rom[i] = uint16(random.Uint32())
			}
			fmt.Fprintf(&hex, "%x ", rom[i])
		}
		var computer computer
		rows := bytes.NewBufferString("clock,PC,A,Out\n")
		for range 200 {
			computer.run(rom[computer.pc])
			fmt.Fprintf(rows, "C,%d,%d,%d\n", computer.pc, computer.a, computer.out)
		}
		assertOpenAndPackedPass(t, replaceProgram(hex.String()), rows.Bytes())
	}
}
