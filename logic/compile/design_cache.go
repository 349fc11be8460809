package compile

import (
	"fmt"
	"runtime"
	"sync"
	"weak"

	"gatecraft/logic/chip"
	"gatecraft/logic/graph"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

// MaxChipParts is the maximum number of parts in a chip, including all that are nested in it.
// A larger chip is refused before it is flattened.
const MaxChipParts = 1 << 21

// designEntry holds everything that is derived from one design, each computed once.
// It is dropped when the design is collected, so it must not refer to the design.
type designEntry struct {
	measureOnce, definitionOnce, programOnce, footprintOnce sync.Once

	partCount       int
	err, programErr error
	def             *chip.Def
	program         *chip.Program
	footprintBytes  int64
	// memoryFootprintBytes is the most that the memories of one placed chip can take.
	memoryFootprintBytes int64
}

// designCache is shared by all goroutines of the process.
var designCache = struct {
	mutex   sync.Mutex
	entries map[weak.Pointer[world.Design]]*designEntry
}{entries: map[weak.Pointer[world.Design]]*designEntry{}}

// lookUpDesign returns the entry of design, which it creates if necessary.
func lookUpDesign(design *world.Design) *designEntry {
	key := weak.Make(design)
	designCache.mutex.Lock()
	defer designCache.mutex.Unlock()
	entry := designCache.entries[key]
	if entry == nil {
		entry = &designEntry{}
		designCache.entries[key] = entry
		runtime.AddCleanup(design, evictDesign, key)
	}
	return entry
}

func evictDesign(key weak.Pointer[world.Design]) {
	designCache.mutex.Lock()
	defer designCache.mutex.Unlock()
	delete(designCache.entries, key)
}

// measureDesign sets e.partCount, and returns an error if design is invalid or too large.
func (e *designEntry) measureDesign(design *world.Design) error {
	e.measureOnce.Do(func() {
		switch {
		case design.Sealed:
			e.err = design.CheckUnsealed()
		case design.Circuit != nil:
			e.partCount, e.err = measureCircuit(design.Circuit.Blocks, MaxChipParts)
		case design.Memory != nil:
			e.def = chip.OfMemory(design)
		default:
			e.def, e.err = netlist.OfDesign(design)
		}
		if e.def != nil {
			e.partCount = e.def.Weight()
			e.memoryFootprintBytes = measureMemories(e.def)
		} else if design.Circuit != nil && e.err == nil && e.partCount <= MaxChipParts {
			e.memoryFootprintBytes = measureNestedMemories(design.Circuit.Blocks)
		}
		if e.err == nil && e.partCount > MaxChipParts {
			e.err = fmt.Errorf("with all that is nested in it, the chip %s has more than %d parts, which is the limit",
				design.Name, MaxChipParts)
		}
	})
	return e.err
}

// checkState returns an error unless a chip of design can start from state.
func (e *designEntry) checkState(design *world.Design, state world.ChipState) error {
	if err := e.measureDesign(design); err != nil || state.IsZero() {
		return err
	}
	if err := e.loadDefinition(design).CheckState(state); err != nil {
		return fmt.Errorf("the chip %s cannot start: %w", design.Name, err)
	}
	return nil
}

// loadDefinition returns design, which measureDesign must have accepted, as gates and macros.
func (e *designEntry) loadDefinition(design *world.Design) *chip.Def {
	e.definitionOnce.Do(func() {
		if c := design.Circuit; c != nil {
			e.def = describeCircuit(design.Name, c.Blocks, c.Inputs, c.Outputs, false)
		} else if e.def.GetBareMacro() == nil {
			e.def = chip.OfMacro(chip.NewNetlistMacro(e.def))
		}
	})
	return e.def
}

// loadProgram returns design, which measureDesign must have accepted, compiled.
func (e *designEntry) loadProgram(design *world.Design) (*chip.Program, error) {
	e.programOnce.Do(func() {
		e.program, e.programErr = chip.Compile(e.loadDefinition(design), chip.Options{IsPlaced: true})
	})
	return e.program, e.programErr
}

// CountParts returns the number of parts in design, including those of nested chips, or an error if design is
// invalid or too large. It does not flatten design.
func CountParts(design *world.Design) (int, error) {
	entry := lookUpDesign(design)
	err := entry.measureDesign(design)
	return entry.partCount, err
}

// Definition returns design as gates and macros, with the chips in it flattened.
func Definition(design *world.Design) (*chip.Def, error) {
	entry := lookUpDesign(design)
	if err := entry.measureDesign(design); err != nil {
		return nil, err
	}
	return entry.loadDefinition(design), nil
}

// PrepareDesign compiles design, which [CountParts] has accepted, and does what placing it would otherwise do.
// It fails if the memories of design are too large.
func PrepareDesign(design *world.Design) error {
	program, err := lookUpDesign(design).loadProgram(design)
	if err == nil {
		program.Warm()
	}
	return err
}

// LinkChips sets the Program of each chip of g, compiling the designs that are not cached.
// [PrepareDesign] or [PrepareBatch] must have accepted all of them.
func LinkChips(g *graph.Graph) {
	for chips := range g.ChipGroups {
		program, err := lookUpDesign(chips[0].Design).loadProgram(chips[0].Design)
		if err != nil {
			panic(err) // The design has been accepted.
		}
		for i := range chips {
			chips[i].Program = program
		}
	}
}
