package compile

import (
	"cmp"
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

const (
	// roundDevices bounds the scratch memory of a [Compiler]: it compiles about this many edited devices at a time.
	roundDevices = 1 << 20
	// maxRetainedDevices is the capacity above which the scratch memory is released after an edit.
	maxRetainedDevices = roundDevices / 16
)

// MaxSmallDevices bounds a construct in the small kernel, which may have any number of lamps. A probe or a speed
// makes it change kernels, and that must take little time.
const MaxSmallDevices = 1 << 10

// Compiler keeps a [Wiring] and the constructs of a [Runtime] up to date with the blocks of a world.
type Compiler struct {
	wiring  *Wiring
	runtime Runtime

	// The other fields are scratch space.
	invalidator invalidator
	pending     *pendingSet
	resolver    *resolver
	// unsampled lists the placed flip-flops that take the level of their clock after the edit as its previous level.
	unsampled []deviceRef
}

// NewCompiler returns the Compiler that maintains wiring and loads constructs into runtime.
func NewCompiler(wiring *Wiring, runtime Runtime) *Compiler {
	pending := &pendingSet{wiring: wiring}
	return &Compiler{
		wiring:      wiring,
		runtime:     runtime,
		invalidator: invalidator{wiring: wiring},
		pending:     pending,
		resolver:    &resolver{pending: pending},
	}
}

// ApplyEdits applies one complete edit of any number of different chunks. It recompiles only the nets and
// constructs that touch the edited cells, and reports whether any of the chunks has or had a part.
// It overwrites the Chunk and the Layout of an edit whose chunk a [Job] edits too.
func (c *Compiler) ApplyEdits(edits []Edit) (changed bool) {
	for len(edits) > 0 {
		editCount, deviceCount := 0, 0
		for ; editCount < len(edits) && deviceCount < roundDevices; editCount++ {
			deviceCount += len(edits[editCount].Layout.Devices())
		}
		roundChanged := c.applyRound(edits[:editCount])
		changed = changed || roundChanged
		edits = edits[editCount:]
	}
	c.sampleClocks()
	// The last graph would keep the states from which its chips started alive, with their memories.
	c.resolver.reset()
	if cap(c.pending.devices) > maxRetainedDevices {
		*c = *NewCompiler(c.wiring, c.runtime)
	}
	return changed
}

func (c *Compiler) sampleClocks() {
	for _, ref := range c.unsampled {
		c.runtime.SampleClock(c.wiring.regions.byID[ref.region].slots[ref.device])
	}
	c.unsampled = c.unsampled[:0]
}

func (c *Compiler) applyRound(edits []Edit) (changed bool) {
	for i := range edits {
		edit := &edits[i]
		r := c.wiring.Region(edit.Pos)
		if r == nil && edit.Layout == nil {
			continue
		}
		if r == nil {
			r = c.wiring.regions.addRegion(edit.Pos)
		}
		if r.lockingEdit != nil {
			r.excludeLockedCells(edit)
		}
		r.edited = true
		edit.RecompiledDevices = c.invalidator.invalidateEdit(r, edit)
		changed = true
	}
	// Nets are erased along the old layouts, so no layout is replaced until all edits have been invalidated.
	for _, id := range c.invalidator.constructs {
		c.detachUneditedDevices(id)
	}
	for i := range edits {
		if r := c.wiring.Region(edits[i].Pos); r != nil && r.edited {
			c.replaceRegion(r, &edits[i])
		}
	}
	c.recompileInvalidated(false)
	return changed
}

// Recompile replaces the construct id with one that has the same devices and state. It returns the id and the graph
// of the replacement. The graph is valid until the next call of a method of c.
func (c *Compiler) Recompile(id kernel.ConstructID, options Options) (kernel.ConstructID, *graph.Graph) {
	if options.CanonicalOrder {
		c.sortDevices(c.wiring.constructs[id].devices)
	}
	c.invalidator.invalidateConstruct(id)
	c.detachUneditedDevices(id)
	for i := range c.pending.devices {
		c.pending.devices[i].speed = options.Speed
	}
	return c.recompileInvalidated(options.ForceEventDriven), &c.resolver.graph
}

// sortDevices sorts devices by Y, then Z, then X.
func (c *Compiler) sortDevices(devices []DeviceKey) {
	type entry struct {
		pos world.Pos
		key DeviceKey
	}
	entries := make([]entry, len(devices))
	for i, key := range devices {
		entries[i] = entry{c.wiring.regions.devicePos(key), key}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return int(cmp.Or(a.pos.Y-b.pos.Y, a.pos.Z-b.pos.Z, a.pos.X-b.pos.X))
	})
	for i := range entries {
		devices[i] = entries[i].key
	}
}

