package session

import (
	"context"
	"fmt"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

func (h worldHandlers) handleExport(_ context.Context, request *Request) error {
	export, err := protocol.UnpackExportRequest(request.Data)
	request.ChargeBytes(len(request.Data))
	request.ChargeBlocks(int(min(max(export.Box.Volume(), 0), MaxPlayerEditParts)))
	if err != nil {
		return err
	}
	maxBytes, _ := getEditLimits(request.Session)
	Submit(request, engine.Read{Boxes: []world.Box{export.Box}}, func(result engine.ReadResult) {
		h.runInBackground(func() {
			packed, err := h.packRegion(result.Regions[0], export, maxBytes)
			if err != nil {
				request.Refuse(err)
				return
			}
			request.Respond(packed)
		})
	})
	return nil
}

// packRegion returns the result of export. It refuses more than maxMemoryBytes of running memories, which the session
// could not place again.
func (h worldHandlers) packRegion(
	region *engine.RegionSnapshot, export protocol.ExportRequest, maxMemoryBytes int,
) ([]byte, error) {
	blocks, err := region.Blocks(h.readChunk)
	if err != nil {
		return nil, err
	}
	if export.IsFiltered {
		blocks = blocks.OmitMemories(export.Chips...)
	}
	if byteCount := blocks.CountMemoryBytes(); byteCount > maxMemoryBytes {
		return nil, fmt.Errorf("the RAM in those parts holds %d KiB, and you can copy, move or export %d KiB at once: "+
			"leave some RAM out, or replace it with an empty one", byteCount>>10, maxMemoryBytes>>10)
	}
	return blocks.Pack(), nil
}
