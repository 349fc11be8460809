package schedule

import (
	"gatecraft/logic/rtl"
)

// maxRegionDepth bounds the nesting of branches, and with it the time to find a common region.
const maxRegionDepth = 48

// region is code that runs when a chain of conditions holds. The root region has no condition.
type region struct {
	// owner is nil for the root.
	owner *fork
	depth int
	// effects lists the stores and the forks that contain stores, in order.
	effects []effect
	forks   []*fork
	// cost is that of the nodes and stores of the region itself.
	cost int
}

// effect is either a fork or a store.
type effect struct {
	fork  *fork
	store assignment
}

// fork is one branch, which serves some multiplexers that have the same condition and do not depend on each other.
type fork struct {
	forkKey
	// arms are the regions for a condition that is not zero, and for one that is.
	arms    [2]region
	choices []rtl.NodeID
	// results lists the multiplexers whose values are read after the fork.
	results []rtl.NodeID
	// storedSlots has the slot in which a fork on a guard leaves the value of a multiplexer, in either arm.
	storedSlots map[rtl.NodeID]Variable
	isEmitted   bool
	// needs lists the nodes of the parent region that the arms read.
	needs []rtl.NodeID
}

type forkKey struct {
	parent    *region
	condition rtl.NodeID
	// height is the longest chain of branching nodes from the choices to a store, counting themselves. It is at most 0
	// for a fork that has the stores in its arms, and so no result.
	height int32
}

// placement puts each node of a block in the innermost region that contains all of its uses.
type placement struct {
	block
	// choices has the form of each node that gets a branch. For any other, its condition is [rtl.Zero].
	choices []choice
	root    region
	forks   map[forkKey]*fork
	// guardForks has the forks on each guard. It is nil if guards get no special treatment.
	guardForks map[rtl.NodeID][]*fork
	// These have an element for each node. regions has nil for one that nothing uses.
	regions   []*region
	heights   []int32
	useCounts []int32
	nodeForks []*fork
	uses      []use
}

// choice is a node seen as a multiplexer.
type choice struct {
	condition rtl.NodeID
	arms      [2]rtl.NodeID
}

type use struct {
	id     rtl.NodeID
	region *region
}

// placeBlock places the nodes of b, with a branch for each that has an element in choices.
func placeBlock(b block, choices []choice) *placement {
	nodeCount := len(b.design.Nodes)
	p := &placement{
		block: b, choices: choices, forks: map[forkKey]*fork{},
		regions: make([]*region, nodeCount), heights: make([]int32, nodeCount),
		useCounts: countUses(b), nodeForks: make([]*fork, nodeCount),
	}
	units := p.sortUnits()
	if units != nil {
		p.guardForks = map[rtl.NodeID][]*fork{}
	}
	for _, a := range b.assignments {
		if a.write == nil {
			p.placeStore(&p.root, a)
		} else {
			p.placeWrite(a)
		}
	}
	if units != nil {
		p.placeUnits(units)
		return p
	}
	for id := rtl.NodeID(nodeCount - 1); id > rtl.One; id-- {
		if p.regions[id] != nil {
			p.placeOperands(id)
		}
	}
	return p
}

func countUses(b block) []int32 {
	useCounts := make([]int32, len(b.design.Nodes))
	for _, root := range b.listRoots() {
		useCounts[root]++
	}
	for id := len(useCounts) - 1; id >= 0; id-- {
		if useCounts[id] > 0 {
			for _, operand := range b.design.Nodes[id].Operands() {
				useCounts[operand]++
			}
		}
	}
	return useCounts
}

func (p *placement) addUse(id rtl.NodeID, r *region, height int32) {
	if p.getNode(id).Op.OperandCount() == 0 {
		return
	}
	p.regions[id] = findCommonRegion(p.regions[id], r)
	p.heights[id] = max(p.heights[id], height)
	if r.owner != nil {
		p.uses = append(p.uses, use{id, r})
	}
}

