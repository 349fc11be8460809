package interest

// noTwin is the twin of an edge of the frame.
const noTwin = -1

// triangulation is the Delaunay triangulation of some sites and a frame far around them. The frame
// spares every special case, and hides only links that have no empty circle narrower than the world.
//
// Triangle t has the edges 3t, 3t+1 and 3t+2, anticlockwise.
type triangulation struct {
	sites []site
	// from is the site at which each edge starts, and twin the same edge in the triangle beyond.
	from, twin []int32
	// uncheckedEdges holds the edges opposite the newest site, which may have to be flipped.
	uncheckedEdges []int32
}

func nextEdge(edge int32) int32 { return edge + 1 - 3*int32(boolToInt(uint32(edge)%3 == 2)) }

func (t *triangulation) build(l *siteLayout) {
	n := int32(len(l.order))
	t.sites = l.sites
	t.from = append(t.from[:0], n, n+1, n+2, n+2, n+3, n)
	t.twin = append(t.twin[:0], noTwin, noTwin, 5, noTwin, noTwin, 2)
	for _, item := range l.order {
		// The newest triangle is at or near the site before, which is near this one.
		t.splitTriangle(t.locateTriangle(int32(len(t.from)-3), t.sites[item.player]), item.player)
		t.legalizeEdges()
	}
}

// locateTriangle walks from the triangle of edge to one that contains s, and returns its first edge.
func (t *triangulation) locateTriangle(edge int32, s site) int32 {
	for cleared := 0; cleared < 3; {
		after := nextEdge(edge)
		if isClockwise(t.sites[t.from[edge]], t.sites[t.from[after]], s) {
			edge = nextEdge(t.twin[edge])
			cleared = 1
		} else {
			edge, cleared = after, cleared+1
		}
	}
	return edge - edge%3
}

// splitTriangle inserts the site added into the triangle whose first edge is e, making three. If the site is on an
// edge, one of them is degenerate, and the first flip removes it. Each has added as its last corner.
func (t *triangulation) splitTriangle(e, added int32) {
	a := t.from[e]
	b := t.from[e+1]
	c := t.from[e+2]
	f := int32(len(t.from))
	g := int32(len(t.from) + 3)
	t.from = append(t.from, b, c, added, c, a, added)
	t.twin = append(t.twin, noTwin, g+2, e+1, noTwin, e+2, f+1)
	t.linkTwins(f, t.twin[e+1])
	t.linkTwins(g, t.twin[e+2])
	t.from[e+2] = added
	t.twin[e+1] = f + 2
	t.twin[e+2] = g + 1
	t.uncheckedEdges = append(t.uncheckedEdges, e, f, g)
}

// legalizeEdges flips edges until no circumcircle contains the newest site. Every unchecked edge is the first edge of
// its triangle.
func (t *triangulation) legalizeEdges() {
	from := t.from
	twin := t.twin
	sites := t.sites
	unchecked := t.uncheckedEdges
	for len(unchecked) > 0 {
		e := unchecked[len(unchecked)-1]
		unchecked = unchecked[:len(unchecked)-1]
		beyond := twin[e]
		if beyond == noTwin {
			continue
		}
		toFar := nextEdge(beyond)
		fromFar := nextEdge(toFar)
		a := from[e]
		b := from[e+1]
		added := from[e+2]
		far := from[fromFar]
		if !isInCircle(sites[b], sites[a], sites[far], sites[added]) {
			continue
		}
		f := min(beyond, toFar, fromFar)
		aFar := twin[toFar]
		farB := twin[fromFar]
		bAdded := twin[e+1]
		from[e+1] = far
		from[f] = far
		from[f+1] = b
		from[f+2] = added
		t.linkTwins(e, aFar)
		t.linkTwins(f, farB)
		t.linkTwins(f+1, bAdded)
		twin[e+1] = f + 2
		twin[f+2] = e + 1
		unchecked = append(unchecked, e, f)
	}
	t.uncheckedEdges = unchecked
}

func (t *triangulation) linkTwins(edge, twin int32) {
	t.twin[edge] = twin
	if twin != noTwin {
		t.twin[twin] = edge
	}
}
