package compile

import (
	"slices"

	"gatecraft/logic/kernel"
)

// The work of an [Installer] is counted in units of a few nanoseconds.
const (
	// InstallWorkPerDevice is the work that takes as long as compiling one device.
	InstallWorkPerDevice = 64
	workPerConstruct     = 64
	workPerNet           = 2
	slotsPerWork         = 2
	// netsPerGroup is the number of nets between two calls of a [WorkMeter].
	netsPerGroup = 64
)

// WorkMeter is told of work that has been done. It may suspend its caller until there is time for more.
type WorkMeter func(work int)

// Installer moves the result of a [Job] into the [Wiring] that it was copied from. Call its methods in the order of
// their declaration. Edits that the job admits may be applied during any call of the [WorkMeter].
type Installer struct {
	wiring *Wiring
	job    *Job
	meter  WorkMeter
	// constructIDs and netIDs map the ids of the job to those of wiring.
	constructIDs []kernel.ConstructID
	netIDs       []netID
}

// NewInstaller returns the Installer of job, which has been compiled. It reads only job, so any goroutine may call it.
// idCount is an estimate of the highest id of a new construct in wiring.
func NewInstaller(wiring *Wiring, job *Job, idCount int, meter WorkMeter) *Installer {
	job.spareConstructs.Allocate(idCount)
	job.spareFreeNetIDs.Allocate(int(job.lastNetID))
	return &Installer{
		wiring:       wiring,
		job:          job,
		meter:        meter,
		constructIDs: make([]kernel.ConstructID, len(job.wiring.constructs)),
		netIDs:       make([]netID, job.wiring.nets.lastID+1),
	}
}

// Prepare adds the new constructs and nets to the wiring, where no part refers to them yet. adopt must move the given
// construct of the job's [Runtime] to that of the wiring, and return its id there.
func (n *Installer) Prepare(adopt func(kernel.ConstructID) kernel.ConstructID) {
	n.wiring.constructs = n.job.spareConstructs.Replace(n.wiring.constructs)
	for _, id := range n.job.constructIDs {
		n.constructIDs[id] = adopt(id)
		n.addConstruct(id)
	}
	for ids := range slices.Chunk(n.job.netIDs, netsPerGroup) {
		for _, id := range ids {
			compiled := *n.job.wiring.nets.getNet(id)
			compiled.signal = n.relocateSignal(compiled.signal, compiled.owner)
			compiled.owner = n.constructIDs[compiled.owner]
			n.netIDs[id] = n.wiring.nets.allocateNet()
			*n.wiring.nets.getNet(n.netIDs[id]) = compiled
		}
		n.meter(workPerNet * len(ids))
	}
	for index := range n.job.updates {
		n.relocateRegion(&n.job.updates[index])
	}
}

// Commit makes every part refer to the new constructs, and releases the locks. It takes time for each chunk, but not
// for each device.
func (n *Installer) Commit() {
	for index := range n.job.updates {
		n.job.updates[index].applyUpdate(n.wiring)
	}
	n.wiring.hasLocks = false
}

// FreeReplaced removes the old constructs and nets. free must remove the given construct from the [Runtime].
func (n *Installer) FreeReplaced(free func(kernel.ConstructID)) {
	for _, id := range n.job.lockedIDs {
		n.wiring.constructs[id] = constructWiring{}
		free(id)
		n.meter(workPerConstruct)
	}
	n.wiring.nets.freeIDs = n.job.spareFreeNetIDs.Replace(n.wiring.nets.freeIDs)
	for ids := range slices.Chunk(n.job.oldNetIDs, netsPerGroup) {
		for _, id := range ids {
			n.wiring.nets.freeNet(id)
		}
		n.meter(workPerNet * len(ids))
	}
}

// addConstruct copies the wiring of the job's construct id.
func (n *Installer) addConstruct(id kernel.ConstructID) {
	compiled := n.job.wiring.constructs[id]
	n.wiring.setConstruct(n.constructIDs[id], compiled)
	n.meter(workPerConstruct)
	if compiled.modules == nil {
		return
	}
	for _, module := range compiled.modules.others {
		n.relocateSignals(module.Bits, id)
	}
	for _, signals := range compiled.modules.buses {
		n.relocateSignals(signals, id)
	}
}

func (n *Installer) relocateSignals(signals []kernel.Signal, owner kernel.ConstructID) {
	for bit, signal := range signals {
		signals[bit] = n.relocateSignal(signal, owner)
	}
	n.meter(len(signals))
}

func (n *Installer) relocateRegion(update *regionUpdate) {
	for device, isNew := range update.isNewSlot {
		if slot := &update.compiled.slots[device]; isNew {
			*slot = Slot{n.relocateSignal(slot.Signal, slot.Owner), n.constructIDs[slot.Owner]}
		}
	}
	for segment, isNew := range update.isNewNet {
		if id := &update.compiled.nets[segment]; isNew {
			*id = n.netIDs[*id]
		}
	}
	n.meter((len(update.isNewSlot) + len(update.isNewNet)) / slotsPerWork)
}

// relocateSignal returns the final address of signal, which belongs to the job's construct owner or is 0.
func (n *Installer) relocateSignal(signal kernel.Signal, owner kernel.ConstructID) kernel.Signal {
	if signal == 0 {
		return 0
	}
	return signal + kernel.Signal(n.constructIDs[owner]-owner)<<6
}
