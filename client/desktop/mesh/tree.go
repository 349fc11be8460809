package mesh

import (
	"math"
	"slices"

	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// The two sides of a node's plane.
const (
	Below = 0
	Above = 1
)

// NoNode stands for a side of a plane that holds no quad.
const NoNode = -1

// Node splits space by a plane across one axis. Nothing on the far side of the plane can hide
// anything on the near side.
type Node struct {
	Axis  uint8
	Plane int16
	// Children holds the node on each side.
	Children [2]int32
	// Visible holds the quads in the plane that can be seen from each side.
	Visible [2]Span
}

// Span is the quads Quads[From:To] of a mesh.
type Span struct{ From, To int32 }

// Side returns the side of the plane that a point is on.
func (n *Node) Side(p *[3]float32) int {
	if p[n.Axis] > float32(n.Plane) {
		return Above
	}
	return Below
}

// Order caches the quads of one mesh that face an eye, farthest first. The zero Order is valid for no eye.
type Order struct {
	// Quads are copies, because reading them from all over the mesh would miss the cache at every other one.
	Quads []shape.Quad
	mesh  *Mesh
	// The order holds for every eye above lo and up to hi.
	lo, hi [3]float32
}

// Update makes the order right for an eye, which costs nothing until the eye crosses one of the mesh's planes.
func (o *Order) Update(m *Mesh, eye *[3]float32) {
	valid := o.mesh == m
	for axis, v := range eye {
		valid = valid && v > o.lo[axis] && v <= o.hi[axis]
	}
	if valid {
		return
	}
	const far = math.MaxFloat32
	*o = Order{o.Quads[:0], m, [3]float32{-far, -far, -far}, [3]float32{far, far, far}}
	o.walk(0, eye)
}

func (o *Order) walk(node int32, eye *[3]float32) {
	for node != NoNode {
		n := &o.mesh.Nodes[node]
		near := n.Side(eye)
		plane := float32(n.Plane)
		if near == Above && plane > o.lo[n.Axis] {
			o.lo[n.Axis] = plane
		} else if near == Below && plane < o.hi[n.Axis] {
			o.hi[n.Axis] = plane
		}
		if child := n.Children[1-near]; child != NoNode {
			o.walk(child, eye)
		}
		for i := n.Visible[near].From; i < n.Visible[near].To; i++ {
			o.Quads = append(o.Quads, o.mesh.Quads[i])
		}
		node = n.Children[near]
	}
}

const planeCount = world.ChunkSize*shape.Grid + 1

// treeBuilder is the scratch space for making a tree.
type treeBuilder struct {
	quads []shape.Quad
	// stack holds, for every node that is being built, the indices of the quads under it.
	stack  []int32
	sorted []shape.Quad
	nodes  []Node
	// planeCounts counts the quads that start at, end at and lie in each plane. It is kept zero between uses.
	planeCounts [planeCount]struct{ start, end, flat int32 }
	usedPlanes  []int16
}

// buildTree returns the quads, cut where need be and grouped by node, and the tree.
func (b *treeBuilder) buildTree(quads []shape.Quad) ([]shape.Quad, []Node) {
	b.quads = append(b.quads[:0], quads...)
	b.stack = b.stack[:0]
	b.sorted = b.sorted[:0]
	b.nodes = b.nodes[:0]
	for i := range quads {
		b.stack = append(b.stack, int32(i))
	}
	b.buildNode(0, len(quads))
	return slices.Clone(b.sorted), slices.Clone(b.nodes)
}

// buildNode makes the node for the quads stack[from:to].
func (b *treeBuilder) buildNode(from, to int) int32 {
	if from == to {
		return NoNode
	}
	axis, plane := b.choosePlane(b.stack[from:to])
	n := Node{Axis: uint8(axis), Plane: plane}
	for side, face := range [2]world.Dir{Below: world.Dir(2*axis + 1), Above: world.Dir(2 * axis)} {
		n.Visible[side].From = int32(len(b.sorted))
		for _, i := range b.stack[from:to] {
			if q := &b.quads[i]; q.Face == face && q.Min[axis] == plane {
				b.sorted = append(b.sorted, *q)
			}
		}
		n.Visible[side].To = int32(len(b.sorted))
	}

	// A cut quad leaves its upper piece in place, for the second pass to find.
	base := len(b.stack)
	for _, i := range b.stack[from:to] {
		if q := &b.quads[i]; q.Min[axis] < plane {
			if q.Max[axis] > plane {
				var below shape.Quad
				below, *q = q.Cut(axis, plane)
				i = int32(len(b.quads))
				b.quads = append(b.quads, below)
			}
			b.stack = append(b.stack, i)
		}
	}
	between := len(b.stack)
	for _, i := range b.stack[from:to] {
		if b.quads[i].Max[axis] > plane {
			b.stack = append(b.stack, i)
		}
	}
	end := len(b.stack)
	index := len(b.nodes)
	b.nodes = append(b.nodes, Node{})
	n.Children = [2]int32{b.buildNode(base, between), b.buildNode(between, end)}
	b.nodes[index] = n
	b.stack = b.stack[:base]
	return int32(index)
}

// choosePlane picks a plane that holds many quads, cuts few and leaves the two sides even.
func (b *treeBuilder) choosePlane(members []int32) (bestAxis int, bestPlane int16) {
	if len(members) == 1 {
		q := &b.quads[members[0]]
		return q.Face.Axis(), q.Min[q.Face.Axis()]
	}
	best := int32(math.MinInt32)
	for axis := range 3 {
		b.countPlanes(members, axis)
		var below, cut int32
		for _, plane := range b.usedPlanes {
			t := &b.planeCounts[plane]
			below, cut = below+t.end, cut-t.end
			smaller := min(below, int32(len(members))-below-cut-t.flat)
			if score := 4*t.flat - 24*cut + smaller; score > best && t.flat+smaller > 0 {
				best = score
				bestAxis = axis
				bestPlane = plane
			}
			below, cut = below+t.flat, cut+t.start
			t.start = 0
			t.end = 0
			t.flat = 0
		}
	}
	return bestAxis, bestPlane
}

// countPlanes fills planeCounts for axis, and lists the nonzero planes in usedPlanes, in ascending order.
func (b *treeBuilder) countPlanes(members []int32, axis int) {
	b.usedPlanes = b.usedPlanes[:0]
	mark := func(plane int16) {
		if t := &b.planeCounts[plane]; t.start|t.end|t.flat == 0 {
			b.usedPlanes = append(b.usedPlanes, plane)
		}
	}
	for _, i := range members {
		lo := b.quads[i].Min[axis]
		hi := b.quads[i].Max[axis]
		mark(lo)
		if lo == hi {
			b.planeCounts[lo].flat++
			continue
		}
		mark(hi)
		b.planeCounts[lo].start++
		b.planeCounts[hi].end++
	}
	slices.Sort(b.usedPlanes)
}
