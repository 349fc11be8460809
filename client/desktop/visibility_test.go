package desktop

import (
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestWindowFollowsPlotVisibility(t *testing.T) {
	server := desktoptest.StartServer(t, "classroom")
	owner := newDriverForClient(t, desktoptest.JoinServer(t, server, "Bo", 2))
	outsider := newDriverForClient(t, desktoptest.JoinServer(t, server, "Ada", 2))
	wire := getPosAhead(owner.client.Body(), 4)
	if err := owner.client.Place(wire, world.Block{Kind: world.Wire}).Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	gather := classrules.Command{Action: classrules.Gather, People: []world.PlayerID{outsider.client.ID()}}
	ownerAsTeacher := classrules.Principal{Player: owner.client.ID(), Role: classrules.Teacher}
	if _, err := server.Do(t.Context(), ownerAsTeacher, gather); err != nil {
		t.Fatal(err)
	}
	drawsBlock := func(expected world.Kind) bool {
		chunk := outsider.scene.Chunk(wire.Chunk())
		if chunk == nil {
			return expected == world.Air && outsider.client.Loaded(wire)
		}
		return chunk.Blocks.Kind(wire.Cell()) == expected
	}
	showsPrivatePlot := func() bool {
		return outsider.showsText("Bo (private)") && outsider.showsText("hidden from you") && drawsBlock(world.Air)
	}
	outsider.updateUntilTrue("the private plot", showsPrivatePlot)

	owner.pressActions(input.Class)
	owner.clickText("Let everyone look")
	outsider.updateUntilTrue(
		"the shown plot",
		func() bool { return outsider.showsText("you may look") && drawsBlock(world.Wire) },
	)
	outsider.view.ShowPosition(wire)
	outsider.pointAt(wire)
	outsider.pressActions(input.Probe)
	if probeCount := len(outsider.scope.Probes()); probeCount != 1 {
		t.Fatalf("the outsider has %d probes, expected 1", probeCount)
	}

	owner.clickText("Make it private")
	outsider.updateUntilTrue("the private plot", showsPrivatePlot)
	outsider.updateUntilTrue("the probe's removal", func() bool { return len(outsider.scope.Probes()) == 0 })
}

func TestTargetCardReportsSealedChip(t *testing.T) {
	server := desktoptest.StartServer(t, "classroom")
	owner := newDriverForClient(t, desktoptest.JoinServer(t, server, "Bo", 2))
	outsider := newDriverForClient(t, desktoptest.JoinServer(t, server, "Ada", 2))
	var inside world.BatchBuilder
	inside.Set(world.Pos{}, world.Block{Kind: world.Switch, Label: "A"})
	inside.Set(world.Pos{X: 1}, world.Block{Kind: world.Not, Facing: world.East})
	inside.Set(world.Pos{X: 2}, world.Block{Kind: world.Lamp, Label: "Y"})
	design, err := world.PackChip("Inverter", inside.Batch(), []world.Pos{{}}, []world.Pos{{X: 2}})
	if err != nil {
		t.Fatal(err)
	}
	chip := getPosAhead(owner.client.Body(), 4)
	if err := owner.client.Place(chip, design.Block(world.East)).Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	gather := classrules.Command{Action: classrules.Gather, People: []world.PlayerID{outsider.client.ID()}}
	ownerAsTeacher := classrules.Principal{Player: owner.client.ID(), Role: classrules.Teacher}
	if _, err := server.Do(t.Context(), ownerAsTeacher, gather); err != nil {
		t.Fatal(err)
	}
	for _, action := range []classrules.Action{classrules.Show, classrules.Share} {
		if _, err := server.Do(t.Context(), owner.client.Principal(), classrules.Command{Action: action}); err != nil {
			t.Fatal(err)
		}
		outsider.updateUntilTrue("the chip's card after "+string(action), func() bool {
			outsider.view.ShowPosition(chip)
			outsider.pointAt(chip)
			return outsider.showsText("Inverter") && outsider.showsText("in: A") &&
				outsider.showsText("Its inside is hidden from you.") == (action == classrules.Show)
		})
	}
}
