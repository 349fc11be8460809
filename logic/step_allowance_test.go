package logic_test

import (
	"testing"

	"gatecraft/world"
)

func TestSetSpeedSharesStepAllowance(t *testing.T) {
	const constructCount, wireLength = 240, 500
	blocks := map[world.Pos]world.Block{}
	var paces []world.SpeedChange
	for index := range int32(constructCount) {
		clock := world.Pos{Y: 20, Z: 4 * index}
		blocks[clock] = world.Block{Kind: world.Clock}
		for x := range int32(wireLength) {
			wire := clock.Add(world.Pos{X: x + 1})
			blocks[wire] = world.Block{Kind: world.Wire}
			for _, side := range []world.Dir{world.North, world.South, world.Up, world.Down} {
				blocks[wire.Step(side)] = world.Block{Kind: world.Not, Facing: side}
			}
		}
		paces = append(paces, world.SpeedChange{Pos: clock, Steps: 255})
	}
	fixture := newFixture(1)
	fixture.placeBlocks(blocks)
	_, workOfOne := fixture.SetSpeed(paces[:1])
	_, workOfAll := fixture.SetSpeed(paces)
	if limit := workOfOne * constructCount * 3 / 4; workOfAll > limit || workOfAll < 16*workOfOne {
		t.Errorf("stepping %d constructs took %d evaluations, expected %d to %d",
			constructCount, workOfAll, 16*workOfOne, limit)
	}
}
