package interest

import "math"

const (
	// extent bounds the coordinates, in blocks. A position beyond it is clamped.
	extent = 1 << 20
	// rowsPerRange is the number of grid rows that span the mean range. With more than one, most players adjacent in a
	// row are in range, so a crowd is detected early.
	rowsPerRange = 1.25
)

// grid finds the players in range of one another. It stores only occupied rows, each sorted by X, so empty space costs
// nothing and ranges may differ.
type grid struct {
	entries []gridEntry
	rows    []gridRow

	order, scratch []keyedPlayer
	found          []int32
}

type gridEntry struct {
	x, z   float64
	player int32
	// row is an index into the grid's rows.
	row int32
}

// gridRow is the entries from start up to end, whose Z is at least low and at most high.
type gridRow struct {
	start, end int
	low, high  float64
}

// offsetFromBorder returns the distance of the coordinate v from the low border of the world.
func offsetFromBorder(v float64) float64 { return min(max(v, -extent), extent) + extent }

// getColumnKey returns the sort key of x within a row. It is coarse, so that the radix sort has fewer passes.
func getColumnKey(x float64) uint64 { return uint64(offsetFromBorder(x)) }

func (g *grid) indexPoints(points []Point) {
	var ranges float64
	for _, p := range points {
		ranges += p.Range
	}
	height := max(ranges/float64(max(len(points), 1))/rowsPerRange, 1)
	g.order, g.scratch = resize(g.order, len(points)), resize(g.scratch, len(points))
	for i, p := range points {
		g.order[i] = keyedPlayer{uint64(offsetFromBorder(p.Z)/height)<<32 | getColumnKey(p.X), int32(i)}
	}
	sortByKey(g.order, g.scratch)

	g.entries = resize(g.entries, len(points))
	g.found = resize(g.found, len(points))
	g.rows = g.rows[:0]
	for i, item := range g.order {
		if i == 0 || item.key>>32 != g.order[i-1].key>>32 {
			g.rows = append(g.rows, gridRow{start: i, low: math.Inf(1), high: math.Inf(-1)})
		}
		p := points[item.player]
		r := &g.rows[len(g.rows)-1]
		r.end = i + 1
		r.low = min(r.low, p.Z)
		r.high = max(r.high, p.Z)
		g.entries[i] = gridEntry{p.X, p.Z, item.player, int32(len(g.rows) - 1)}
	}
}

// findInRange returns the others in range of p, whose entry is g.entries[index]. It stops early once it has more than
// limit. The list is unsorted, and valid until the next call.
func (g *grid) findInRange(index int, p Point, limit int) []int32 {
	// An entry may be out of order by the width of a column.
	west := p.X - p.Range - 1
	east := p.X + p.Range + 1
	own := int(g.entries[index].row)
	n := g.scanOutward(g.rows[own], index, p, limit)
	for r := own - 1; n <= limit && r >= 0 && p.Z-g.rows[r].high <= p.Range; r-- {
		n = g.scanEntries(g.rows[r].seekEntries(g.entries, west), east, p, n, limit)
	}
	for r := own + 1; n <= limit && r < len(g.rows) && g.rows[r].low-p.Z <= p.Range; r++ {
		n = g.scanEntries(g.rows[r].seekEntries(g.entries, west), east, p, n, limit)
	}
	return g.found[:n]
}

// scanOutward searches r, the row of p, outward from the entry at index, and returns the number found. It alternates
// between both directions, so that the members of one crowd do not each scan the whole of an adjacent crowd.
func (g *grid) scanOutward(r gridRow, index int, p Point, limit int) (n int) {
	entries := g.entries[r.start:r.end]
	found := g.found
	west := p.X - p.Range - 1
	east := p.X + p.Range + 1
	w := index - r.start - 1
	e := index - r.start + 1
	for more := true; more && n <= limit; {
		more = false
		if w >= 0 && entries[w].x >= west {
			found[n] = entries[w].player
			n += boolToInt(p.isInRange(entries[w].x, entries[w].z))
			w, more = w-1, true
		}
		if e < len(entries) && entries[e].x <= east {
			found[n] = entries[e].player
			n += boolToInt(p.isInRange(entries[e].x, entries[e].z))
			e, more = e+1, true
		}
	}
	return n
}

// scanEntries appends the entries up to east that are in range of p to the n players in g.found, and returns the new
// count.
func (g *grid) scanEntries(entries []gridEntry, east float64, p Point, n, limit int) int {
	found := g.found
	for i := range entries {
		e := &entries[i]
		if e.x > east || n > limit {
			break
		}
		found[n] = e.player
		n += boolToInt(p.isInRange(e.x, e.z))
	}
	return n
}

// seekEntries returns the entries of r, starting no later than the first one whose X is at least x plus a column.
func (r gridRow) seekEntries(entries []gridEntry, x float64) []gridEntry {
	start := r.start
	for n := r.end - r.start; n > 1; n -= n / 2 {
		start += n / 2 & -boolToInt(entries[start+n/2].x < x)
	}
	return entries[start:r.end]
}
