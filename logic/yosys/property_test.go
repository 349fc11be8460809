package yosys_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

const randomCycleCount = 40

func countBits(variables []variable) (count int) {
	for _, counted := range variables {
		count += counted.width
	}
	return count
}

// generateSteps changes the data inputs and the clock in separate steps. Many values are near 0 or all ones.
func generateSteps(random *rand.Rand, design randomDesign) (steps []table.Step) {
	inputCount := countBits(design.inputs)
	allPins := table.NewBits(inputCount)
	for pin := range inputCount {
		allPins.Put(pin, true)
	}
	for range randomCycleCount {
		levels := table.NewBits(inputCount)
		levels.Put(1, random.IntN(6) == 0)
		offset := 2
		for _, input := range design.inputs[2:] {
			randomBitCount := []int{0, 3, 7, input.width, input.width}[random.IntN(5)]
			padding := random.IntN(3) == 0
			for index := range input.width {
				levels.Put(offset+index, padding != (index < randomBitCount && random.IntN(2) == 0))
			}
			offset += input.width
		}
		for _, clock := range []bool{false, true, false} {
			levels.Put(0, clock)
			steps = append(steps, table.Step{Set: allPins, Levels: slices.Clone(levels)})
		}
	}
	return steps
}

// formatBits returns the width bits from offset on, highest first.
func formatBits(bits table.Bits, offset, width int) string {
	digits := []byte(strings.Repeat("0", width))
	for index := range width {
		if bits.Has(offset + index) {
			digits[width-1-index] = '1'
		}
	}
	return string(digits)
}

// simulateInIcarus returns the binary value of each output after each step.
func simulateInIcarus(t *testing.T, design randomDesign, steps []table.Step) []string {
	t.Helper()
	var bench strings.Builder
	var inputNames, outputNames []string
	bench.WriteString(design.source + "module bench;\n")
	for _, input := range design.inputs {
		fmt.Fprintf(&bench, "reg %s = 0;\n", input.formatDeclaration())
		inputNames = append(inputNames, input.name)
	}
	for _, output := range design.outputs {
		fmt.Fprintf(&bench, "wire %s;\n", output.formatDeclaration())
		outputNames = append(outputNames, output.name)
	}
	fmt.Fprintf(&bench, "top device(%s);\n", strings.Join(slices.Concat(inputNames, outputNames), ", "))
	fmt.Fprintf(&bench, "task print; $display(\"%s\", %s); endtask\ninitial begin #1;\n",
		strings.Repeat("%b ", len(outputNames)), strings.Join(outputNames, ", "))
	slices.Reverse(inputNames)
	inputCount := countBits(design.inputs)
	for _, step := range steps {
		fmt.Fprintf(&bench, "{%s} = %d'b%s; #1 print;\n",
			strings.Join(inputNames, ", "), inputCount, formatBits(step.Levels, 0, inputCount))
	}
	directory := t.TempDir()
	writeFile(t, directory, "bench.v", bench.String()+"end\nendmodule\n")
	runProgram(t, directory, "iverilog", "-g2012", "-o", "bench.vvp", "bench.v")
	return strings.Fields(runProgram(t, directory, "vvp", "-n", "bench.vvp"))
}

func compareOutputs(t *testing.T, design randomDesign, loaded *rtl.Design, steps []table.Step, expected []string) {
	t.Helper()
	device := startMachine(t, loaded)
	for stepIndex, step := range steps {
		step.Read = table.NewBits(len(loaded.Pins.Outputs))
		_, err := device.Run(t.Context(), []table.Step{step})
		requireNoError(t, err)
		offset := 0
		for index, output := range design.outputs {
			actual := formatBits(step.Read, offset, output.width)
			if expectedValue := expected[stepIndex*len(design.outputs)+index]; actual != expectedValue {
				t.Fatalf("step %d: %s\nis       %s\nexpected %s\ninputs %v\noutputs %v",
					stepIndex, design.statements[index], actual, expectedValue, design.inputs, design.outputs)
			}
			offset += output.width
		}
	}
}

func TestRandomDesignsAgreeWithIcarus(t *testing.T) {
	// Mapping wide multipliers and dividers to gates takes Yosys minutes, so wide designs stop before that stage.
	const wordScript = "synth -top top -noshare -run :fine"
	const gateScript = "synth -top top -noshare -noabc"
	for seed, test := range []struct {
		widths []int
		script string
	}{
		{[]int{1, 2, 3, 5}, gateScript},
		{[]int{8, 16, 31, 32, 33}, wordScript},
		{[]int{1, 63, 64, 65}, wordScript},
		{[]int{5, 64, 127, 128, 129, 200}, wordScript},
		{[]int{2, 33, 70, 131}, "prep -top top"},
		{[]int{1, 9, 64, 130}, "proc"},
	} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			design := generateDesign(random, test.widths, test.script == "proc")
			steps := generateSteps(random, design)
			expected := simulateInIcarus(t, design, steps)
			path := writeFile(t, t.TempDir(), "design.v", design.source)
			t.Run("verilog", func(t *testing.T) { compareOutputs(t, design, loadDesign(t, path, ""), steps, expected) })
			t.Run("json", func(t *testing.T) {
				compareOutputs(t, design, loadDesign(t, convertToJSON(t, path, test.script), ""), steps, expected)
			})
		})
	}
}
