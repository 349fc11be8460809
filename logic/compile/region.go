package compile

import (
	"slices"

	"gatecraft/logic/kernel"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Region is the wiring of one chunk that contains parts.
type Region struct {
	id        uint32
	pos       world.ChunkPos
	chunk     *world.Chunk
	layout    *layout.Layout
	neighbors [6]*Region
	// slots has an entry for each device of layout, and nets has one for each segment.
	slots   []Slot
	nets    []netID
	version uint32
	// sharesSlots and sharesNets are set while a [FrozenRegion] or a [Job] may read slots and nets.
	sharesSlots, sharesNets bool
	// edited is set from the invalidation for an edit until that edit replaces layout.
	edited bool
	// isSurveyed is set during a [Survey] that includes everything in the region.
	isSurveyed bool
	// lockingEdit is nil unless a [Job] edits the region. It then has the cells that the job edits, and the chunk and
	// the layout that the region is to get from its commit.
	lockingEdit *Edit
}

// Slot locates a compiled device.
type Slot struct {
	// Signal is the output of the device, or what it shows if it has none.
	Signal kernel.Signal
	Owner  kernel.ConstructID
}

// newPendingSlot returns the Slot of a device while it is being compiled, which holds its index in the pendingSet.
func newPendingSlot(index uint32) Slot { return Slot{Owner: kernel.ConstructID(index)} }

func (s Slot) pendingIndex() uint32 { return uint32(s.Owner) }

// deviceRef identifies a device by its region and its index in the present layout.
type deviceRef struct{ region, device uint32 }

// DeviceKey identifies a device by its region and its cell, so it stays valid when the layout is replaced.
type DeviceKey struct {
	region uint32
	cell   world.Cell
}

// Layout returns the layout of the chunk.
func (r *Region) Layout() *layout.Layout { return r.layout }

// Slots returns the slot of each device of the layout, for reading.
func (r *Region) Slots() []Slot { return r.slots }

// Version returns a number that changes whenever a signal of the chunk gets another address.
func (r *Region) Version() uint32 { return r.version }

func (r *Region) deviceKey(device int) DeviceKey {
	return DeviceKey{r.id, r.layout.Devices()[device].Cell}
}

// findDevice returns the index of the device in cell. It tries the index hint first, which is cheaper than a lookup.
func (r *Region) findDevice(cell world.Cell, hint int) int {
	if devices := r.layout.Devices(); hint < len(devices) && devices[hint].Cell == cell {
		return hint
	}
	device, _ := r.layout.Signal(cell, world.East)
	return device
}

// findAdjacent returns the region and the signal index on the far side of face of cell, and whether there is a signal.
func (r *Region) findAdjacent(cell world.Cell, face world.Dir) (*Region, int, bool) {
	next, crossed := cell.Step(face)
	if crossed {
		r = r.neighbors[face]
		if r == nil {
			return nil, 0, false
		}
	}
	signal, ok := r.layout.Signal(next, face)
	return r, signal, ok
}

// prepareSlotWrite copies slots if they are shared.
func (r *Region) prepareSlotWrite() {
	if r.sharesSlots {
		r.slots = slices.Clone(r.slots)
		r.sharesSlots = false
	}
	r.version++
}

// setNet assigns id to segment. It copies nets if they are shared.
func (r *Region) setNet(segment int, id netID) {
	if r.sharesNets {
		r.nets = slices.Clone(r.nets)
		r.sharesNets = false
	}
	r.nets[segment] = id
	r.version++
}

// replaceLayout gives r the chunk and the layout of edit, with empty slots, and returns a copy of the old r.
func (r *Region) replaceLayout(edit *Edit) (old Region) {
	old = *r
	r.chunk = edit.Chunk
	r.layout = edit.Layout
	r.sharesSlots = false
	r.sharesNets = false
	r.edited = false
	r.slots = make([]Slot, len(edit.Layout.Devices()))
	r.nets = make([]netID, edit.Layout.SegmentCount())
	r.version++
	if old.layout != nil && r.layout != nil {
		// The net of a segment that the edit changed has been erased, so all cells of a segment give the same net.
		r.layout.MapSegments(old.layout, func(segment, oldSegment int) { r.nets[segment] = old.nets[oldSegment] })
	}
	return old
}

// NextLayout returns the layout of [Region.Preview]. r may be nil.
func (r *Region) NextLayout() *layout.Layout {
	switch {
	case r == nil:
		return nil
	case r.lockingEdit != nil:
		return r.lockingEdit.Layout
	default:
		return r.layout
	}
}

// Preview returns r or, while a [Job] edits it, a copy with the new layout. In that copy, the parts that the edit
// keeps have their old signals, and the others are off.
func (r *Region) Preview() *Region {
	edit := r.lockingEdit
	if edit == nil {
		return r
	}
	if edit.Layout == nil {
		return nil
	}
	preview := *r
	preview.replaceLayout(edit)
	for device, placed := range edit.Layout.Devices() {
		if edit.Cells != nil && !edit.Cells.Has(placed.Cell) && r.layout != nil {
			preview.slots[device] = r.slots[r.findDevice(placed.Cell, device)]
		}
	}
	return &preview
}

// FrozenRegion is an immutable view of a [Region], which any goroutine may read.
type FrozenRegion struct {
	Pos    world.ChunkPos
	Layout *layout.Layout
	Slots  []Slot
	id     uint32
}

// DeviceKey returns the key of the device in cell.
func (r FrozenRegion) DeviceKey(cell world.Cell) DeviceKey { return DeviceKey{r.id, cell} }

type regionTable struct {
	byPos map[world.ChunkPos]*Region
	// byID has nil for each id in freeIDs.
	byID    []*Region
	freeIDs []uint32
}

// addRegion returns a new region without a layout, linked to its neighbors.
func (t *regionTable) addRegion(pos world.ChunkPos) *Region {
	r := &Region{id: uint32(len(t.byID)), pos: pos}
	if count := len(t.freeIDs); count > 0 {
		r.id = t.freeIDs[count-1]
		t.freeIDs = t.freeIDs[:count-1]
		t.byID[r.id] = r
	} else {
		t.byID = append(t.byID, r)
	}
	t.byPos[pos] = r
	for _, dir := range world.Dirs {
		if neighbor := t.byPos[pos.Step(dir)]; neighbor != nil {
			r.neighbors[dir] = neighbor
			neighbor.neighbors[dir.Opposite()] = r
		}
	}
	return r
}

func (t *regionTable) removeRegion(r *Region) {
	for dir, neighbor := range r.neighbors {
		if neighbor != nil {
			neighbor.neighbors[world.Dir(dir).Opposite()] = nil
		}
	}
	delete(t.byPos, r.pos)
	t.byID[r.id] = nil
	t.freeIDs = append(t.freeIDs, r.id)
}

func (t *regionTable) deviceKey(ref deviceRef) DeviceKey {
	return t.byID[ref.region].deviceKey(int(ref.device))
}

func (t *regionTable) devicePos(key DeviceKey) world.Pos { return t.byID[key.region].pos.At(key.cell) }
