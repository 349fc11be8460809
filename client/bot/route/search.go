package route

import (
	"slices"
	"sync"

	"gatecraft/engine/movement"
	"gatecraft/world"
)

const (
	// detourGain is how much closer to the goal a detour must end, in blocks. It is enough to pass a tree.
	detourGain = 3
	// maxSearchNodes is the number of nodes after which a search fails.
	maxSearchNodes = 1024
	// maxDrop is the maximum fall in a detour, in blocks.
	maxDrop = 12
	// heuristicWeight multiplies the remaining distance. Above 1, the search finds a slightly longer path much sooner.
	heuristicWeight = 1.5
)

var horizontalDirs = [...]world.Dir{world.East, world.West, world.South, world.North}

// searchNode is a position that feet can occupy, and the path that led to it.
type searchNode struct {
	pos                    world.Pos
	parentIndex, stepCount int32
	estimate               float32
}

// searcher is the state of one A* search. Bots reuse them through searcherPool, since few search at once.
type searcher struct {
	blocks   movement.Blocks
	chunkPos world.ChunkPos
	chunk    *world.Chunk

	nodes   []searchNode
	visited map[world.Pos]struct{}
	// open has the indexes of the nodes that are not expanded yet, with the lowest estimate last.
	open []int32
}

var searcherPool = sync.Pool{New: func() any { return &searcher{visited: map[world.Pos]struct{}{}} }}

// findPath returns the waypoints of a path on foot that starts at from and ends within tolerance of goal, or on its
// block. It returns nil if it finds none.
func findPath(blocks movement.Blocks, from world.Pos, goal world.Vec, tolerance float64) []world.Pos {
	s := searcherPool.Get().(*searcher)
	defer func() {
		clear(s.visited)
		*s = searcher{nodes: s.nodes[:0], visited: s.visited, open: s.open[:0]}
		searcherPool.Put(s)
	}()
	s.blocks = blocks
	s.addNode(searchNode{pos: from, parentIndex: -1})
	end := goal.Block()
	for len(s.open) > 0 && len(s.nodes) < maxSearchNodes {
		i := s.open[len(s.open)-1]
		s.open = s.open[:len(s.open)-1]
		p := s.nodes[i]
		if i > 0 && (Distance(p.pos.Center(), goal) <= tolerance || p.pos.X == end.X && p.pos.Z == end.Z) {
			return s.extractWaypoints(i)
		}
		for _, side := range horizontalDirs {
			if next, ok := s.findNeighbor(p.pos, side); ok {
				s.addNode(
					searchNode{
						next,
						i,
						p.stepCount + 1,
						float32(p.stepCount+1) + float32(heuristicWeight*Distance(next.Center(), goal)),
					},
				)
			}
		}
	}
	return nil
}

func (s *searcher) addNode(p searchNode) {
	if _, ok := s.visited[p.pos]; ok {
		return
	}
	s.visited[p.pos] = struct{}{}
	index := len(s.open)
	for index > 0 && s.nodes[s.open[index-1]].estimate < p.estimate {
		index--
	}
	s.open = slices.Insert(s.open, index, int32(len(s.nodes)))
	s.nodes = append(s.nodes, p)
}

// findNeighbor returns the position after walking one block toward side, with a jump or a fall if needed, and whether
// that move is possible.
func (s *searcher) findNeighbor(from world.Pos, side world.Dir) (world.Pos, bool) {
	up := func(p world.Pos, n int32) world.Pos { return p.Add(world.Pos{Y: n}) }
	to := from.Step(side)
	switch {
	case s.isSolid(up(to, 1)):
		return to, false
	case s.isSolid(to):
		return up(to, 1), !s.isSolid(up(to, 2)) && !s.isSolid(up(from, 2))
	}
	for range maxDrop + 1 {
		if s.isSolid(up(to, -1)) {
			return to, true
		}
		to.Y--
	}
	return to, false
}

// isSolid treats a chunk that is not loaded as solid, as package movement does.
func (s *searcher) isSolid(p world.Pos) bool {
	if p.Y >= world.Height {
		return false
	}
	if s.chunk == nil || s.chunkPos != p.Chunk() {
		s.chunkPos = p.Chunk()
		s.chunk = s.blocks.Chunk(s.chunkPos)
	}
	return s.chunk == nil || !p.InBounds() || s.chunk.Kind(p.Cell()).Spec().Solid
}

// extractWaypoints returns the start, the turns and the end of the path to the node with index end.
func (s *searcher) extractWaypoints(end int32) (path []world.Pos) {
	var heading world.Pos
	for i := end; i >= 0; i = s.nodes[i].parentIndex {
		p := s.nodes[i]
		var direction world.Pos
		if p.parentIndex >= 0 {
			direction = p.pos.Sub(s.nodes[p.parentIndex].pos)
			direction.Y = 0
		}
		if direction != heading {
			path = append(path, p.pos)
			heading = direction
		}
	}
	slices.Reverse(path)
	return path
}
