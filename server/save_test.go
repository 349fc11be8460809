package server_test

import (
	"testing"

	"gatecraft/server"
	"gatecraft/world"
)

func TestFinalCheckpointOmitsQueuedEdits(t *testing.T) {
	t.Parallel()
	f := start(t, server.Config{})
	f.paste(f.joinAsTool(), inverterBlueprint, switchPosition)
	f.must(f.QueueHeldEdit(f.ctx, world.Place(lampPosition, world.Block{})))
	f.must(f.Close())

	f.startServer()
	tool := f.joinAsTool()
	blocks, err := tool.Export(f.ctx, world.BoxOf(lampPosition, lampPosition))
	f.must(err)
	if kind := blocks.At(lampPosition).Kind; kind != world.Lamp {
		t.Errorf("block = %v, expected the lamp, since the edit that breaks it was never logged", kind)
	}
	f.must(tool.Place(lampPosition, world.Block{}).Wait(f.ctx))
	f.must(f.Close())
	f.startServer()
}
