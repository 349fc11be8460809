package regroup

import "slices"

const (
	maxPruneRounds = 8
	// minSaving is what a set of connected packs must save, since the costs are estimates.
	minSaving = 8
)

// pruner dissolves the packs of a plan that cost more than they save.
type pruner struct {
	costModel
	// consumers has the packs that read a member of each pack.
	consumers map[*pack][]*pack
}

// prune removes packs from p until each pays, and so does each set of connected ones. It returns what the rest save.
func prune(p *plan) (saving int) {
	p.removeDissolved()
	r := &pruner{costModel{p, make([]int32, len(p.Gates))}, map[*pack][]*pack{}}
	for _, current := range p.packs {
		r.account(current, 1)
		r.recordConsumer(current)
	}
	pending := slices.Clone(p.packs)
	for range maxPruneRounds {
		pending = r.dissolveSingly(pending)
	}
	for _, component := range r.findComponents() {
		growth := r.toggle(component)
		if growth >= minSaving {
			r.toggle(component)
			saving += growth
		}
	}
	p.removeDissolved()
	return saving
}

func (r *pruner) recordConsumer(consumer *pack) {
	for _, vector := range consumer.operands {
		for _, o := range vector {
			word := r.getWord(o.literal.ID())
			if word == nil || !word.isOptional() {
				continue
			}
			if known := r.consumers[word]; len(known) == 0 || known[len(known)-1] != consumer {
				r.consumers[word] = append(known, consumer)
			}
		}
	}
}

// dissolveSingly dissolves each of candidates that does not pay. It returns the packs to try again.
func (r *pruner) dissolveSingly(candidates []*pack) (neighbors []*pack) {
	isTried := map[*pack]bool{}
	for _, current := range candidates {
		if current.isDissolved || !current.isOptional() || isTried[current] {
			continue
		}
		isTried[current] = true
		if r.toggle([]*pack{current}) > 0 {
			r.toggle([]*pack{current})
			continue
		}
		neighbors = append(neighbors, r.consumers[current]...)
		neighbors = append(neighbors, r.listProducers(current)...)
	}
	return neighbors
}

// listProducers returns the optional packs that current reads, some of them more than once.
func (r *pruner) listProducers(current *pack) (producers []*pack) {
	for _, vector := range current.operands {
		for _, o := range vector {
			if word := r.getWord(o.literal.ID()); word != nil && word.isOptional() {
				producers = append(producers, word)
			}
		}
	}
	return slices.Compact(producers)
}

// toggle dissolves or restores each of toggled, and returns the growth of the cost.
func (r *pruner) toggle(toggled []*pack) (growth int) {
	isAffected := map[*pack]bool{}
	for _, current := range toggled {
		isAffected[current] = true
		for _, consumer := range r.consumers[current] {
			isAffected[consumer] = true
		}
	}
	for affected := range isAffected {
		growth += r.account(affected, -1)
	}
	for _, current := range toggled {
		growth -= r.sumExtractionCosts(current)
		current.isDissolved = !current.isDissolved
		growth += r.sumExtractionCosts(current)
	}
	for affected := range isAffected {
		growth += r.account(affected, 1)
	}
	return growth
}

// findComponents returns the optional packs in sets that read no pack of another set.
func (r *pruner) findComponents() (components [][]*pack) {
	isVisited := map[*pack]bool{}
	visit := func(component []*pack, neighbors ...*pack) []*pack {
		for _, neighbor := range neighbors {
			if !isVisited[neighbor] && !neighbor.isDissolved && neighbor.isOptional() {
				isVisited[neighbor] = true
				component = append(component, neighbor)
			}
		}
		return component
	}
	for _, start := range r.packs {
		component := visit(nil, start)
		for index := 0; index < len(component); index++ {
			component = visit(component, r.consumers[component[index]]...)
			component = visit(component, r.listProducers(component[index])...)
		}
		if len(component) > 0 {
			components = append(components, component)
		}
	}
	return components
}
