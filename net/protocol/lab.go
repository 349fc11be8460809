package protocol

import (
	"gatecraft/world"
	"gatecraft/world/codec"
)

// PackLab writes a lab's id and then box. For [StartLab], box is only the corner of the site.
func PackLab(id string, box world.Box) []byte {
	return append(codec.AppendBytes(nil, id), PackBox(box)...)
}

// UnpackLab reads what [PackLab] wrote.
func UnpackLab(data []byte) (id string, box world.Box, err error) {
	r := codec.NewReader(data)
	return r.Text(), world.Box{Min: world.ReadPos(r), Max: world.ReadPos(r)}, finishDecoding(r)
}
