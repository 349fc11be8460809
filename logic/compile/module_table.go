package compile

import (
	"cmp"
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// ModuleTable locates the modules and the buses of one construct. It is immutable once that construct is in service.
// The nil ModuleTable is that of a construct without modules.
type ModuleTable struct {
	// entries is sorted by key.
	entries []moduleEntry
	// others holds the modules that are not running chips.
	others []Module
	// buses has the signals of each net with a busIndex.
	buses [][]kernel.Signal
	// extraCost is what the modules add to [Wiring.CompileCost].
	extraCost int
}

type moduleEntry struct {
	key DeviceKey
	// index is the Module.ChipIndex of a running chip, and otherwise an index in ModuleTable.others.
	index         int32
	isRunningChip bool
}

// Module locates the state of a number input, a display or the first block of a chip.
type Module struct {
	// Bits holds the signals of a number input or a display.
	Bits []kernel.Signal
	// IsRunningChip is set for a complete chip. ChipIndex is then its index in [graph.Graph.Chips].
	IsRunningChip bool
	ChipIndex     int
	// SavedState is the state that an incomplete chip keeps.
	SavedState world.ChipState
}

// FindModule returns the Module of the device key, or the zero Module.
func (t *ModuleTable) FindModule(key DeviceKey) Module {
	if t == nil {
		return Module{}
	}
	index, found := slices.BinarySearchFunc(t.entries, key, compareEntry)
	if !found {
		return Module{}
	}
	entry := t.entries[index]
	if entry.isRunningChip {
		return Module{IsRunningChip: true, ChipIndex: int(entry.index)}
	}
	return t.others[entry.index]
}

func compareEntry(entry moduleEntry, key DeviceKey) int {
	return cmp.Compare(uint64(entry.key.region)<<16|uint64(entry.key.cell), uint64(key.region)<<16|uint64(key.cell))
}

// newModuleTable returns the table of the construct that r has just resolved.
func newModuleTable(r *resolver, placement kernel.Placement) *ModuleTable {
	table := &ModuleTable{
		entries:   make([]moduleEntry, 0, len(r.chips)),
		extraCost: costPerModule*len(r.modules) + r.graph.CountChipGates()/ChipGatesPerDevice,
	}
	for index, module := range r.chips {
		table.entries = append(table.entries, moduleEntry{r.pending.keyOf(module.device), int32(index), true})
	}
	for _, module := range r.modules {
		var other Module
		switch {
		case module.block.Bits() > 0:
			other.Bits = placeSources(placement, slices.Concat(module.outputs, module.displayed))
		case !module.block.ChipState.IsZero() && !module.isRunning:
			other.SavedState = module.block.ChipState
		default:
			continue
		}
		entry := moduleEntry{key: r.pending.keyOf(module.device), index: int32(len(table.others))}
		table.entries = append(table.entries, entry)
		table.others = append(table.others, other)
	}
	slices.SortFunc(table.entries, func(a, b moduleEntry) int { return compareEntry(a, b.key) })
	for _, netIndex := range r.bundles.nets {
		var sources [world.BusBits]graph.Source
		for bit := range sources {
			sources[bit] = *r.carriedSource(contact{target: netIndex, kind: toNet}, bit)
		}
		table.buses = append(table.buses, placeSources(placement, sources[:]))
	}
	return table
}

func placeSources(placement kernel.Placement, sources []graph.Source) []kernel.Signal {
	signals := make([]kernel.Signal, len(sources))
	for i, source := range sources {
		signals[i] = placement.Signal(source)
	}
	return signals
}
