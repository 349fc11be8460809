package interest

import (
	"cmp"
	"slices"
)

const (
	// maxHops is the power of the Delaunay graph.
	maxHops = 3
	// maxSearch is the most players that a search by hops visits. About 40 is usual; only a hub, such as the centre of
	// a ring, leads to more. Past it, the nearest players are taken instead.
	maxSearch = 3 * MaxNeighbours
)

// graph is the Delaunay graph of the players.
type graph struct {
	siteLayout
	triangulation triangulation
	// The links of player p are links[start[p]:start[p+1]]. More than MaxNeighbours are shortest first.
	start, links []int32

	// visited holds, for each player, the searchID of the last search that reached them.
	visited  []int32
	searchID int32
	found    [maxSearch + 1]int32
	frontier frontier
}

func (g *graph) build(points []Point) {
	g.assignSites(points)
	g.triangulation.build(&g.siteLayout)
	n := int32(len(points))
	from := g.triangulation.from
	g.visited = resize(g.visited, len(points))
	g.searchID = 0
	clear(g.visited)

	// Each start first counts up to the end of its list, and then down as the list is filled.
	start := resize(g.start, len(points)+1)
	clear(start)
	for e, p := range from {
		if max(p, from[nextEdge(int32(e))]) < n {
			start[p]++
		}
	}
	for p := range n {
		start[p+1] += start[p]
	}
	links := resize(g.links, int(start[n]))
	for e, p := range from {
		if q := from[nextEdge(int32(e))]; max(p, q) < n {
			start[p]--
			links[start[p]] = q
		}
	}
	g.start = start
	g.links = links
	for p := range n {
		if linked := g.getLinks(p); len(linked) > MaxNeighbours {
			slices.SortFunc(linked, func(a, b int32) int { return cmp.Compare(g.squaredLength(p, a), g.squaredLength(p, b)) })
		}
	}
}

func (g *graph) getLinks(p int32) []int32 { return g.links[g.start[p]:g.start[p+1]] }

// squaredLength returns the square of the distance between the players p and q.
func (g *graph) squaredLength(p, q int32) float64 { return g.sites[p].squareDistance(g.sites[q]) }

// findWithinHops returns the other players at most maxHops links from p, or false if there are more than maxSearch. The
// list is valid until the next search.
func (g *graph) findWithinHops(p int32) (others []int32, ok bool) {
	g.searchID++
	visited := g.visited
	search := g.searchID
	found := &g.found
	visited[p] = search
	found[0] = p
	done, n := 0, 1
	for range maxHops {
		for end := n; done < end; done++ {
			linked := g.getLinks(found[done])
			if n+len(linked) > maxSearch {
				return nil, false
			}
			for _, q := range linked {
				found[n] = q
				n += boolToInt(visited[q] != search)
				visited[q] = search
			}
		}
	}
	return found[1:n], true
}

// findNearest returns the MaxNeighbours players nearest to p: in a Delaunay graph, the next nearest is always linked to
// one found before. Only the shortest links of a hub are followed, so a player whom only a hub leads to may be missed.
// The list is valid until the next search.
func (g *graph) findNearest(p int32) []int32 {
	g.searchID++
	g.visited[p] = g.searchID
	g.frontier = g.frontier[:0]
	found := g.found[:0]
	for last := p; len(found) < MaxNeighbours; found = append(found, last) {
		linked := g.getLinks(last)
		for _, q := range linked[:min(len(linked), MaxNeighbours)] {
			if g.visited[q] != g.searchID {
				g.visited[q] = g.searchID
				g.frontier.add(link{g.squaredLength(p, q), q})
			}
		}
		if len(g.frontier) == 0 {
			break
		}
		last = g.frontier[len(g.frontier)-1].to
		g.frontier = g.frontier[:len(g.frontier)-1]
	}
	return found
}

// link leads to a player. Its length is squared.
type link struct {
	squaredLength float64
	to            int32
}

// frontier is a priority queue of links, sorted longest first. It stays short enough to be faster than a heap.
type frontier []link

func (f *frontier) add(l link) {
	links := append(*f, l)
	i := len(links) - 1
	for ; i > 0 && links[i-1].squaredLength < l.squaredLength; i-- {
		links[i] = links[i-1]
	}
	links[i], *f = l, links
}
