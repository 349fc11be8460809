package interest

import "slices"

// crowdSolver chooses the neighbours of the players who have too many others in range.
type crowdSolver struct {
	graph  graph
	sorter bitmapSorter
	// states and candidates have an entry for each player. A candidate list is a sorted subslice of candidateStorage.
	// It holds the players who become neighbours if they keep the link too.
	states           []crowdState
	candidates       [][]int32
	candidateStorage []int32
	// filteredStorage backs the neighbour lists that lack some of their candidates.
	filteredStorage []int32

	reservations []reservation
	// lastReservation holds, for each player, the index of the last reservation of one of their links.
	lastReservation []int32
	choices         []choice
}

// crowdState says how a player's candidates were chosen.
type crowdState uint8

const (
	// notCrowded is the state of a player outside any crowd.
	notCrowded crowdState = iota
	// uncapped has as candidates everyone in range within three links.
	uncapped
	// capped has more than MaxNeighbours of those, and keeps only some.
	capped
)

// assignNeighbours sets lists[p] for each local player p in crowded.
func (c *crowdSolver) assignNeighbours(points []Point, crowded []int32, lists [][]int32) {
	c.graph.build(points)
	c.sorter.reset(len(points))
	c.states, c.candidates = resize(c.states, len(points)), resize(c.candidates, len(points))
	clear(c.states)
	c.candidateStorage = c.candidateStorage[:0]
	c.filteredStorage = c.filteredStorage[:0]
	for _, p := range crowded {
		c.findCandidates(points, p)
	}
	c.applyCap(points, crowded)
	for _, p := range crowded {
		if !points[p].IsRemote {
			lists[p] = c.filterMutual(points, p)
		}
	}
}

func (c *crowdSolver) findCandidates(points []Point, p int32) {
	others, ok := c.graph.findWithinHops(p)
	if !ok {
		others = c.graph.findNearest(p)
	}
	n, viewer := 0, points[p]
	for _, q := range others {
		others[n] = q
		n += boolToInt(viewer.isInRange(points[q].X, points[q].Z))
	}
	c.states[p] = uncapped
	if !ok || n > MaxNeighbours {
		c.states[p] = capped
	}
	c.setCandidates(p, others[:n])
}

func (c *crowdSolver) setCandidates(p int32, others []int32) {
	start := len(c.candidateStorage)
	c.candidateStorage = c.sorter.appendSorted(c.candidateStorage, others)
	c.candidates[p] = slices.Clip(c.candidateStorage[start:])
}

// touchesCap reports whether p or any of its candidates is capped. If not, the candidates are already mutual.
func (c *crowdSolver) touchesCap(p int32) bool {
	all := c.states[p]
	for _, q := range c.candidates[p] {
		all |= c.states[q]
	}
	return all&capped != 0
}

// filterMutual returns the candidates of p, less the links that the other end has dropped.
func (c *crowdSolver) filterMutual(points []Point, p int32) []int32 {
	if !c.touchesCap(p) {
		return c.candidates[p]
	}
	start := len(c.filteredStorage)
	for _, q := range c.candidates[p] {
		if c.states[q] == notCrowded || c.states[p] == uncapped && c.states[q] == uncapped ||
			containsSorted(c.candidates[q], p) || !points[q].isInRange(points[p].X, points[p].Z) {
			c.filteredStorage = append(c.filteredStorage, q)
		}
	}
	return slices.Clip(c.filteredStorage[start:])
}

// containsSorted reports whether sorted contains p. It is a binary search without branches.
func containsSorted(sorted []int32, p int32) bool {
	i := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		i += n / 2 & -boolToInt(sorted[i+n/2] <= p)
	}
	return len(sorted) > 0 && sorted[i] == p
}
