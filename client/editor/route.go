package editor

import (
	"container/heap"
	"errors"
	"math/bits"
	"slices"

	"gatecraft/world"
)

// The costs of the A* search. A wire in front of a free pin makes that pin harder to connect later.
const (
	stepCost           = 4
	turnCost           = 5
	bridgeCost         = 10
	pinObstructionCost = 60
	insulationCost     = 100
	// A wire leaves its layer only where there is no other way, and rises at most by overpass.
	climbCost = 150
	maxClimb  = 2
	// maxDetour is how far a route may leave the bounding box of its endpoints, in blocks. maxSearchSteps bounds the
	// search.
	maxDetour      = 10
	maxSearchSteps = 40_000
)

var errNoRoute = errors.New("there is no room for a wire between those: move some parts apart")

// Route returns the edit that connects from and to with a wire of the color of heldBlock. The wire connects to nothing
// else, and has a bridge wherever it crosses another. It is a bus if it starts from one. Between a bus and a single bit
// it adds a tap.
func (v *View) Route(from, to Endpoint, heldBlock world.Block) (*world.Batch, error) {
	source, err := v.findSource(from, heldBlock)
	if err != nil {
		return nil, err
	}
	target, err := v.findTarget(to, source)
	if errors.Is(err, errNeedsTap) && len(source.ports) > 0 {
		if target, err = v.findTarget(to, terminal{isInput: source.isInput, isBus: !source.isBus}); err == nil {
			return v.routeThroughTap(source, target, heldBlock.Color)
		}
	}
	if err != nil {
		return nil, err
	}
	return v.routeBetween(source, target, heldBlock.Color)
}

func (v *View) routeBetween(source, target terminal, color world.Color) (*world.Batch, error) {
	r := router{
		View: v, from: source.pos, to: target.pos, source: source, target: target,
		predecessors: map[routeStep]routeStep{}, obstructedPins: map[world.Pos]world.Faces{}, insulated: map[routeStep]bool{},
	}
	r.wire = world.Block{Kind: world.Wire, Color: color}
	if r.source.isBus {
		r.wire.Kind = world.Bus
	}
	for _, p := range slices.Concat(r.target.ports, r.source.ports) {
		// A wire of another colour would not join.
		if b := v.Block(p.pos); !b.Color.Joins(r.wire.Color) {
			r.wire.Color = world.Plain
		}
	}
	for _, p := range r.target.ports {
		if r.source.portSet[p] ||
			r.source.portSet[port{p.pos.Step(p.face), p.face.Opposite()}] && v.isConnected(p.pos, p.face) {
			return &world.Batch{}, nil
		}
	}
	margin := world.Pos{X: maxDetour, Z: maxDetour}
	r.area = world.BoxOf(r.from, r.to)
	r.area = world.Box{Min: r.area.Min.Sub(margin), Max: r.area.Max.Add(margin).Toward(world.Up, maxClimb)}
	if v.RouteBounds != nil && v.RouteBounds.Contains(r.from) && v.RouteBounds.Contains(r.to) {
		r.area = r.area.Intersect(*v.RouteBounds)
	}
	return r.findRoute()
}

type router struct {
	*View
	from, to       world.Pos
	source, target terminal
	wire           world.Block
	area           world.Box
	open           candidateHeap
	// predecessors maps each visited step to the previous one, and a first step to itself.
	predecessors   map[routeStep]routeStep
	obstructedPins map[world.Pos]world.Faces
	// insulated marks the steps that, if the wire continues straight, need a bridge to avoid connecting to a neighbor.
	insulated map[routeStep]bool
}

func manhattanDistance(a, b world.Pos) int {
	d := a.Sub(b)
	return int(max(d.X, -d.X) + max(d.Z, -d.Z))
}

// pushCandidate adds s to the open set, if a wire or a bridge can be placed at s.pos.
func (r *router) pushCandidate(s, before routeStep, cost int) {
	switch {
	case !r.area.Contains(s.pos) || r.getChunk(s.pos).Blocks == nil:
		return
	case r.Block(s.pos).Kind == world.Air:
		cost += stepCost
	case r.isCrossable(s):
		cost += stepCost + bridgeCost
	default:
		return
	}
	heap.Push(&r.open, candidate{s, before, cost, cost + stepCost*manhattanDistance(s.pos, r.to)})
}

// isCrossable reports whether s crosses a straight piece of another net at a right angle.
func (r *router) isCrossable(s routeStep) bool {
	b := r.Block(s.pos)
	entry := port{s.pos, s.dir}
	if !b.Kind.Role().Conducts() || s.dir.Axis() == 1 || r.source.portSet[entry] || r.target.portSet[entry] {
		return false
	}
	for _, d := range world.Dirs {
		across := d.Axis() != s.dir.Axis() && d.Axis() != 1
		if r.isConnected(s.pos, d) != across && (b.Kind != world.Bridge || d.Axis() == s.dir.Axis()) {
			return false
		}
	}
	return true
}

