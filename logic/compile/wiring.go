package compile

import (
	"cmp"
	"iter"
	"slices"

	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// ChipGatesPerDevice is the number of gates in a chip that take as long to restart as one device takes to compile.
const ChipGatesPerDevice = 8

// costPerModule is the number of further devices that take as long to compile as one module.
const costPerModule = 3

// Wiring maps the parts of a world to their constructs and signals. Only this package changes it.
type Wiring struct {
	regions regionTable
	nets    netTable
	// constructs is indexed by kernel.ConstructID.
	constructs []constructWiring
	// hasLocks is set from the creation of a [Job] until its commit.
	hasLocks bool
}

type constructWiring struct {
	devices []DeviceKey
	// modules is nil for a construct without modules.
	modules *ModuleTable
	// invalid is set from the invalidation of the construct until it is freed.
	invalid bool
	// isSurveyed is set during a [Survey] that lists the construct, and isLocked once a [Job] is replacing it.
	isSurveyed, isLocked bool
	// speed and account are the [Runtime.Settings] of an invalid construct, which its devices inherit.
	speed   world.Speed
	account world.PlayerID
}

// NewWiring returns the Wiring of a world without parts.
func NewWiring() *Wiring {
	return &Wiring{
		regions:    regionTable{byPos: map[world.ChunkPos]*Region{}},
		nets:       newNetTable(0),
		constructs: make([]constructWiring, 1),
	}
}

func (w *Wiring) setConstruct(id kernel.ConstructID, construct constructWiring) {
	if missing := int(id) + 1 - len(w.constructs); missing > 0 {
		w.constructs = slices.Grow(w.constructs, missing)[:id+1]
	}
	w.constructs[id] = construct
}

// Region returns the region of the chunk at pos, or nil if that has no part.
func (w *Wiring) Region(pos world.ChunkPos) *Region { return w.regions.byPos[pos] }

// FreezeRegions returns a view of each region that has a device, in no particular order.
func (w *Wiring) FreezeRegions() []FrozenRegion {
	regions := make([]FrozenRegion, 0, len(w.regions.byPos))
	for _, r := range w.regions.byID {
		if r != nil && len(r.slots) > 0 {
			r.sharesSlots = true
			regions = append(regions, FrozenRegion{Pos: r.pos, Layout: r.layout, Slots: r.slots, id: r.id})
		}
	}
	return regions
}

// FindSlot returns the signal and the construct of the part at pos. face selects the lane of a bridge.
// The result is zero if there is no part, and for a wire that touches no device.
func (w *Wiring) FindSlot(pos world.Pos, face world.Dir) Slot {
	r := w.regions.byPos[pos.Chunk()]
	if r == nil {
		return Slot{}
	}
	switch signal, ok := r.layout.Signal(pos.Cell(), face); {
	case !ok:
		return Slot{}
	case signal < len(r.slots):
		return r.slots[signal]
	default:
		n := w.nets.getNet(r.nets[signal-len(r.slots)])
		return Slot{n.signal, n.owner}
	}
}

// FindSignals returns all bits on face of the part at pos: 32 for a bus, one for each bit of a number input or
// a display, and otherwise only the signal of [Wiring.FindSlot].
func (w *Wiring) FindSignals(pos world.Pos, face world.Dir) []kernel.Signal {
	r := w.regions.byPos[pos.Chunk()]
	if r == nil {
		return []kernel.Signal{0}
	}
	first, isNumber := r.layout.Number(pos.Cell(), face)
	if !isNumber {
		return []kernel.Signal{w.FindSlot(pos, face).Signal}
	}
	signals := make([]kernel.Signal, cmp.Or(r.chunk.Block(pos.Cell()).Bits(), world.BusBits))
	for bit := range signals {
		signals[bit] = w.Signal(r, first+bit)
	}
	return signals
}

// Signal returns the address of the signal with the given index in the layout of r.
func (w *Wiring) Signal(r *Region, index int) kernel.Signal {
	owner, bit := r.layout.Owner(index)
	var bits []kernel.Signal
	if owner < len(r.slots) {
		if bit == 0 {
			return r.slots[owner].Signal
		}
		bits = w.Module(r, owner).Bits
	} else {
		n := w.nets.getNet(r.nets[owner-len(r.slots)])
		if bit == 0 {
			return n.signal
		}
		if n.busIndex != 0 {
			bits = w.constructs[n.owner].modules.buses[n.busIndex-1]
		}
	}
	if bit < len(bits) {
		return bits[bit]
	}
	return 0
}

// UndrivenNetOwners yields the construct of each net in r that has no driver, or 0 if the net is in none.
func (w *Wiring) UndrivenNetOwners(r *Region) iter.Seq[kernel.ConstructID] {
	return func(yield func(kernel.ConstructID) bool) {
		for _, id := range r.nets {
			if n := w.nets.getNet(id); n.signal == 0 && !yield(n.owner) {
				return
			}
		}
	}
}

// Module returns the Module of the device with the given index in the layout of r, or the zero Module.
func (w *Wiring) Module(r *Region, device int) Module {
	return w.Modules(r.slots[device].Owner).FindModule(r.deviceKey(device))
}

// Modules returns the modules of the construct id.
func (w *Wiring) Modules(id kernel.ConstructID) *ModuleTable { return w.constructs[id].modules }

// DeviceCount returns the number of devices in the construct id.
func (w *Wiring) DeviceCount(id kernel.ConstructID) int { return len(w.constructs[id].devices) }

// CompileCost returns the time that recompiling the construct id takes, as a number of devices.
func (w *Wiring) CompileCost(id kernel.ConstructID) int {
	c := &w.constructs[id]
	if c.modules == nil {
		return len(c.devices)
	}
	return len(c.devices) + c.modules.extraCost
}
