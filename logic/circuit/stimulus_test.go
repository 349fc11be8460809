package circuit

import (
	"context"
	"slices"
	"testing"

	"gatecraft/logic/table"
)

// recordingDevice keeps the levels of each step that reads the outputs, and gives the number of the step as those.
type recordingDevice struct{ rows []table.Bits }

func (d *recordingDevice) Run(_ context.Context, steps []table.Step) (done int, err error) {
	for _, step := range steps {
		if step.Read != nil {
			d.rows = append(d.rows, slices.Clone(step.Levels))
			for index := range step.Read {
				step.Read[index] = uint64(len(d.rows) + index)
			}
		}
	}
	return len(steps), nil
}

// drawRow draws the levels of one cycle pin by pin, as the manual defines them.
func drawRow(pinNames []string, state *uint64) table.Bits {
	levels := table.NewBits(len(pinNames))
	var word uint64
	dataCount := 0
	for pin, name := range pinNames {
		if table.IsClock(name) {
			continue
		}
		if dataCount%64 == 0 {
			*state += splitMixIncrement
			word = mixSplitMix(*state)
		}
		levels.Put(pin, word>>(dataCount%64)&1 != 0)
		dataCount++
	}
	return levels
}

func TestStimulusAndChecksumForAnyLayoutOfPins(t *testing.T) {
	options := BenchOptions{Cycles: maxBatchCycles + 3, Seed: 9}
	for _, layout := range []struct {
		inputCount, outputCount int
		clocks                  []int
	}{
		{0, 1, nil}, {1, 1, []int{0}}, {5, 0, nil}, {64, 130, nil}, {9, 64, []int{8}}, {9, 3, []int{0, 4}},
		{65, 64, []int{0}}, {65, 64, []int{64}}, {150, 65, nil}, {150, 200, []int{149}}, {200, 1, []int{63, 64, 130}},
		{1089, 1500, []int{1088}},
	} {
		pins := table.Pins{Inputs: make([]string, layout.inputCount), Outputs: make([]string, layout.outputCount)}
		for _, pin := range layout.clocks {
			pins.Inputs[pin] = "clock"
		}
		device := &recordingDevice{}
		actual, err := runCycles(t.Context(), device, pins, options)
		state := options.Seed
		expected := uint64(0xcbf29ce484222325)
		for cycle, levels := range device.rows {
			if expectedLevels := drawRow(pins.Inputs, &state); !slices.Equal(levels, expectedLevels) {
				t.Fatalf("layout %v, cycle %d: levels %x, expected %x", layout, cycle, levels, expectedLevels)
			}
			for index := range table.NewBits(layout.outputCount) {
				expected = (expected ^ uint64(cycle+1+index)) * 0x100000001b3
				expected ^= expected >> 32
			}
		}
		if err != nil || actual != expected {
			t.Errorf("layout %v: checksum %x, error %v; expected %x", layout, actual, err, expected)
		}
	}
}
