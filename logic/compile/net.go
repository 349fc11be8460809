package compile

import (
	"gatecraft/logic/kernel"
	"gatecraft/logic/layout"
)

// netID identifies a net that touches a device. All other wires are always off, and share net 0.
type netID uint32

type net struct {
	// signal is that of the only driver of the net, or of the join of several, or 0. For a bus it is bit 0.
	signal kernel.Signal
	owner  kernel.ConstructID
	// busIndex is the index in moduleTable.buses of the owner plus 1, or 0 for a net of one bit.
	busIndex uint32
}

// netPageSize is the number of nets in one page of a netTable.
const netPageSize = 512

// netTable joins the segments of chunks into nets across chunk borders.
type netTable struct {
	// pages holds the nets from 0 to lastID. Growing it moves no net, so it takes constant time.
	pages   []*[netPageSize]net
	lastID  netID
	freeIDs []netID
	// stack is the scratch space of floodFillNet.
	stack []segmentRef
}

type segmentRef struct {
	region  *Region
	segment int
}

// newNetTable returns a table in which the nets from 0 to lastID are allocated, and have no owner.
func newNetTable(lastID netID) netTable {
	t := netTable{lastID: lastID}
	for range lastID/netPageSize + 1 {
		t.pages = append(t.pages, new([netPageSize]net))
	}
	return t
}

func (t *netTable) getNet(id netID) *net { return &t.pages[id/netPageSize][id%netPageSize] }

func (t *netTable) allocateNet() netID {
	if count := len(t.freeIDs); count > 0 {
		id := t.freeIDs[count-1]
		t.freeIDs = t.freeIDs[:count-1]
		return id
	}
	t.lastID++
	if t.lastID%netPageSize == 0 {
		t.pages = append(t.pages, new([netPageSize]net))
	}
	return t.lastID
}

func (t *netTable) freeNet(id netID) {
	*t.getNet(id) = net{}
	t.freeIDs = append(t.freeIDs, id)
}

// findOrTraceNet returns the net of segment in r. If it has none, it traces a new one.
func (t *netTable) findOrTraceNet(r *Region, segment int) netID {
	if id := r.nets[segment]; id != 0 {
		return id
	}
	id := t.allocateNet()
	t.floodFillNet(r, segment, id)
	return id
}

// eraseNet frees the net of segment in r, and returns the construct that owned it, or 0.
func (t *netTable) eraseNet(r *Region, segment int) kernel.ConstructID {
	id := r.nets[segment]
	if id == 0 {
		return 0
	}
	owner := t.getNet(id).owner
	t.floodFillNet(r, segment, 0)
	t.freeNet(id)
	return owner
}

// floodFillNet assigns id to segment in r and to all segments that are connected to it across chunk borders.
func (t *netTable) floodFillNet(r *Region, segment int, id netID) {
	r.setNet(segment, id)
	for {
		for _, port := range r.layout.SegmentPorts(segment) {
			if next, ok := r.findJoinedSegment(port); ok && next.region.nets[next.segment] != id {
				next.region.setNet(next.segment, id)
				t.stack = append(t.stack, next)
			}
		}
		if len(t.stack) == 0 {
			return
		}
		next := t.stack[len(t.stack)-1]
		r = next.region
		segment = next.segment
		t.stack = t.stack[:len(t.stack)-1]
	}
}

// findJoinedSegment returns the segment that port of r joins in the next chunk, and whether there is one.
func (r *Region) findJoinedSegment(port layout.Port) (segmentRef, bool) {
	neighbor := r.neighbors[port.Dir]
	if neighbor == nil {
		return segmentRef{}, false
	}
	cell, _ := port.Cell.Step(port.Dir)
	signal, ok := neighbor.layout.Signal(cell, port.Dir)
	segment := signal - len(neighbor.slots)
	return segmentRef{neighbor, segment}, ok && segment >= 0 && port.Conductor.Joins(neighbor.chunk.Conductor(cell))
}