// findCommonRegion returns the innermost region that contains both a and b. a may be nil.
func findCommonRegion(a, b *region) *region {
	if a == nil {
		return b
	}
	for a != b {
		if a.depth < b.depth {
			b = b.owner.parent
		} else {
			a = a.owner.parent
		}
	}
	return a
}

func (p *placement) getFork(key forkKey) *fork {
	f := p.forks[key]
	if f == nil {
		f = &fork{forkKey: key}
		f.arms = [2]region{{owner: f, depth: key.parent.depth + 1}, {owner: f, depth: key.parent.depth + 1}}
		p.forks[key] = f
		p.addUse(key.condition, key.parent, max(key.height, 0))
		key.parent.forks = append(key.parent.forks, f)
		if key.height <= 0 {
			key.parent.effects = append(key.parent.effects, effect{fork: f})
		}
	}
	return f
}

func (p *placement) getsBranch(id rtl.NodeID, r *region) bool {
	return p.choices[id].condition != rtl.Zero && r.depth < maxRegionDepth
}

// placeStore places the assignment a to a slot in r. If only a reads its value, and that gets a branch, each arm
// has a store of its own, or none if the slot keeps its value there.
func (p *placement) placeStore(r *region, a assignment) {
	_, isGuarded := p.findGuard(a.value)
	switch {
	case p.isSlotValue(a.value, a.slot):
	case isGuarded && p.guardForks != nil:
		p.placeGuardedStore(r, a)
	case p.useCounts[a.value] == 1 && p.getsBranch(a.value, r):
		c := p.choices[a.value]
		f := p.getFork(forkKey{parent: r, condition: c.condition})
		f.choices = append(f.choices, a.value)
		p.placeStore(&f.arms[0], assignment{slot: a.slot, value: c.arms[0]})
		p.placeStore(&f.arms[1], assignment{slot: a.slot, value: c.arms[1]})
	default:
		p.addStore(r, a)
	}
}

func (p *placement) addStore(r *region, a assignment) {
	p.addUse(a.value, r, 0)
	r.effects = append(r.effects, effect{store: a})
	r.cost += storeCost
}

// placeWrite places the assignment a to a memory. It shares the branch on its edge with the flip-flops. The branch on
// its enable is its own, so that it comes after their reads of the memory.
func (p *placement) placeWrite(a assignment) {
	r := &p.root
	if a.write.edge != rtl.One {
		r = &p.getFork(forkKey{parent: r, condition: a.write.edge}).arms[0]
	}
	r, a = p.enterWriteGuards(r, a)
	if a.write.enable != rtl.One {
		r = &p.getFork(forkKey{parent: r, condition: a.write.enable, height: -1 - a.write.portIndex}).arms[0]
	}
	p.addUse(a.write.address, r, 0)
	p.addUse(a.value, r, 0)
	r.effects = append(r.effects, effect{store: a})
	r.cost += memoryCost
}

func (p *placement) placeOperands(id rtl.NodeID) {
	r := p.regions[id]
	if !p.getsBranch(id, r) {
		node := p.getNode(id)
		r.cost += getOperationCost(node.Op)
		for _, operand := range node.Operands() {
			p.addUse(operand, r, p.heights[id])
		}
		return
	}
	c := p.choices[id]
	f := p.getFork(forkKey{r, c.condition, p.heights[id] + 1})
	f.choices = append(f.choices, id)
	f.results = append(f.results, id)
	p.nodeForks[id] = f
	p.addUse(c.arms[0], &f.arms[0], f.height)
	p.addUse(c.arms[1], &f.arms[1], f.height)
}

// findNeeds fills in [fork.needs].
func (p *placement) findNeeds() {
	for _, u := range p.uses {
		home := p.regions[u.id]
		if u.region == home {
			continue
		}
		f := u.region.owner
		for f.parent != home {
			f = f.parent.owner
		}
		f.needs = append(f.needs, u.id)
	}
}
