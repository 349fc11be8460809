package classroom

import (
	"fmt"
	"strings"

	"gatecraft/server/classroom/matching"
	"gatecraft/server/classroom/names"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// DisplayNames maps each person to a name that tells them from everyone else: a name that several people have is
// followed by the id. It is for the teacher only, since students must not see ids. It must not be modified.
type DisplayNames map[world.PlayerID]string

// GetDisplayNames returns the display names of everyone in the class.
func (r *PersonRegistry) GetDisplayNames() DisplayNames {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	if r.displayNames == nil {
		r.displayNames = buildDisplayNames(r.byPlayer)
	}
	return r.displayNames
}

func buildDisplayNames(people map[world.PlayerID]*Person) DisplayNames {
	byFoldedName := map[string][]*Person{}
	for _, person := range people {
		folded := names.Fold(person.Name)
		byFoldedName[folded] = append(byFoldedName[folded], person)
	}
	displayNames := DisplayNames{}
	for _, group := range byFoldedName {
		idCounts := map[string]int{}
		for _, person := range group {
			idCounts[person.ID]++
		}
		for _, person := range group {
			switch {
			case len(group) == 1:
				displayNames[person.Player] = person.Name
			case idCounts[person.ID] == 1:
				displayNames[person.Player] = matching.DescribePerson(person.Name, person.ID)
			default:
				displayNames[person.Player] = fmt.Sprintf("%s (person %d)", person.Name, person.Player)
			}
		}
	}
	return displayNames
}

// RenamePlot returns a copy of plot that is named by the display names of its owners, or nil if plot is nil.
func (d DisplayNames) RenamePlot(plot *classrules.Plot) *classrules.Plot {
	if plot == nil {
		return nil
	}
	ownerNames := make([]string, len(plot.Owners))
	for i, owner := range plot.Owners {
		ownerNames[i] = d[owner]
	}
	renamed := *plot
	renamed.Name = strings.Join(ownerNames, " and ")
	return &renamed
}