// recompileInvalidated replaces the invalid constructs with those that the pending devices form.
// It returns the id of the last new construct.
func (c *Compiler) recompileInvalidated(forceEventDriven bool) (lastID kernel.ConstructID) {
	c.runtime.Free(c.invalidator.constructs)
	for _, id := range c.invalidator.constructs {
		c.wiring.constructs[id] = constructWiring{}
	}
	c.invalidator.constructs = c.invalidator.constructs[:0]

	c.pending.connectDevices()
	for devices := range c.pending.components {
		g := c.resolver.resolveConstruct(devices)
		LinkChips(g)
		placement := c.runtime.Load(Construct{
			Graph:            g,
			Account:          c.pending.chooseAccount(devices),
			Speed:            c.pending.chooseSpeed(devices),
			GateCount:        g.GateCount + len(g.Chips),
			SourceCount:      len(g.Drivers) - g.GateCount + len(c.resolver.numbers),
			HasModules:       len(c.resolver.modules) > 0,
			ForceEventDriven: forceEventDriven || len(devices) > MaxSmallDevices,
		})
		publishConstruct(c.wiring, c.resolver, devices, placement)
		lastID = placement.ID
	}
	c.pending.reset()
	return lastID
}

// detachUneditedDevices reads the settings of the invalid construct id,
// and makes pending those of its devices that lie outside the edited chunks.
func (c *Compiler) detachUneditedDevices(id kernel.ConstructID) {
	construct := &c.wiring.constructs[id]
	construct.account, construct.speed = c.runtime.Settings(id)
	device := 0
	for _, key := range construct.devices {
		if r := c.wiring.regions.byID[key.region]; !r.edited {
			device = r.findDevice(key.cell, device+1)
			r.prepareSlotWrite()
			c.detachDevice(r, device, r, device)
		}
	}
}

// detachDevice makes a running device pending, with its present state. It has index oldDevice in old,
// which is r before its layout was replaced, and index device in r.
func (c *Compiler) detachDevice(old *Region, oldDevice int, r *Region, device int) {
	slot := old.slots[oldDevice]
	placed := old.layout.Devices()[oldDevice]
	owner := &c.wiring.constructs[slot.Owner]
	added := c.pending.addDevice(r, device, placed.Kind)
	added.wasRunning = true
	added.account = owner.account
	added.speed = owner.speed
	added.hasSpeed = true
	role := placed.Kind.Role()
	if !role.IsModule() {
		c.runtime.ReadDriverState(slot, &added.driver)
		return
	}
	block := old.chunk.Block(placed.Cell)
	block.State = world.State{}
	if role == world.RoleNumber || role == world.RoleChip {
		block.State = c.runtime.ModuleState(slot.Owner, c.wiring.Modules(slot.Owner).FindModule(old.deviceKey(oldDevice)))
	}
	if block.Design != nil {
		// A chip that is marked as oscillating stays marked.
		block.On = c.runtime.On(slot.Signal)
	}
	c.pending.addModule(&block)
}

// replaceRegion applies edit to r, and makes pending the devices in it that are new or in an invalid construct.
func (c *Compiler) replaceRegion(r *Region, edit *Edit) {
	if edit.Layout == nil && r.lockingEdit == nil {
		c.wiring.regions.removeRegion(r)
		return
	}
	old := r.replaceLayout(edit)
	for device, placed := range edit.Layout.Devices() {
		oldDevice, existed := old.layout.Signal(placed.Cell, world.East)
		if existed && edit.Cells != nil && !edit.Cells.Has(placed.Cell) {
			r.slots[device] = old.slots[oldDevice]
			if c.wiring.constructs[r.slots[device].Owner].invalid {
				c.detachDevice(&old, oldDevice, r, device)
			}
			continue
		}
		added := c.pending.addPlacedDevice(r, device, edit)
		if placed.Kind.Role() == world.RoleFlipFlop && added.driver.LastClock == world.ClockUnsampled {
			c.unsampled = append(c.unsampled, deviceRef{r.id, uint32(device)})
		}
	}
}
