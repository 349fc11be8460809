package classroom

import (
	"fmt"
	"strconv"
	"strings"

	"gatecraft/server/classroom/names"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// FindByName returns the one person who is called name, or else the one with a word of their name that starts so.
// Letter case is ignored, and so are diacritics unless they tell people apart. "#12" finds the first owner of that
// plot.
func (c *Class) FindByName(name string) (world.PlayerID, error) {
	c.db.mu.Lock()
	defer c.db.mu.Unlock()
	name = strings.Join(strings.Fields(name), " ")
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		number, _ := strconv.ParseInt(digits, 10, 32)
		if plot := c.findPlot(classrules.PlotNumber(number)); plot != nil && len(plot.Owners) > 0 {
			return plot.Owners[0], nil
		}
	}
	equal, prefixed := c.matchNames(name, store.NormalizeName)
	foldedEqual, foldedPrefixed := c.matchNames(name, names.Fold)
	for _, matches := range [][]world.PlayerID{equal, foldedEqual, prefixed, foldedPrefixed} {
		if len(matches) == 1 {
			return matches[0], nil
		}
		if len(matches) > 1 {
			return 0, fmt.Errorf("%d people are called %.64q: give more of the name, or the number of the plot, as in #12",
				len(matches), name)
		}
	}
	return 0, fmt.Errorf("nobody in this class is called %.64q", name)
}

// matchNames returns the people whose name equals query, and those with a word that starts with it, after normalize.
func (r *PersonRegistry) matchNames(query string, normalize func(string) string) (equal, prefixed []world.PlayerID) {
	key := normalize(query)
	if key == "" {
		return nil, nil
	}
	for player, person := range r.byPlayer {
		name := normalize(person.Name)
		if name == key {
			equal = append(equal, player)
		} else if strings.Contains(" "+name, " "+key) {
			prefixed = append(prefixed, player)
		}
	}
	return equal, prefixed
}
