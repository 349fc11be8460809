package overlay

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"gatecraft/client"
	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/topdown"
	"gatecraft/world"
)

const (
	// maxGhostBlocks limits the blocks of a preview that show in first person. Its outline shows its full extent.
	maxGhostBlocks = 400
	// minAvatarDistance hides an avatar that the camera is inside, as it is at the spawn point. It is in blocks.
	minAvatarDistance = 0.8
)

func (p *Painter) drawFirstPerson(screen *ebiten.Image, frame Frame) {
	camera := p.View.FirstPerson.Camera()
	players := p.Client.Players()
	p.collectProps(players, frame.Seconds)
	p.View.FirstPerson.Draw(screen, render.Frame{Camera: camera, Scene: p.Scene, Props: p.props, Seconds: frame.Seconds})

	projection := render.NewProjection(camera, screen.Bounds().Size())
	p.Scope.DrawMarkers(p.canvas, func(position world.Vec) (x, y float64, visible bool) {
		x, y, visible = projection.Project(position)
		return p.canvas.ToPoints(x), p.canvas.ToPoints(y), visible
	})
	if outline, found := p.Gestures.PreviewOutline(); found {
		drawBoxEdges(screen, &projection, outline, float32(2*frame.DisplayScale))
	}
	p.collectTags(&projection, players)
	p.drawTags()
}

func (p *Painter) collectProps(players []client.Player, seconds float64) {
	eye := p.View.Avatar.Eye()
	pointer := p.View.Pointer
	blocks := p.Editor.NewView()
	p.props = AppendMarkProps(p.props[:0], p.Wiring.Marks(), p.Client.Block)
	for _, player := range players {
		if player.Feet.Sub(p.View.Avatar.Feet()).Length() > minAvatarDistance {
			p.props = render.AppendAvatar(p.props, player.ID, player.Feet, player.Look)
		}
	}
	if pointer.HasTarget && p.Client.Block(pointer.Pos).Kind == pointer.Block.Kind {
		p.props = append(p.props, render.NewOutline(pointer.Pos, pointer.Shape, eye))
	}
	if preview, offset := p.Gestures.PreviewBlocks(); preview != nil {
		// The opacity pulses, so that a preview is not mistaken for placed blocks.
		opacity := float32(0.55 + 0.1*math.Sin(4*seconds))
		p.props = appendGhosts(p.props, preview, offset, blocks.Block, opacity)
	}
	p.props = p.Net.appendOutlines(p.props, blocks.Block, pointer.Pos, eye)
}

// appendGhosts appends a translucent prop for each block of preview, moved by offset and connected to placed blocks.
func appendGhosts(
	props []render.Prop, preview *world.Batch, offset world.Pos, placed builder.Blocks, opacity float32,
) []render.Prop {
	getMergedBlock := func(pos world.Pos) world.Block {
		if block := preview.At(pos.Sub(offset)); block.Kind != world.Air {
			return block
		}
		return placed(pos)
	}
	maxLength := len(props) + maxGhostBlocks
	for pos, block := range preview.Blocks {
		if len(props) == maxLength {
			break
		}
		pos = pos.Add(offset)
		props = append(props, render.NewGhost(pos, shape.At(pos, block, getMergedBlock), opacity))
	}
	return props
}

// drawBoxEdges draws the 12 edges of area. Each is drawn in segments, so that those outside the view can be omitted.
func drawBoxEdges(screen *ebiten.Image, projection *render.Projection, area topdown.Area, strokeWidth float32) {
	const segmentCount = 16
	origin := area.Box.Min.Center().Sub(world.Vec{X: 0.5, Y: 0.5, Z: 0.5})
	size := area.Box.Max.Center().Sub(area.Box.Min.Center()).Add(world.Vec{X: 1, Y: 1, Z: 1})
	extents := [3]world.Vec{{X: size.X}, {Y: size.Y}, {Z: size.Z}}
	for i := range 12 {
		start := origin.Add(extents[(i+1)%3].Scale(float64(i / 3 & 1))).Add(extents[(i+2)%3].Scale(float64(i / 6)))
		edge := extents[i%3]
		for segment := range segmentCount {
			x0, y0, isStartVisible := projection.Project(start.Add(edge.Scale(float64(segment) / segmentCount)))
			x1, y1, isEndVisible := projection.Project(start.Add(edge.Scale(float64(segment+1) / segmentCount)))
			if isStartVisible && isEndVisible {
				vector.StrokeLine(screen, float32(x0), float32(y0), float32(x1), float32(y1), strokeWidth, area.Color, false)
			}
		}
	}
}
