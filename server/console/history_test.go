package console_test

import (
	"fmt"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// applyEdit applies batch as player, and waits until it is on disk.
func (f *fixture) applyEdit(player *client.Client, batch *world.Batch) {
	f.Helper()
	f.Must(player.Apply(batch).Wait(f.Ctx))
}

func TestRollbackPreviewShowsEveryPlotAndRestoresValues(t *testing.T) {
	browser := startServer(t).startBrowser()
	cards := browser.enroll("Ada", script)
	browser.join(cards[0].Code)
	browser.join(cards[1].Code)
	link := browser.TeacherLink()
	builder, err := client.Join(browser.Ctx, client.Options{Link: link})
	browser.Must(err)
	defer builder.Close()
	grid := browser.Class().Rules().Grid
	getPosition := func(plot classrules.PlotNumber, x int32) world.Pos {
		return grid.Gate(plot).Add(world.Pos{X: x, Z: -4})
	}

	for _, plot := range []classrules.PlotNumber{1, 2} {
		browser.applyEdit(builder, world.Place(getPosition(plot, 0), world.Block{Kind: world.Switch}))
		browser.applyEdit(builder, world.Place(getPosition(plot, 2), world.Block{Kind: world.Number, Width: 8}))
		browser.applyEdit(builder, &world.Batch{Flips: []world.Flip{
			{Pos: getPosition(plot, 0), On: true},
			{Pos: getPosition(plot, 2), Value: 42},
		}})
	}
	// An assistant breaks a number input and flips a switch on each plot.
	assistant := browser.enroll("Cy")[0]
	browser.Execute(
		classrules.Command{
			Action: classrules.SetRole,
			People: []world.PlayerID{assistant.Player},
			Role:   classrules.Assistant,
		},
	)
	vandal := browser.join(assistant.Code)
	for _, plot := range []classrules.PlotNumber{1, 2} {
		browser.Must(vandal.Teleport(grid.Gate(plot).BottomCenter()).Wait(browser.Ctx))
		batch := world.Place(getPosition(plot, 2), world.Block{})
		batch.Flips = []world.Flip{{Pos: getPosition(plot, 0)}}
		browser.applyEdit(vandal, batch)
	}

	since := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	browser.openPage(fmt.Sprintf("rollback?player=%d&time=%s", assistant.Player, since))
	browser.waitForText(".facts", "On plot 1 (Ada), plot 2 ("+script+")")
	browser.waitForText("#scene-0", "Plot 1: Ada")
	browser.waitForText("#scene-1", "Plot 2: "+script)
	const pictureTexts = `[...document.querySelectorAll("svg.scene")].map((svg) =>
		[...svg.querySelectorAll("text")].map((text) => text.textContent).sort().join(" ")).join("; ")`
	if actual, expected := browser.eval(pictureTexts), "OFF; 42 ON; OFF; 42 ON"; actual != expected {
		t.Errorf("the pictures show %q, expected %q", actual, expected)
	}
	browser.checkPage("rollback-plots")

	browser.followLink("#scene-1 .button")
	browser.waitForText("h1", "the work of Cy on plot 2")
	browser.followLink("#confirm")
	browser.waitForText("#entries", "rollback")
	for plot, restored := range map[classrules.PlotNumber]bool{1: false, 2: true} {
		switchPos := getPosition(plot, 0)
		numberPos := getPosition(plot, 2)
		blocks, err := builder.Export(browser.Ctx, world.BoxOf(switchPos, numberPos))
		browser.Must(err)
		if blocks.At(switchPos).On != restored || (blocks.At(numberPos).Value == 42) != restored {
			t.Errorf("plot %d has %+v and %+v, expected restored=%t",
				plot, blocks.At(switchPos), blocks.At(numberPos), restored)
		}
	}
}
