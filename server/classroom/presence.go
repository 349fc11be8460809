package classroom

import (
	"time"

	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

const (
	// A student is stuck after stuckAttemptCount checks of a lab without a pass, or after stuckIdleTime online without an
	// edit.
	stuckAttemptCount = 3
	stuckIdleTime     = 5 * time.Minute
)

// OnlinePlayer is a player who is online.
type OnlinePlayer struct {
	classrules.Principal
	Name string
	Body world.Body
	// Active is the time of the player's last edit or flip, or else of their login.
	Active time.Time
}

// IsStuck reports whether a player seems to need help with the current lab, in which they have some progress.
func (p OnlinePlayer) IsStuck(progress labdata.Progress, now time.Time) bool {
	return p.Role == classrules.Student && !progress.Passed &&
		(progress.Attempts >= stuckAttemptCount || now.Sub(p.Active) >= stuckIdleTime)
}

// PlotLoad is what one plot costs. In a world without plots, Plot is 0 and Builder has the constructs.
type PlotLoad struct {
	Plot    classrules.PlotNumber
	Builder world.PlayerID
	// Gates counts the gates that are awake. Slowed is set if they get fewer ticks than they need.
	Gates  int
	Slowed bool
}
