package avatarsync

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

const (
	// reportTicks is the longest time between a node's reports.
	reportTicks = 5
	// boxMargin is how far a node's box reaches beyond its avatars, in blocks, so that they seldom leave it between
	// reports.
	boxMargin = 8
)

// report says roughly where a node's avatars are.
type report struct {
	// idPrefix is the prefix of the node's visitor ids.
	idPrefix uint32
	// columns is sorted by X. If it is empty, box is meaningless.
	columns []occupiedColumn
	box     world.Box
	// radius is the largest view radius in columns.
	radius int
}

// occupiedColumn is a column that has avatars in it, with their largest view radius.
type occupiedColumn struct {
	world.ColumnPos
	radius int
}

func (r *report) intersects(box world.Box) bool { return len(r.columns) > 0 && r.box.Intersects(box) }

// findNearest returns the distance, in blocks, from position to the nearest occupied column whose view range plus
// margin includes it. It returns false if there is none.
func (r *report) findNearest(position world.Vec, margin float64) (distance float64, seen bool) {
	reach := replication.Range(r.radius) + margin
	if position.Z < float64(r.box.Min.Z)-reach || position.Z > float64(r.box.Max.Z)+reach {
		return 0, false
	}
	gap := func(v float64, column int32) float64 {
		return max(math.Abs(v-(float64(column)+0.5)*world.ChunkSize)-world.ChunkSize/2, 0)
	}
	west := int32(math.Floor((position.X - reach) / world.ChunkSize))
	east := int32(math.Floor((position.X + reach) / world.ChunkSize))
	first, _ := slices.BinarySearchFunc(
		r.columns,
		west,
		func(s occupiedColumn, x int32) int { return cmp.Compare(s.X, x) },
	)
	minSquare := math.Inf(1)
	for _, s := range r.columns[first:] {
		if s.X > east {
			break
		}
		dx := gap(position.X, s.X)
		dz := gap(position.Z, s.Z)
		sees := replication.Range(s.radius) + margin
		if square := dx*dx + dz*dz; square < minSquare && square <= sees*sees {
			minSquare = square
		}
	}
	return math.Sqrt(minSquare), !math.IsInf(minSquare, 1)
}

// sendReport reports when that is due, and in the very tick in which an avatar is outside the last box.
//
// A report has the id prefix; a list of occupied columns, each with the X offset from the previous one, Z and radius;
// the box; and a list of the other nodes, each with the tick up to which none of its updates has been lost.
func (c *Synchronizer) sendReport(local []*replication.Avatar) {
	r := &c.lastReport
	outside := func(a *replication.Avatar) bool { return len(r.columns) == 0 || !r.box.Contains(a.Body().Feet.Block()) }
	if !c.isReportDue && c.tick-c.reportedAt < reportTicks && !slices.ContainsFunc(local, outside) {
		return
	}
	c.isReportDue = false
	c.reportedAt = c.tick
	r.summarize(local)
	b := codec.AppendUint(codec.AppendUint(c.beginMessage(kindReport), c.idPrefix), len(r.columns))
	x := int32(0)
	for _, s := range r.columns {
		b = codec.AppendUint(codec.AppendInts(b, s.X-x, s.Z), s.radius)
		x = s.X
	}
	b = codec.AppendUint(appendBox(b, r.box), len(c.peers))
	for _, p := range c.peers {
		b = codec.AppendUint(codec.AppendBytes(b, string(p.id)), p.contiguousTick)
	}
	c.sendMessage(cluster.Everyone, b)
}

func (r *report) summarize(local []*replication.Avatar) {
	r.columns = r.columns[:0]
	r.box = world.Box{}
	for i, a := range local {
		feet := a.Body().Feet
		if i == 0 {
			r.box = world.Box{Min: feet.Block(), Max: feet.Block()}
		}
		r.columns, r.box = append(r.columns, occupiedColumn{feet.Column(), a.Profile().Radius}), r.box.Extend(feet.Block())
	}
	margin := world.Pos{X: boxMargin, Y: boxMargin, Z: boxMargin}
	r.box = world.Box{Min: r.box.Min.Sub(margin), Max: r.box.Max.Add(margin)}
	slices.SortFunc(
		r.columns,
		func(a, b occupiedColumn) int { return cmp.Or(int(a.X-b.X), int(a.Z-b.Z), b.radius-a.radius) },
	)
	r.columns = slices.CompactFunc(r.columns, func(a, b occupiedColumn) bool { return a.ColumnPos == b.ColumnPos })
}

func (c *Synchronizer) handleReport(p *peer, r *codec.Reader) {
	next := report{idPrefix: r.Uint32(), columns: make([]occupiedColumn, r.Count(3))}
	x := int32(0)
	for i := range next.columns {
		x += r.Int32()
		next.columns[i] = occupiedColumn{world.ColumnPos{X: x, Z: r.Int32()}, readRadius(r)}
		next.radius = max(next.radius, next.columns[i].radius)
	}
	next.box = readBox(r)
	var contiguousTick uint32
	for range r.Count(2) {
		if id, tick := r.Bytes(), r.Uint32(); string(id) == string(c.self) {
			contiguousTick = tick
		}
	}
	if r.Close() != nil {
		return
	}
	p.report = next
	p.isStale = true
	p.acknowledge(contiguousTick, c.tick)
	if next.idPrefix == c.idPrefix && p.id < c.self {
		c.chooseIDPrefix()
	}
}
