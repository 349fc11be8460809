package session

import (
	"context"

	"gatecraft/engine"
	"gatecraft/logic/compile"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// worldHandlers handles the verbs that the engine executes.
type worldHandlers struct {
	readChunk       engine.ChunkSource
	runInBackground func(func())
}

// NewWorldHandlers returns the handlers of the verbs that the engine executes. readChunk supplies the chunks that
// are not in memory. runInBackground must run its argument on another goroutine; it encodes the large results.
func NewWorldHandlers(readChunk engine.ChunkSource, runInBackground func(func())) Handlers {
	h := worldHandlers{readChunk: readChunk, runInBackground: runInBackground}
	return Handlers{
		protocol.Edit:     handleEdit,
		protocol.Export:   h.handleExport,
		protocol.Probe:    handleProbe,
		protocol.Inspect:  h.handleInspect,
		protocol.Teleport: handleTeleport,
	}
}

// handleEdit unpacks the batch and compiles its chips, so that the tick only has to authorize and apply it.
func handleEdit(_ context.Context, request *Request) error {
	request.ChargeBytes(len(request.Data))
	batch, blockCount, err := prepareBatch(request)
	if err != nil {
		// A short invalid payload can take as long to refuse as the largest edit takes to compile.
		request.ChargeBlocks(max(blockCount, MaxPlayerEditParts))
		return err
	}
	request.ChargeBlocks(blockCount)
	edit := engine.Edit{Batch: batch, Packed: request.Data, Seq: request.Seq}
	Submit(request, edit, func(engine.EditResult) { request.Respond(nil) })
	return nil
}

// prepareBatch returns the batch in request, and the number of blocks that it counts as.
func prepareBatch(request *Request) (batch *world.Batch, blockCount int, err error) {
	maxBytes, maxParts := getEditLimits(request.Session)
	batch, err = world.UnpackBatch(request.Data, maxBytes)
	if err != nil {
		return nil, 0, err
	}
	partCount, err := compile.PrepareBatch(batch, maxParts)
	if err == nil {
		err = compile.CheckTickTime(batch)
	}
	blockCount = max(min(partCount, maxParts), batch.Size()) + len(batch.Flips) + len(batch.SpeedChanges)
	return batch, blockCount, err
}

func handleProbe(_ context.Context, request *Request) error {
	settle, read, err := protocol.UnpackProbe(request.Data)
	if err != nil {
		return err
	}
	Submit(request, engine.Probe{Settle: settle, Read: read}, func(result engine.ProbeResult) {
		request.Respond(protocol.PackReading(result.Oscillating, result.Values))
	})
	return nil
}

func (h worldHandlers) handleInspect(_ context.Context, request *Request) error {
	points, err := protocol.UnpackProbePoints(request.Data)
	if err != nil {
		return err
	}
	Submit(request, engine.Inspect{Points: points}, func(result engine.InspectResult) {
		h.runInBackground(func() { request.Respond(protocol.PackTraces(result.Traces)) })
	})
	return nil
}

func handleTeleport(_ context.Context, request *Request) error {
	feet, err := protocol.UnpackPoint(request.Data)
	if err != nil {
		return err
	}
	s := request.Session
	teleport := engine.Teleport{Player: s.Author.Player, Feet: feet}
	Submit(request, teleport, func(engine.TeleportResult) {
		if s.Remote != nil {
			s.TeleportRemote(teleport)
		}
		request.Respond(nil)
	})
	return nil
}
