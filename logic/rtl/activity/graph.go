package activity

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// maxResetRate is the largest fraction of the samples in which an asynchronous set or reset of a guarded flip-flop
// may be on. While it is, no group of that clock is skipped.
const maxResetRate = 0.1

// maxTriggerCount bounds the triggers of a domain, since each appended register has them all.
const maxTriggerCount = 16

// vertexID is the index of a vertex. That of a node is its [rtl.NodeID].
type vertexID = rtl.NodeID

// domain is the flip-flops and write ports that have the same clock.
type domain struct {
	// triggers has the clock, and then the asynchronous sets and resets of the flip-flops.
	triggers  []rtl.Trigger
	sinkCount int
}

func (d *domain) lacksTrigger(trigger rtl.Trigger) bool { return !slices.Contains(d.triggers, trigger) }

// vertex is a node or a sink, which is a flip-flop or a write port.
type vertex struct {
	// The operands of a flip-flop are its enable and next value, and those of a write port its enable, address and data.
	operands []vertexID
	users    []vertexID
	// register and write are the same element of the design as a sink. One of them is nil, and both are for a node.
	register *rtl.Register
	write    *rtl.MemoryWrite
	// writers has the sinks that change the result of an [rtl.State] or [rtl.Read] node.
	writers []vertexID
	// domain is nil for a vertex that no group may contain or precede.
	domain   *domain
	isOutput bool

	// While assumption holds, the result does not depend on the operands that have a bit in ignoredOperands.
	assumption      assumption
	ignoredOperands uint8
	// activity has the samples in which a group with this vertex would have to be evaluated.
	activity profile.Samples
	// Without groups, the vertex is evaluated in the fraction demandRate of the samples, and it costs idleCost in
	// an average sample outside activity. coneCost is its cost and that of the nodes that only it uses.
	demandRate, idleCost, coneCost float64
}

func (v *vertex) isSink() bool { return v.register != nil || v.write != nil }

func (v *vertex) ignoresOperand(index int) bool { return v.ignoredOperands>>index&1 != 0 }

// graph has a vertex for each node of a design, then one for each register, and then one for each write port.
// A register that is not a flip-flop has no domain.
type graph struct {
	design   *rtl.Design
	profile  *profile.Profile
	vertices []vertex
	domains  []*domain
}

func newGraph(design *rtl.Design, observed *profile.Profile) *graph {
	g := &graph{design: design, profile: observed, vertices: make([]vertex, len(design.Nodes))}
	portsByMemory := g.addSinks()
	for id, node := range design.Nodes {
		g.vertices[id].operands = node.Operands()
		switch node.Op {
		case rtl.State:
			g.vertices[id].writers = []vertexID{g.getRegisterVertex(int(node.Value))}
		case rtl.Read:
			g.vertices[id].writers = portsByMemory[node.Value]
		}
	}
	for id := range g.vertices {
		for _, operand := range g.vertices[id].operands {
			g.vertices[operand].users = append(g.vertices[operand].users, vertexID(id))
		}
	}
	for _, output := range design.Outputs {
		g.vertices[output].isOutput = true
	}
	g.assignNodeDomains()
	return g
}

func (g *graph) getRegisterVertex(index int) vertexID { return vertexID(len(g.design.Nodes) + index) }

func (g *graph) getRegisterIndex(id vertexID) int { return int(id) - len(g.design.Nodes) }

// addSinks adds the vertices of the registers and write ports, and returns the ports of each memory.
func (g *graph) addSinks() (portsByMemory [][]vertexID) {
	domainsByClock := map[rtl.Trigger]*domain{}
	joinDomain := func(triggers ...rtl.Trigger) *domain {
		if len(triggers) == 0 || slices.ContainsFunc(triggers[1:], g.isOftenOn) {
			return nil
		}
		d := domainsByClock[triggers[0]]
		if d == nil {
			d = &domain{}
			domainsByClock[triggers[0]] = d
			g.domains = append(g.domains, d)
		}
		if len(d.triggers) > maxTriggerCount && slices.ContainsFunc(triggers, d.lacksTrigger) {
			return nil
		}
		for _, trigger := range triggers {
			if d.lacksTrigger(trigger) {
				d.triggers = append(d.triggers, trigger)
			}
		}
		d.sinkCount++
		return d
	}
	for index := range g.design.Registers {
		register := &g.design.Registers[index]
		sink := vertex{operands: []vertexID{register.Enable, register.Next}, register: register}
		if register.Kind == rtl.FlipFlop {
			sink.domain = joinDomain(register.Triggers...)
		}
		g.vertices = append(g.vertices, sink)
	}
	portsByMemory = make([][]vertexID, len(g.design.Memories))
	for index := range g.design.MemoryWrites {
		write := &g.design.MemoryWrites[index]
		portsByMemory[write.Memory] = append(portsByMemory[write.Memory], vertexID(len(g.vertices)))
		g.vertices = append(g.vertices, vertex{
			operands: []vertexID{write.Enable, write.Address, write.Data}, write: write, domain: joinDomain(write.Trigger),
		})
	}
	return portsByMemory
}

func (g *graph) isOftenOn(trigger rtl.Trigger) bool {
	return g.profile.GetRate(g.profile.GetNonZero(trigger.Node)) > maxResetRate
}

// assignNodeDomains gives each node the domain of its users, if they all have the same one and no trigger reads it.
// The outputs count as users in the largest domain.
func (g *graph) assignNodeDomains() {
	if len(g.domains) == 0 {
		return
	}
	largest := slices.MaxFunc(g.domains, func(a, b *domain) int { return a.sinkCount - b.sinkCount })
	for id, isControl := range slices.Backward(g.design.FindControlNodes()) {
		v := &g.vertices[id]
		if isControl || len(v.operands) == 0 {
			continue
		}
		candidate := largest
		if !v.isOutput && len(v.users) > 0 {
			candidate = g.vertices[v.users[0]].domain
		}
		if !slices.ContainsFunc(v.users, func(user vertexID) bool { return g.vertices[user].domain != candidate }) {
			v.domain = candidate
		}
	}
}

// isWrittenIn reports whether only sinks of d change the register or memory that the vertex id reads, if any.
func (g *graph) isWrittenIn(id vertexID, d *domain) bool {
	return !slices.ContainsFunc(g.vertices[id].writers, func(sink vertexID) bool { return g.vertices[sink].domain != d })
}

// hasOp reports whether the vertex id is a node with op.
func (g *graph) hasOp(id vertexID, op rtl.Op) bool {
	return int(id) < len(g.design.Nodes) && g.design.Nodes[id].Op == op
}
