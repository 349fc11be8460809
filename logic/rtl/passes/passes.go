// Package passes runs the named passes that make a design cheaper to evaluate. None changes what its outputs do.
package passes

import (
	"slices"
	"time"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/enables"
	"gatecraft/logic/rtl/passes/fields"
	"gatecraft/logic/rtl/passes/polarity"
	"gatecraft/logic/rtl/passes/regroup"
	"gatecraft/logic/rtl/passes/rewrite"
	"gatecraft/logic/rtl/passes/ripple"
	"gatecraft/logic/rtl/passes/tabulate"
)

// Pass names a stage of compilation.
type Pass string

// The passes, in the order in which they run. Flatten is the front end's work, and the others only save time.
const (
	Flatten          Pass = "flatten"
	FoldConstants    Pass = "fold-constants"
	MergeDuplicates  Pass = "merge-duplicates"
	DropUnseen       Pass = "drop-unseen"
	SimplifyFields   Pass = "simplify-fields"
	InlineEnables    Pass = "inline-enables"
	RewriteGates     Pass = "rewrite-gates"
	MergeRegisters   Pass = "merge-registers"
	RippleCarries    Pass = "ripple-carries"
	Regroup          Pass = "regroup"
	Tabulate         Pass = "tabulate"
	ChoosePolarities Pass = "choose-polarities"
	ExtractEnables   Pass = "extract-enables"
)

// Stage is a design as one pass left it.
type Stage struct {
	Pass     Pass
	Design   *rtl.Design
	Duration time.Duration
}

// step is a pass and the function that runs it.
type step struct {
	pass  Pass
	apply func(*rtl.Design) *rtl.Design
}

// listSteps returns the passes but for those in skipped. If isForRows, a design without state gets no words or tables.
func listSteps(skipped []Pass, isForRows bool) []step {
	skipForRows := func(apply func(*rtl.Design) *rtl.Design) func(*rtl.Design) *rtl.Design {
		if isForRows {
			return skipIfStateless(apply)
		}
		return apply
	}
	folds := !slices.Contains(skipped, FoldConstants)
	steps := []step{
		{FoldConstants, rtl.FoldConstants},
		{MergeDuplicates, func(design *rtl.Design) *rtl.Design { return rtl.MergeDuplicates(design, folds) }},
		{DropUnseen, rtl.DropUnseen},
		{SimplifyFields, fields.Simplify},
		{InlineEnables, enables.Inline},
		{RewriteGates, skipIfHuge(rewrite.Gates)},
		{MergeRegisters, skipIfHuge(rewrite.Registers)},
		{RippleCarries, skipIfHuge(ripple.Apply)},
		{Regroup, skipIfHuge(skipForRows(regroup.Apply))},
		{Tabulate, skipIfHuge(skipForRows(tabulateAndRegroup))},
		{ChoosePolarities, skipIfHuge(polarity.Choose)},
		{ExtractEnables, enables.Extract},
	}
	return slices.DeleteFunc(steps, func(s step) bool { return slices.Contains(skipped, s.pass) })
}

// maxGateLevelNodes bounds the time of the passes on single gates, which take about 15 µs for a node in all.
const maxGateLevelNodes = 1 << 19

// skipIfHuge returns apply for designs of at most maxGateLevelNodes nodes only.
func skipIfHuge(apply func(*rtl.Design) *rtl.Design) func(*rtl.Design) *rtl.Design {
	return func(design *rtl.Design) *rtl.Design {
		if len(design.Nodes) > maxGateLevelNodes {
			return design
		}
		return apply(design)
	}
}

// skipIfStateless returns apply for designs with state only. The rows of any other design are evaluated many at once,
// one in each bit of a vector, which words and tables would only slow down.
func skipIfStateless(apply func(*rtl.Design) *rtl.Design) func(*rtl.Design) *rtl.Design {
	return func(design *rtl.Design) *rtl.Design {
		if !design.HasState() {
			return design
		}
		return apply(design)
	}
}

// tabulateAndRegroup makes tables, and then words of the registers that index them.
func tabulateAndRegroup(design *rtl.Design) *rtl.Design {
	tabulated := tabulate.Apply(design)
	if tabulated == design {
		return design
	}
	return regroup.Apply(tabulated)
}

// ListOptional returns the passes that [Optimize] can skip, in the order in which they run.
func ListOptional() (optional []Pass) {
	for _, s := range listSteps(nil, false) {
		optional = append(optional, s.pass)
	}
	return optional
}

// Optimize runs every pass but those in skipped, and returns the result of each, starting with design itself.
func Optimize(design *rtl.Design, skipped ...Pass) []Stage {
	return runSteps(design, listSteps(skipped, true))
}

// OptimizeForSteps is [Optimize] for a design that takes one step at a time even if it has no state, as in a world.
func OptimizeForSteps(design *rtl.Design, skipped ...Pass) []Stage {
	return runSteps(design, listSteps(skipped, false))
}

func runSteps(design *rtl.Design, steps []step) []Stage {
	stages := []Stage{{Pass: Flatten, Design: design}}
	for _, s := range steps {
		start := time.Now()
		design = s.apply(design)
		stages = append(stages, Stage{Pass: s.pass, Design: design, Duration: time.Since(start)})
	}
	if design.HasState() {
		measured := *design
		measured.ChainLength = stages[0].Design.MeasureChainLength()
		stages[len(stages)-1].Design = &measured
	}
	return stages
}

// FindBitParallelDesign returns the design of stages that suits evaluating many copies at once: the last one before
// the passes that make words and tables. Its snapshots convert to those of the others through their common source.
func FindBitParallelDesign(stages []Stage) *rtl.Design {
	index := slices.IndexFunc(stages, func(s Stage) bool { return s.Pass == Regroup || s.Pass == Tabulate })
	if index < 0 {
		index = len(stages)
	}
	return stages[index-1].Design
}
