package compile

import (
	"slices"

	"gatecraft/internal/spare"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// Job recompiles some constructs on a copy of a [Wiring], so that the original stays in use meanwhile.
//
// It locks those constructs and the cells that it edits, from its creation until [Installer.Commit]. Until then the
// Wiring describes them as they were, and must get no edit whose [Survey] has TouchesLocked or IsLarge set. A Wiring
// has at most one Job at a time.
type Job struct {
	edits     []Edit
	lockedIDs []kernel.ConstructID

	// These fields are the Wiring as it was. constructs is shared with it, so only the devices and modules of locked
	// entries may be read. regions is indexed by id, and shares its slots and nets until either side writes them.
	constructs      []constructWiring
	regions         []Region
	lastNetID       netID
	spareConstructs spare.Array[constructWiring]
	spareFreeNetIDs spare.Array[netID]

	// Compiling sets the other fields. wiring is the copy, in which the new constructs have the ids of their Runtime.
	wiring *Wiring
	// constructIDs and netIDs list the new constructs and their nets, and oldNetIDs the nets of the locked constructs.
	constructIDs      []kernel.ConstructID
	netIDs, oldNetIDs []netID
	updates           []regionUpdate
}

// NewJob locks the constructs ids and the cells of edits, and returns the job that recompiles them. ids must include
// the Constructs of the [Survey] of edits. The job keeps both slices.
func (w *Wiring) NewJob(edits []Edit, ids []kernel.ConstructID) *Job {
	w.hasLocks = true
	j := &Job{edits: edits, lockedIDs: ids, constructs: w.constructs, lastNetID: w.nets.lastID}
	j.spareConstructs = spare.Plan(w.constructs)
	j.spareFreeNetIDs = spare.Plan(w.nets.freeIDs)
	for index := range edits {
		edit := &edits[index]
		r := w.Region(edit.Pos)
		if r == nil && edit.Layout != nil {
			r = w.regions.addRegion(edit.Pos)
		}
		if r != nil {
			r.lockingEdit = edit
			r.version++
		}
	}
	for _, id := range ids {
		w.constructs[id].isLocked = true
	}
	j.regions = make([]Region, len(w.regions.byID))
	for id, r := range w.regions.byID {
		if r != nil {
			r.sharesSlots = true
			r.sharesNets = true
			j.regions[id] = *r
		}
	}
	return j
}

// CompileEdits applies the edits of j to its copy of the wiring. runtime must have the state of the locked constructs,
// and may give the new ones any ids. Any goroutine may call it, once.
func (j *Job) CompileEdits(runtime Runtime) {
	j.copyWiring()
	compiler := NewCompiler(j.wiring, runtime)
	deviceCount := 0
	for _, id := range j.lockedIDs {
		compiler.invalidator.invalidateConstruct(id)
		deviceCount += j.wiring.DeviceCount(id)
	}
	for index := range j.edits {
		deviceCount += len(j.edits[index].Layout.Devices())
	}
	compiler.pending.reserveDevices(deviceCount)
	// There is only one round, so runtime is never asked for the state of a new construct.
	compiler.applyRound(slices.Clone(j.edits))
	compiler.sampleClocks()
	j.collectResults()
}

// Recompile is [Job.CompileEdits] for a job with one construct and no edit. See [Compiler.Recompile].
func (j *Job) Recompile(runtime Runtime, options Options) *graph.Graph {
	j.copyWiring()
	construct := &j.wiring.constructs[j.lockedIDs[0]]
	construct.devices = slices.Clone(construct.devices)
	_, g := NewCompiler(j.wiring, runtime).Recompile(j.lockedIDs[0], options)
	j.collectResults()
	return g
}

// copyWiring sets j.wiring. It has only the locked constructs, and its nets have no owner until they are published.
func (j *Job) copyWiring() {
	j.wiring = &Wiring{
		regions:    regionTable{byPos: map[world.ChunkPos]*Region{}, byID: make([]*Region, len(j.regions))},
		nets:       newNetTable(j.lastNetID),
		constructs: make([]constructWiring, len(j.constructs)),
	}
	for _, id := range j.lockedIDs {
		j.wiring.constructs[id] = constructWiring{devices: j.constructs[id].devices, modules: j.constructs[id].modules}
	}
	copies := slices.Clone(j.regions)
	for id := range copies {
		r := &copies[id]
		if r.layout == nil && r.lockingEdit == nil {
			continue
		}
		r.lockingEdit = nil
		j.wiring.regions.byID[id] = r
		j.wiring.regions.byPos[r.pos] = r
		for face, neighbor := range r.neighbors {
			if neighbor != nil {
				r.neighbors[face] = &copies[neighbor.id] // The id of a region never changes.
			}
		}
	}
}

// collectResults lists what j.wiring has that the original has not.
func (j *Job) collectResults() {
	nets := &j.wiring.nets
	j.oldNetIDs = nets.freeIDs
	for id := netID(1); id <= nets.lastID; id++ {
		if nets.getNet(id).owner == 0 {
			continue
		}
		j.netIDs = append(j.netIDs, id)
		if id <= j.lastNetID {
			j.oldNetIDs = append(j.oldNetIDs, id)
		}
	}
	newSlots := j.markNewSlots()
	for id, r := range j.wiring.regions.byID {
		update := regionUpdate{original: &j.regions[id], compiled: r, isNewSlot: newSlots[id]}
		if r != nil {
			update.markNewNets(nets)
		}
		if update.original.lockingEdit != nil || r != nil && r.version != update.original.version {
			j.updates = append(j.updates, update)
		}
	}
}

// markNewSlots sets j.constructIDs, and returns the regionUpdate.isNewSlot of each region.
func (j *Job) markNewSlots() [][]bool {
	marks := make([][]bool, len(j.regions))
	for id := range j.wiring.constructs {
		devices := j.wiring.constructs[id].devices
		if devices != nil {
			j.constructIDs = append(j.constructIDs, kernel.ConstructID(id))
		}
		device := 0
		for _, key := range devices {
			r := j.wiring.regions.byID[key.region]
			if marks[key.region] == nil {
				marks[key.region] = make([]bool, len(r.slots))
			}
			device = r.findDevice(key.cell, device+1)
			marks[key.region][device] = true
		}
	}
	return marks
}
