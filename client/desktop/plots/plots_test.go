package plots_test

import (
	"testing"

	"gatecraft/client/desktop/plots"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

type student struct {
	rules *classrules.Rules
	id    world.PlayerID
}

func (s student) Rules() *classrules.Rules { return s.rules }

func (s student) Principal() classrules.Principal {
	return classrules.Principal{Player: s.id, Role: classrules.Student}
}

func TestDescribeLocation(t *testing.T) {
	const owner, guest, outsider = 11, 12, 13
	plot := &classrules.Plot{Number: 1, Name: "Bo", Owners: []world.PlayerID{owner}, Guests: []world.PlayerID{guest}}
	rules := &classrules.Rules{
		Grid:  classrules.Grid{Chunks: 4, Ground: 8},
		Plots: map[classrules.PlotNumber]*classrules.Plot{1: plot},
	}
	pos := rules.Grid.Box(1).Min
	for id, expected := range map[world.PlayerID]string{
		owner: "Plot 1: Bo (yours, shared)", guest: "Plot 1: Bo (you may build)", outsider: "Plot 1: Bo (private)",
	} {
		viewer := student{rules, id}
		if actual := plots.DescribeLocation(viewer, pos); actual != expected {
			t.Errorf("player %d sees %q, expected %q", id, actual, expected)
		}
		if isHidden := plots.IsHidden(viewer, pos); isHidden != (id == outsider) {
			t.Errorf("IsHidden = %v for player %d", isHidden, id)
		}
	}
}
