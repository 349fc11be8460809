package bot

import (
	"testing"

	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestEditDelayExcludesPrivatePlots(t *testing.T) {
	r := newFixture(t, server.Config{Terrain: "classroom"})
	const botCount = 2
	placeInNeighborsRange := func(b *Bot) {
		grid := b.Client.Rules().Grid
		for number := range classrules.PlotNumber(botCount) {
			gate := grid.Gate(number + 1)
			for b.Playing() && (!b.Client.Loaded(gate) || len(b.swarm.listBots()) < botCount) {
				b.Wait(world.Tick)
			}
		}
		b.Await(b.Place(b.Feet().Block().Add(world.Pos{Z: -3}), world.Block{Kind: world.Wire}))
		b.Wait(2 * overdueThreshold)
	}
	swarm := r.startSwarm(Options{Count: botCount, Radius: 9, Custom: placeInNeighborsRange})
	<-swarm.Finished()
	swarm.Stop()
	if report := swarm.Report(); report.Edits != botCount || report.Refused != 0 || report.Unseen != 0 {
		t.Errorf("%d edits, %d refused and %d unseen, expected %d, 0 and 0",
			report.Edits, report.Refused, report.Unseen, botCount)
	}
}
