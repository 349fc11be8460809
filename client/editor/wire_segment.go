package editor

import "gatecraft/world"

// SelectWireSegment selects the wire at p up to the next junction or part in each direction, without the bridges that
// another wire uses. If p is a junction, or is not a wire or a bus, it returns [View.SelectPart].
func (v *View) SelectWireSegment(p world.Pos) Selection {
	if !v.Block(p).Kind.Role().HasColor() || len(v.listConnectedFaces(p)) > 2 {
		return v.SelectPart(p)
	}
	parts := []world.Pos{p}
	previousBlocks := map[world.Pos]bool{p: true}
	for _, d := range v.listConnectedFaces(p) {
		for at := p.Step(d); !previousBlocks[at] && v.Block(at).Kind.Role().Conducts(); at = at.Step(d) {
			bridge := v.Block(at).Kind == world.Bridge
			back := d.Opposite()
			var nextDir []world.Dir
			crossed := false
			for _, face := range v.listConnectedFaces(at) {
				if bridge && face.Axis() != d.Axis() {
					crossed = true
				} else if face != back {
					nextDir = append(nextDir, face)
				}
			}
			if len(nextDir) > 1 {
				break
			}
			if !crossed {
				parts = append(parts, at)
				previousBlocks[at] = true
			}
			if len(nextDir) == 0 {
				break
			}
			d = nextDir[0]
		}
	}
	return newSelection(parts)
}

// listConnectedFaces returns the faces at which the block at p is connected to a neighbor.
func (v *View) listConnectedFaces(p world.Pos) (faces []world.Dir) {
	for _, d := range world.Dirs {
		if v.isConnected(p, d) {
			faces = append(faces, d)
		}
	}
	return faces
}
