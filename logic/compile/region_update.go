package compile

// regionUpdate is what a [Job] has changed in one region.
type regionUpdate struct {
	// original is a copy of the region at the start of the job. compiled is the result, or nil if it has no parts.
	original, compiled *Region
	// isNewSlot and isNewNet mark the entries of compiled that belong to new constructs. Each is nil if there are none.
	isNewSlot, isNewNet []bool
}

// markNewNets sets u.isNewNet from nets, which is the table of the job. It gives u.compiled nets of its own if so.
func (u *regionUpdate) markNewNets(nets *netTable) {
	for segment, id := range u.compiled.nets {
		if nets.getNet(id).owner == 0 {
			continue
		}
		if u.isNewNet == nil {
			u.isNewNet = make([]bool, len(u.compiled.nets))
		}
		u.isNewNet[segment] = true
		u.compiled.setNet(segment, id)
	}
}

// applyUpdate installs u, whose new slots and nets have their final ids, in wiring, and unlocks the region.
func (u *regionUpdate) applyUpdate(wiring *Wiring) {
	r := wiring.regions.byID[u.original.id]
	if r.NextLayout() == nil {
		wiring.regions.removeRegion(r)
		return
	}
	// The arrays of u.compiled may be those of the original, which a snapshot can share.
	result := u.compiled
	if r.version != u.original.version {
		result = u.mergeRegion(wiring, r)
	}
	r.chunk = result.chunk
	r.layout = result.layout
	r.slots = result.slots
	r.nets = result.nets
	r.sharesSlots = result.sharesSlots
	r.sharesNets = result.sharesNets
	r.lockingEdit = nil
	r.version++
}

// mergeRegion returns the new slots and nets of u together with the others of current, in which other constructs have
// been recompiled since the job started. The three layouts can all differ.
func (u *regionUpdate) mergeRegion(wiring *Wiring, current *Region) *Region {
	merged := &Region{chunk: current.chunk, layout: current.layout}
	if current.lockingEdit != nil {
		merged.chunk = current.lockingEdit.Chunk
		merged.layout = current.lockingEdit.Layout
	}
	merged.slots = make([]Slot, len(merged.layout.Devices()))
	merged.nets = make([]netID, merged.layout.SegmentCount())
	for device, isNew := range u.isNewSlot {
		if isNew {
			merged.slots[merged.findDevice(u.compiled.layout.Devices()[device].Cell, device)] = u.compiled.slots[device]
		}
	}
	for device, placed := range merged.layout.Devices() {
		if merged.slots[device].Owner == 0 {
			merged.slots[device] = current.slots[current.findDevice(placed.Cell, device)]
		}
	}
	if current.layout != nil {
		merged.layout.MapSegments(current.layout, func(segment, currentSegment int) {
			if id := current.nets[currentSegment]; !wiring.constructs[wiring.nets.getNet(id).owner].isLocked {
				merged.nets[segment] = id
			}
		})
	}
	if u.isNewNet != nil {
		merged.layout.MapSegments(u.compiled.layout, func(segment, compiledSegment int) {
			if u.isNewNet[compiledSegment] {
				merged.nets[segment] = u.compiled.nets[compiledSegment]
			}
		})
	}
	return merged
}
