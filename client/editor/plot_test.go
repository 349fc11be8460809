package editor_test

import (
	"strings"
	"testing"

	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestEditorChecksClassRulesLocally(t *testing.T) {
	t.Parallel()
	s, err := server.Start(t.Context(), server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", Terrain: "classroom"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	base := &fixture{T: t, server: s}
	ada := base.joinPlayer("Ada")
	bo := base.joinPlayer("Bo")
	executeCommand := func(o classrules.Command) {
		_, err := s.Do(t.Context(), classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}, o)
		base.must(err)
	}
	waitUntil := func(b *fixture, condition func() bool) { b.must(b.client.Await(t.Context(), condition)) }
	onRefused := func(err error, expected string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	waitUntil(ada, func() bool { return ada.client.Status().Plot != classrules.Commons })
	plot := ada.client.Status().Plot
	grid := ada.client.Rules().Grid
	waitUntil(bo, func() bool { return bo.client.Rules().Plots[plot] != nil })
	site, found := ada.NewView().FindPlotSite(plot, world.Pos{X: 5, Z: 5})
	if !found || !grid.Box(plot).Contains(site) || site.Y != grid.Ground+1 {
		t.Fatalf("the site is at %v: %v", site, found)
	}
	lamp := world.Place(site, world.Block{Kind: world.Lamp})
	ada.must(ada.Apply(lamp))
	ada.waitForTasks()
	if next, _ := ada.NewView().FindPlotSite(plot, world.Pos{X: 5, Z: 5}); next == site {
		t.Error("the next site is on the lamp")
	}

	const private = "this is the plot of Ada, who has not shared it with you"
	onRefused(bo.Apply(lamp), private)
	bo.Copy(ada.NewView().SelectPart(site), func(_ *world.Batch, failure error) { err = failure })
	onRefused(err, private)
	onRefused(ada.Apply(world.Place(grid.Gate(plot), world.Block{Kind: world.Lamp})), "on a path")
	if bo.CanUndo() || bo.client.Unanswered() > 0 {
		t.Error("a refused edit was sent")
	}

	executeCommand(classrules.Command{Action: classrules.Freeze})
	waitUntil(ada, func() bool { return ada.client.Status().Frozen })
	_, err = ada.Undo()
	onRefused(err, "frozen")
	if !ada.CanUndo() || ada.client.Block(site).Kind != world.Lamp {
		t.Error("a refused undo has changed something")
	}

	executeCommand(classrules.Command{Action: classrules.SetRole, Name: "Bo", Role: classrules.Visitor})
	waitUntil(bo, func() bool { return bo.client.Role() == classrules.Visitor })
	onRefused(bo.Apply(lamp), "can only look")
	onRefused(bo.CheckPermission(classrules.Copy, lamp.Bounds()), "can only look")
}
