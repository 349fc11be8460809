package labdata

import (
	"time"

	"gatecraft/world"
)

// Progress is one player's record in one lab.
type Progress struct {
	// Started is true once the starting plot has been placed, with its corner at Corner.
	Started  bool      `json:"Started"`
	Corner   world.Pos `json:"Corner"`
	Attempts int       `json:"Attempts"`
	// Passed stays true once a check has passed. Gates and Delay come from the pass with the fewest gates.
	Passed bool `json:"Passed"`
	Gates  int  `json:"Gates"`
	Delay  int  `json:"Delay"`
	// LastCheck is the player's latest check. The server does not send it to clients.
	LastCheck CheckResult `json:"LastCheck,omitzero"`
	// FormerCorner is the lab's corner on the plot that the player left to join a partner.
	FormerCorner world.Pos `json:"FormerCorner,omitzero"`
}

// CheckResult records whether Box passed its tests at Time.
type CheckResult struct {
	Passed bool      `json:"Passed"`
	Box    world.Box `json:"Box"`
	Time   time.Time `json:"Time"`
}

// After returns p with one more attempt, and with the gate count and delay of report if it is the best pass so far.
func (p Progress) After(report Report) Progress {
	p.Attempts++
	isBetter := report.Gates < p.Gates || report.Gates == p.Gates && report.Delay < p.Delay
	if report.Passed && (!p.Passed || isBetter) {
		p.Passed = true
		p.Gates = report.Gates
		p.Delay = report.Delay
	}
	return p
}
