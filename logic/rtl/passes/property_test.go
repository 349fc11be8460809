package passes_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

var seedCount = flag.Uint64("seeds", 64, "the number of random designs")

// settingStride is odd, so its multiples reach every setting, and large, so that few seeds vary every pass.
const settingStride = 0x9e37

// selectPasses returns the optional passes whose bits are one in setting.
func selectPasses(setting uint64) (selected []passes.Pass) {
	for index, pass := range passes.ListOptional() {
		if setting>>index&1 != 0 {
			selected = append(selected, pass)
		}
	}
	return selected
}

func optimize(design *rtl.Design, skipped ...passes.Pass) *rtl.Design {
	stages := passes.Optimize(design, skipped...)
	return stages[len(stages)-1].Design
}

func startMachine(t *testing.T, design *rtl.Design) *machine.Machine {
	t.Helper()
	program, err := machine.Compile(design)
	if err != nil {
		t.Fatal(err)
	}
	return program.NewMachine(1)
}

// compareWithModel runs source with random inputs, optimized as each of settings says in turn. Each design takes
// over the state of the one before through a snapshot of source.
func compareWithModel(t *testing.T, source *rtl.Design, seed uint64, settings ...uint64) {
	t.Helper()
	const stepsPerSetting = 30
	random := rand.New(rand.NewPCG(seed, 3))
	model := rtltest.NewModel(source)
	inputs := table.NewBits(len(source.Pins.Inputs))
	_, hasSettled := model.Step(inputs)
	var snapshot *rtl.Snapshot
	for _, setting := range settings {
		skipped := selectPasses(setting)
		design := optimize(source, skipped...)
		m := startMachine(t, design)
		if snapshot != nil {
			m.Load(0, design.ImportSnapshot(*snapshot))
		}
		for step := range stepsPerSetting {
			clock := inputs[0]&1 ^ 1
			for pin := range source.Pins.Inputs {
				inputs.Put(pin, random.IntN(2) == 0)
			}
			inputs[0] = inputs[0]&^1 | clock
			expected, hasStepSettled := model.Step(inputs)
			if !hasSettled || !hasStepSettled {
				return
			}
			outputs := table.NewBits(len(source.Pins.Outputs))
			if !m.Step(0, inputs, outputs) || !slices.Equal(outputs, expected) {
				t.Fatalf("seed %d without %v, step %d: outputs %x, expected %x", seed, skipped, step, outputs, expected)
			}
		}
		snapshot = new(design.ExportSnapshot(m.Save(0)))
	}
}

// Each seed runs with all passes, with some skipped, and with just those. With enough seeds, that is every setting.
func TestPassesMatchModelOnGateDesigns(t *testing.T) {
	settingCount := uint64(1) << len(passes.ListOptional())
	for seed := range *seedCount {
		setting := seed * settingStride % settingCount
		compareWithModel(t, rtltest.GenerateGateDesign(seed), seed, 0, setting, settingCount-1-setting)
	}
}

func TestPassesMatchModelOnWordDesigns(t *testing.T) {
	for seed := range *seedCount {
		compareWithModel(t, rtltest.GenerateDesign(seed), seed, 0, seed*settingStride)
	}
}

// Without this, the comparisons with the model could pass because a pass never applies.
func TestGateDesignsExerciseEachGatePass(t *testing.T) {
	pending := []passes.Pass{
		passes.RewriteGates, passes.MergeRegisters, passes.RippleCarries, passes.Regroup, passes.Tabulate,
		passes.ExtractEnables,
	}
	for seed := uint64(0); seed < 64 && len(pending) > 0; seed++ {
		stages := passes.Optimize(rtltest.GenerateGateDesign(seed))
		for index, stage := range stages[1:] {
			if stage.Design != stages[index].Design {
				pending = slices.DeleteFunc(pending, func(pass passes.Pass) bool { return pass == stage.Pass })
			}
		}
	}
	if len(pending) > 0 {
		t.Errorf("no random design was changed by %v", pending)
	}
}
