package console

import (
	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// unpairPlan is what the Unpair button on a person's page does.
type unpairPlan struct {
	// LeaverName is the display name of who moves.
	LeaverName string
	// FormerPlot is the plot that they get back, or 0 for a new one.
	FormerPlot classrules.PlotNumber
}

func getUnpairPlan(class *classroom.Class, named world.PlayerID) unpairPlan {
	leaver := class.FindLeaver(named)
	return unpairPlan{LeaverName: class.GetDisplayNames()[leaver], FormerPlot: class.FindFormerPlot(leaver)}
}
