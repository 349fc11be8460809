package protocol

import (
	"gatecraft/world"
	"gatecraft/world/codec"
)

// PackBox writes a box's two corners.
func PackBox(box world.Box) []byte { return world.AppendPos(world.AppendPos(nil, box.Min), box.Max) }

// ExportRequest is the payload of [Export].
type ExportRequest struct {
	Box world.Box
	// IsFiltered limits the contents of memories to the chips whose first blocks are at Chips. Other chips that have
	// such contents come without state.
	IsFiltered bool
	Chips      []world.Pos
}

// Pack writes the two corners of the box and then, if the request is filtered, the list of positions.
func (e ExportRequest) Pack() []byte {
	data := PackBox(e.Box)
	if e.IsFiltered {
		data = world.AppendPositions(data, e.Chips)
	}
	return data
}

// UnpackExportRequest reads what [ExportRequest.Pack] wrote.
func UnpackExportRequest(data []byte) (ExportRequest, error) {
	r := codec.NewReader(data)
	request := ExportRequest{Box: world.Box{Min: world.ReadPos(r), Max: world.ReadPos(r)}}
	if r.Len() > 0 {
		request.IsFiltered = true
		request.Chips = world.ReadPositions(r)
	}
	return request, finishDecoding(r)
}
