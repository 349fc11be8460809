package interest

import (
	"slices"
)

// reservedLinks is how many of a player's shortest links take priority at both ends. Without that, everyone in a crowd
// would drop the long link to a player beside it, who would see nobody. A point is among the k nearest of at most 6k
// others, so the cap has room for these links.
const reservedLinks = 8

// reservation says that a capped player must keep the link to requester, since it is among requester's shortest.
type reservation struct {
	requester int32
	// rank is 0 for the shortest.
	rank int32
	// previous is the index of the previous reservation on the same player, or 0 if there is none.
	previous int32
}

// choice is a link that a capped player may keep. Those with the lowest cost are kept.
type choice struct {
	// cost is the squared length of the link or, for a reserved link, its rank minus reservedLinks.
	cost float64
	to   int32
}

// applyCap reduces the candidates of each capped player to MaxNeighbours.
func (c *crowdSolver) applyCap(points []Point, crowded []int32) {
	c.reservations, c.lastReservation = append(c.reservations[:0], reservation{}), resize(c.lastReservation, len(points))
	clear(c.lastReservation)
	for _, p := range crowded {
		if c.touchesCap(p) {
			c.reserveShortestLinks(points, p)
		}
	}
	for _, p := range crowded {
		if c.states[p] == capped {
			c.selectCandidates(p)
		}
	}
}

// reserveShortestLinks makes the capped players among the nearest of p keep their links to p.
func (c *crowdSolver) reserveShortestLinks(points []Point, p int32) {
	var shortest [reservedLinks]link
	n := 0
	for _, q := range c.candidates[p] {
		l := link{c.graph.squaredLength(p, q), q}
		if n == reservedLinks && l.squaredLength >= shortest[n-1].squaredLength {
			continue
		}
		n = min(n+1, reservedLinks)
		i := n - 1
		for ; i > 0 && shortest[i-1].squaredLength > l.squaredLength; i-- {
			shortest[i] = shortest[i-1]
		}
		shortest[i] = l
	}
	for rank, l := range shortest[:n] {
		if q := l.to; c.states[q] == capped && points[q].isInRange(points[p].X, points[p].Z) {
			c.reservations = append(c.reservations, reservation{requester: p, rank: int32(rank), previous: c.lastReservation[q]})
			c.lastReservation[q] = int32(len(c.reservations) - 1)
		}
	}
}

// selectCandidates keeps the reserved links of p, and then its shortest ones.
func (c *crowdSolver) selectCandidates(p int32) {
	candidates := c.candidates[p]
	choices := c.choices[:0]
	for _, q := range candidates {
		choices = append(choices, choice{c.graph.squaredLength(p, q), q})
	}
	for i := c.lastReservation[p]; i != 0; i = c.reservations[i].previous {
		reserved := choice{float64(c.reservations[i].rank - reservedLinks), c.reservations[i].requester}
		if at, ok := slices.BinarySearch(candidates, reserved.to); ok {
			choices[at] = reserved
		} else {
			choices = append(choices, reserved)
		}
	}
	c.choices = choices
	if len(choices) == len(candidates) && len(candidates) <= MaxNeighbours {
		return
	}
	var chosen [MaxNeighbours]int32
	choices = selectCheapest(choices, MaxNeighbours)
	for i, ch := range choices {
		chosen[i] = ch.to
	}
	c.setCandidates(p, chosen[:len(choices)])
}

// selectCheapest moves the n choices with the lowest cost to the front by quickselect, and returns them unsorted.
func selectCheapest(choices []choice, n int) []choice {
	for low, high := 0, len(choices); low < n && n < high; {
		middle := (low + high) / 2
		pivot := choices[middle]
		choices[middle] = choices[high-1]
		split := low
		for i := low; i < high-1; i++ {
			ch := choices[i]
			choices[i], choices[split] = choices[split], ch
			split += boolToInt(ch.cost < pivot.cost) | boolToInt(ch.cost == pivot.cost)&boolToInt(ch.to < pivot.to)
		}
		choices[high-1] = choices[split]
		choices[split] = pivot
		if split < n {
			low = split + 1
		} else {
			high = split
		}
	}
	return choices[:min(n, len(choices))]
}
