package logic

import "gatecraft/world"

// Load is what one account has running.
type Load struct {
	Account world.PlayerID
	// Gates counts the gates of the constructs that are awake, including those in their chips.
	Gates  int
	Slowed bool
}

// Loads returns the load of each account that has a construct awake.
func (s *Sim) Loads() (loads []Load) {
	for _, a := range s.constructs.accounts.active {
		if !a.hasAwakeConstructs() {
			continue
		}
		var counts Counts
		slowed := false
		for _, list := range &a.awake {
			for _, id := range list.ids {
				c := &s.constructs.byID[id]
				counts.addConstruct(c, 1)
				slowed = slowed || c.isSlowed()
			}
		}
		loads = append(loads, Load{Account: a.id, Gates: counts.Gates + counts.ChipGates, Slowed: slowed})
	}
	return loads
}
