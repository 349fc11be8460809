package render

import (
	"gatecraft/client/desktop/mesh"
	"gatecraft/client/desktop/shape"
)

// detailRanges holds, for each detail but the last, the distance up to which it is used, in blocks.
type detailRanges [mesh.DetailCount - 1]float32

// defaultRanges keeps all that a player can reach, and twice as far, in full.
var defaultRanges = detailRanges{mesh.Full: 16, mesh.Simplified: 40}

// selectMesh picks a detail by the distance from the eye to the nearest point of a mesh's bounds.
func (ranges *detailRanges) selectMesh(m *mesh.Mesh, offset vec) *mesh.Mesh {
	var gap vec
	for axis, at := range offset {
		gap[axis] = max(at+float32(m.Min[axis])/shape.Grid, -at-float32(m.Max[axis])/shape.Grid, 0)
	}
	detail := mesh.Full
	for int(detail) < len(ranges) && dot(gap, gap) > ranges[detail]*ranges[detail] {
		detail++
	}
	return m.At(detail)
}
