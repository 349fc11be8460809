package regroup

import (
	"cmp"
	"slices"
)

// grouping collects members by key. Unlike a map, it keeps the order in which the keys first appeared.
type grouping[Key comparable] struct {
	indices map[Key]int
	groups  [][]member
}

func (g *grouping[Key]) add(key Key, m member) {
	index, exists := g.indices[key]
	if !exists {
		if g.indices == nil {
			g.indices = map[Key]int{}
		}
		index = len(g.groups)
		g.indices[key] = index
		g.groups = append(g.groups, nil)
	}
	g.groups[index] = append(g.groups[index], m)
}

// sortBySize returns the groups, largest first. Nothing may be added afterwards.
func (g *grouping[Key]) sortBySize() [][]member {
	slices.SortStableFunc(g.groups, func(a, b []member) int { return cmp.Compare(len(b), len(a)) })
	return g.groups
}
