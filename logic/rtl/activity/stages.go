package activity

import "slices"

// stage is some vertices without a guard, and then some groups. No vertex reads a later stage, or a later group.
type stage struct {
	unguarded []vertexID
	groups    []*group
}

// planStages returns the stages of each domain. They are as few as possible, since only the groups of one stage can
// share a test of their flags.
func planStages(p *partition, groups []*group) map[*domain][]stage {
	stages := map[*domain][]stage{}
	stageIndices := map[*cluster]int{}
	for _, c := range p.clusters {
		index := 0
		for _, id := range c.members {
			for _, operand := range p.vertices[id].operands {
				switch source := p.clusterOf[operand]; {
				case source == nil || source == c:
				case source.isGuarded && !c.isGuarded:
					index = max(index, stageIndices[source]+1)
				default:
					index = max(index, stageIndices[source])
				}
			}
		}
		stageIndices[c] = index
		if index == len(stages[c.domain]) {
			stages[c.domain] = append(stages[c.domain], stage{})
		}
		if s := &stages[c.domain][index]; c.isGuarded {
			s.groups = append(s.groups, groups[0])
			groups = groups[1:]
		} else {
			s.unguarded = append(s.unguarded, c.members...)
		}
	}
	for _, domainStages := range stages {
		for _, s := range domainStages {
			slices.Sort(s.unguarded)
		}
	}
	return stages
}
