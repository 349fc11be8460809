package machine

import (
	"fmt"
	"slices"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/interpreter"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

const (
	// maxMemoryBytes bounds the memories of one copy together.
	maxMemoryBytes = 1 << 30
	// maxShapes bounds the different shapes of cycles for which one program gets machine code.
	maxShapes = 8
)

// Program is a compiled design. Any number of machines, on any goroutines, may share it.
type Program struct {
	scheduled *schedule.Program
	// getStart returns the instance of which every new copy is a clone.
	getStart func() *interpreter.Instance
	// isEager is set by [CompileEagerly].
	isEager bool
	// stepOptimizer makes the machine code for copies that run no cycles.
	stepOptimizer *optimizer

	mutex           sync.Mutex
	cycleOptimizers []*optimizer
	// ignoresFall caches the results of [Program.IgnoresFall].
	ignoresFall map[string]bool
}

// Compile prepares design to run. It fails only if the memories of design are too large.
func Compile(design *rtl.Design) (*Program, error) {
	byteCount := 0
	for _, memory := range design.Memories {
		byteCount += memimage.CountWordBytes(memory.Width) << memory.AddressBits
		if byteCount > maxMemoryBytes {
			return nil, fmt.Errorf("with the memory %q the design has more than %d MiB of state: use smaller memories",
				memory.Name, maxMemoryBytes>>20)
		}
	}
	p := &Program{scheduled: schedule.Compile(design, schedule.Options{}), ignoresFall: map[string]bool{}}
	p.stepOptimizer = newOptimizer(p, nil)
	p.getStart = sync.OnceValue(func() *interpreter.Instance {
		start := interpreter.Compile(p.scheduled).NewInstance()
		start.Step(table.NewBits(len(design.Pins.Inputs)), nil)
		start.Save()
		return start
	})
	return p, nil
}

// CompileEagerly is [Compile] for a program that makes machine code at once and often, whether or not that repays
// its time. Tests use it to cover the machine code in a short run.
func CompileEagerly(design *rtl.Design) (*Program, error) {
	p, err := Compile(design)
	if err == nil {
		p.isEager = true
	}
	return p, err
}

// Design returns the design that p was compiled from.
func (p *Program) Design() *rtl.Design { return p.scheduled.Design }

// Schedule returns the statements that the interpreter runs.
func (p *Program) Schedule() *schedule.Program { return p.scheduled }

// CanOscillate reports whether a step can take more than one round, and so might not settle.
func (p *Program) CanOscillate() bool { return p.scheduled.MaxRepeats > 0 }

// IgnoresFall reports whether turning the pins in clocks off never changes an output or a flip-flop. The outputs
// after both edges of a pulse are then those that the next cycle reads, if its inputs are the same.
func (p *Program) IgnoresFall(clocks table.Bits) bool {
	key := fmt.Sprint(clocks)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	result, isKnown := p.ignoresFall[key]
	if !isKnown && len(p.ignoresFall) < maxShapes {
		result = schedule.IgnoresFall(p.Design(), clocks)
		p.ignoresFall[key] = result
	}
	return result
}

// findOptimizer returns the optimizer for cycles of shape, or nil if p has too many shapes or the processor gets no
// machine code.
func (p *Program) findOptimizer(shape schedule.Shape) *optimizer {
	if !wasm.IsSupported {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, o := range p.cycleOptimizers {
		if slices.Equal(o.shape.Clocks, shape.Clocks) && slices.Equal(o.shape.Watched, shape.Watched) {
			return o
		}
	}
	if len(p.cycleOptimizers) == maxShapes {
		return nil
	}
	o := newOptimizer(p, &schedule.Shape{Clocks: slices.Clone(shape.Clocks), Watched: slices.Clone(shape.Watched)})
	p.cycleOptimizers = append(p.cycleOptimizers, o)
	return o
}