// findObstructedPins returns the faces of p that adjoin the empty cell in front of a pin.
func (r *router) findObstructedPins(p world.Pos) world.Faces {
	faces, known := r.obstructedPins[p]
	if known {
		return faces
	}
	for _, d := range horizontalDirs {
		stub := p.Step(d)
		for i := 0; i < len(horizontalDirs) && r.Block(stub).Kind == world.Air; i++ {
			pin := port{stub.Step(horizontalDirs[i]), horizontalDirs[i].Opposite()}
			if b := r.Block(pin.pos); b.Kind.Role().HasFront() && connectsTo(b, pin.face, 0) && !r.source.portSet[pin] {
				faces |= d.Face()
			}
		}
	}
	r.obstructedPins[p] = faces
	return faces
}

func (r *router) findRoute() (*world.Batch, error) {
	for _, p := range r.source.ports {
		if first := (routeStep{p.pos.Step(p.face), p.face}); p.face.Axis() != 1 {
			r.pushCandidate(first, first, manhattanDistance(p.pos, r.from))
		}
	}
	for _, d := range horizontalDirs {
		if first := (routeStep{r.from, d}); len(r.source.ports) == 0 {
			r.pushCandidate(first, first, 0)
		}
	}
	for len(r.open) > 0 && len(r.predecessors) < maxSearchSteps {
		c := heap.Pop(&r.open).(candidate)
		if _, taken := r.predecessors[c.routeStep]; taken {
			continue
		}
		r.predecessors[c.routeStep] = c.previous
		if r.expandCandidate(c) {
			return r.buildBatch(c.routeStep)
		}
	}
	return nil, errNoRoute
}

// expandCandidate pushes the steps that can follow c, and reports whether c completes the route.
func (r *router) expandCandidate(c candidate) (isComplete bool) {
	if r.Block(c.pos).Kind != world.Air {
		r.pushCandidate(routeStep{c.pos.Step(c.dir), c.dir}, c.routeStep, c.cost)
		return r.target.portSet[port{c.pos.Step(c.dir), c.dir.Opposite()}]
	}
	if c.pos == r.to {
		return true
	}
	// foreignFaces is the faces at which a wire in this cell would connect to another net.
	var foreignFaces world.Faces
	for _, d := range world.Dirs {
		adjacent := port{c.pos.Step(d), d.Opposite()}
		switch {
		case r.target.portSet[adjacent]:
			isComplete = true
		case c.pos == r.from, r.source.portSet[adjacent], d == c.dir.Opposite() && c.previous != c.routeStep:
		case connectsTo(r.Block(adjacent.pos), adjacent.face, r.wire.Conductor()):
			foreignFaces |= d.Face()
		}
	}
	if isComplete && foreignFaces == 0 {
		return true
	}
	if ahead := c.pos.Step(c.dir); r.canInsulate(c.routeStep, foreignFaces) {
		r.insulated[c.routeStep] = true
		if r.target.portSet[port{ahead, c.dir.Opposite()}] {
			return true
		}
		r.pushCandidate(routeStep{ahead, c.dir}, c.routeStep, c.cost+insulationCost)
	}
	if isComplete {
		return false
	}
	for _, d := range world.Dirs {
		cost := c.cost + stepCost*int(c.pos.Y-r.from.Y) + pinObstructionCost*bits.OnesCount8(
			uint8(r.findObstructedPins(c.pos)&^d.Face()),
		)
		if d != c.dir {
			cost += turnCost
		}
		if d == world.Up && c.pos.Y == r.from.Y {
			cost += climbCost
		}
		if d != c.dir.Opposite() && foreignFaces&^d.Face() == 0 {
			r.pushCandidate(routeStep{c.pos.Step(d), d}, c.routeStep, cost)
		}
	}
	return false
}

// canInsulate reports whether a bridge at s would isolate the wire from foreignFaces. The far end of its other lane
// must be empty.
func (r *router) canInsulate(s routeStep, foreignFaces world.Faces) bool {
	for _, side := range [2]world.Dir{s.dir.Right(), s.dir.Right().Opposite()} {
		if foreignFaces&^s.dir.Face() == side.Face() && s.dir.Axis() != 1 &&
			r.Block(s.pos.Step(side.Opposite())).Kind == world.Air {
			return true
		}
	}
	return false
}

func (r *router) buildBatch(last routeStep) (*world.Batch, error) {
	var builder world.BatchBuilder
	var adjacent []world.Pos
	for s, nextDir := last, last.dir; ; s, nextDir = r.predecessors[s], s.dir {
		insulated := r.insulated[s] && nextDir == s.dir
		if kind := r.Block(s.pos).Kind; kind == world.Air && !insulated {
			builder.Set(s.pos, r.wire)
		} else if kind != world.Bridge {
			builder.Set(s.pos, world.Block{Kind: world.Bridge})
		}
		if insulated {
			adjacent = append(adjacent, s.pos.Step(s.dir.Right()), s.pos.Step(s.dir.Right().Opposite()))
		}
		if r.predecessors[s] == s {
			break
		}
	}
	batch := builder.Batch()
	if slices.ContainsFunc(adjacent, func(p world.Pos) bool { return batch.At(p).Kind != world.Air }) {
		return nil, errNoRoute
	}
	return batch, nil
}
