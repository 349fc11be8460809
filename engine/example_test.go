package engine_test

import (
	"fmt"
	"log"
	"time"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/terrain"
	"gatecraft/world"
)

// A player joins a generated world and places an inverter that faces a lamp. The loop does the work of a server.
func Example() {
	preset, err := terrain.LoadPreset("flat")
	if err != nil {
		log.Fatal(err)
	}
	generator, err := terrain.New(terrain.Settings{Preset: preset})
	if err != nil {
		log.Fatal(err)
	}
	readChunk := func(pos world.ChunkPos) (*world.Chunk, error) { return generator.Chunk(pos), nil }
	game, err := engine.Open(engine.Config{Workers: 1}, engine.RecoveryState{Source: readChunk})
	if err != nil {
		log.Fatal(err)
	}

	author := engine.Author{Session: 1, Player: 2}
	feet := world.Pos{X: 8, Y: 64, Z: 8}
	lamp := feet.Add(world.Pos{X: 3})
	var builder world.BatchBuilder
	builder.Set(lamp.Step(world.West), world.Block{Kind: world.Not, Facing: world.East})
	builder.Set(lamp, world.Block{Kind: world.Lamp})
	inputs := engine.Inputs{
		Joins:    []engine.Join{{Player: author.Player, Body: world.Body{Feet: feet.BottomCenter()}, Radius: 1}},
		Commands: []engine.Command{{Author: author, Action: engine.Edit{Batch: builder.Batch()}}},
	}

	// A step is 50 ms, so logic ticks in every third step.
	clock := engine.LogicClock{Interval: 150 * time.Millisecond}
	for range 3 {
		inputs.LogicTicks = clock.Advance()
		inputs.LogicBudget = logic.Unlimited
		changes := game.Step(&inputs)
		fmt.Printf("step %d: %d chunks, %d edits, %d logic ticks, %d chunks with new signals\n",
			changes.Tick, changes.Counts.Chunks, len(changes.Accepted), inputs.LogicTicks, len(changes.Signals))

		inputs = engine.Inputs{}
		for _, request := range changes.ColumnRequests {
			column := engine.LoadedColumn{Pos: request.Pos, Chunks: generator.Column(request.Pos)}
			inputs.Columns = append(inputs.Columns, column)
		}
	}
	// Output:
	// step 1: 0 chunks, 0 edits, 0 logic ticks, 0 chunks with new signals
	// step 2: 144 chunks, 1 edits, 0 logic ticks, 1 chunks with new signals
	// step 3: 144 chunks, 0 edits, 1 logic ticks, 1 chunks with new signals
}
