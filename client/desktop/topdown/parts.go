package topdown

import (
	"fmt"
	"image/color"
	"strconv"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

var (
	sides = [4]world.Dir{world.East, world.South, world.West, world.North}

	casingColor   = color.RGBA{58, 66, 82, 255}
	borderColor   = color.RGBA{150, 160, 178, 255}
	switchOnColor = color.RGBA{31, 168, 76, 255}
	busColor      = color.RGBA{120, 170, 255, 255}
	wireOffColor  = color.RGBA{150, 112, 84, 255}
	inputAColor   = color.RGBA{143, 220, 255, 255}
	inputBColor   = color.RGBA{255, 168, 220, 255}
	outputColor   = color.RGBA{255, 165, 58, 255}
	segmentColor  = color.RGBA{255, 74, 69, 255}
)

// part is a block that is being drawn.
type part struct {
	world.Block
	pos   world.Pos
	joins world.Faces
	// chunk is nil for one that shows no signal.
	chunk *scene.Chunk
}

func (p *part) level(face world.Dir) scene.Level {
	if p.chunk == nil {
		return scene.Off
	}
	return p.chunk.Level(p.pos.Cell(), face)
}

func (p *part) value() uint32 {
	if p.chunk == nil {
		return p.Value
	}
	on, _ := p.chunk.Number(p.pos.Cell(), world.East)
	return on
}

func selectByLevel[T atlas.Tile | color.RGBA | string](level scene.Level, off, on T) T {
	if level == scene.Off {
		return off
	}
	return on
}

func (r *Renderer) drawPart(pos world.Pos, blocks func(world.Pos) world.Block, live bool) {
	p := &part{Block: blocks(pos), pos: pos}
	p.joins = shape.Joins(p.Block, func(d world.Dir) world.Block { return blocks(pos.Step(d)) })
	if live {
		p.chunk = r.getChunk(pos)
	}
	switch role := p.Kind.Role(); {
	case role == world.RoleBridge:
		r.drawBridge(p)
	case role.Conducts():
		r.drawWire(p)
	case role == world.RoleChip:
		r.drawChip(p)
	default:
		r.drawPins(p)
		r.drawBody(p)
	}
	for _, d := range [2]world.Dir{world.Up, world.Down} {
		if p.joins.Has(d) {
			r.addSmallText(pos, 0.28, 0.6*float64(d-world.Up)-0.3, ui.Center, ui.TextColor, [2]string{"↑", "↓"}[d-world.Up])
		}
	}
	if p.Label != "" && p.Kind != world.Sign {
		r.addLabel(p)
	}
}

// addLabel adds the label of p on a side that has no connection.
func (r *Renderer) addLabel(p *part) {
	side := world.North
	for _, d := range [...]world.Dir{world.East, world.West, world.South, world.North} {
		if !p.joins.Has(d) {
			side = d
		}
	}
	x := float64(side.Offset().X)
	z := float64(side.Offset().Z)
	r.addTag(p.pos, 0.46*x, 0.46*z, ui.Anchor{X: 0.5 - x/2, Y: 0.5 - z/2}, p.Label)
}

// drawStub draws a line toward side d of the block at p, starting from blocks from its center.
func (r *Renderer) drawStub(p world.Pos, d world.Dir, from, halfWidth float64, c color.RGBA) {
	lo, hi := from, 0.5
	if d == world.West || d == world.North {
		lo, hi = -hi, -lo
	}
	if d.Axis() == 0 {
		r.fillRect(p, lo, -halfWidth, hi, halfWidth, c)
	} else {
		r.fillRect(p, -halfWidth, lo, halfWidth, hi, c)
	}
}

func (r *Renderer) drawSquare(p world.Pos, halfWidth float64, c color.RGBA) {
	r.fillRect(p, -halfWidth, -halfWidth, halfWidth, halfWidth, c)
}

// drawPins shows every pin of a part that has a front, and of any other those that are in use.
func (r *Renderer) drawPins(p *part) {
	pins := p.Pins()
	for _, d := range sides {
		tint, halfWidth := borderColor, 0.07
		switch {
		case !p.Kind.Role().HasFront() && !p.joins.Has(d), !(pins.A | pins.B | pins.Out).Has(d):
			continue
		case !p.Kind.Role().HasFront() || p.Kind == world.Tap:
		case pins.Out.Has(d):
			tint = outputColor
		case pins.A.Has(d):
			tint = inputAColor
		default:
			tint = inputBColor
		}
		if pins.Bus.Has(d) {
			halfWidth = 0.15
		}
		r.drawStub(p.pos, d, 0.2, halfWidth, tint)
	}
}

func (r *Renderer) drawBorderedSquare(p world.Pos, halfWidth float64, inside color.RGBA) {
	r.drawSquare(p, halfWidth, borderColor)
	r.drawSquare(p, halfWidth-0.04, inside)
}

func (r *Renderer) drawBody(p *part) {
	a := atlas.Get()
	level := p.level(world.East)
	skin := func(s atlas.Skin) atlas.Tile { return selectByLevel(level, s.Off, s.On) }
	switch role := p.Kind.Role(); {
	case role.IsGate() && p.Facing.Axis() == 1:
		r.drawTile(p.pos, skin(a.Gates[p.Kind].Cap), 0.84, world.North)
	case role.IsGate():
		r.drawTile(p.pos, skin(a.Gates[p.Kind].Flat), 0.88, p.Facing)
	case role == world.RoleLamp:
		r.drawTile(p.pos, skin(a.Cubes[p.Kind][world.Up]), 0.84, world.North)
	case role == world.RoleClock:
		r.drawTile(p.pos, skin(a.ClockFace), 0.8, world.North)
	case role == world.RoleSwitch:
		r.drawBorderedSquare(p.pos, 0.36, selectByLevel(level, casingColor, switchOnColor))
		r.addValue(p.pos, selectByLevel(level, "0", "1"))
	case role == world.RoleButton:
		r.drawBorderedSquare(p.pos, 0.36, casingColor)
		r.drawTile(p.pos, selectByLevel(level, a.ButtonUpTop.Off, a.ButtonDownTop.On), 0.56, world.North)
	case p.Kind == world.Segments:
		r.drawSegments(p)
	case p.Bits() > 0:
		r.drawBorderedSquare(
			p.pos,
			0.44,
			map[bool]color.RGBA{true: ui.HighlightColor, false: ui.FieldColor}[role == world.RoleNumber],
		)
		r.addValue(p.pos, strconv.FormatUint(uint64(p.value()), 10))
	case role == world.RoleTap:
		r.drawBorderedSquare(p.pos, 0.3, casingColor)
		bits := strconv.Itoa(int(p.Bit))
		if p.Width > 1 {
			bits = fmt.Sprint(int(p.Bit)+int(p.Width)-1, ":", p.Bit)
		}
		r.addSmallText(p.pos, 0, 0, ui.Center, ui.TextColor, bits)
	default:
		r.drawBorderedSquare(p.pos, 0.2, wireOffColor)
		r.addTag(p.pos, 0, 0, ui.Center, p.Label)
	}
}

// segmentRects has the corners of a to g and of the point, in twentieths of a block.
var segmentRects = [8][4]float64{
	{-3, -7, 3, -5.5},
	{3, -6, 4.5, -0.5},
	{3, 0.5, 4.5, 6},
	{-3, 5.5, 3, 7},
	{-4.5, 0.5, -3, 6},
	{-4.5, -6, -3, -0.5},
	{-3, -0.75, 3, 0.75},
	{5.5, 5.5, 7, 7},
}

func (r *Renderer) drawSegments(p *part) {
	r.drawBorderedSquare(p.pos, 0.46, ui.FieldColor)
	for bit, s := range segmentRects {
		tint := ui.SlotColor
		if p.value()>>bit&1 != 0 {
			tint = segmentColor
		}
		r.fillRect(p.pos, s[0]/20, s[1]/20, s[2]/20, s[3]/20, tint)
	}
}

func (r *Renderer) drawChip(p *part) {
	r.drawPins(p)
	along := p.RowDirection()
	last := int(p.Piece) == p.Design.Length()-1
	tint := p.Kind.Spec().Tint
	for inset, tint := range [2]color.RGBA{borderColor, {uint8(tint >> 16), uint8(tint >> 8), uint8(tint), 255}} {
		// A border of less than a point would not be visible.
		halfWidth := 0.36 - max(0.04, 1.25/r.Zoom)*float64(inset)
		r.drawSquare(p.pos, halfWidth, tint)
		if p.Piece > 0 {
			r.drawStub(p.pos, along.Opposite(), 0, halfWidth, tint)
		}
		if !last {
			r.drawStub(p.pos, along, 0, halfWidth, tint)
		}
	}
	if p.Piece == 0 {
		r.drawSquare(p.pos, 0.07, borderColor)
	}
	// The name goes north of the chip, or west of it if it lies that way.
	if end := along & 1; p.Piece == 0 && end == 0 || last && end == 1 {
		if along.Axis() == 2 {
			r.addTag(p.pos, 0, -0.75, ui.BottomCenter, p.Design.Name)
		} else {
			r.addTag(p.pos, -0.5, 0, ui.Anchor{X: 1, Y: 0.5}, p.Design.Name)
		}
	}
	back, front := p.Ports()
	for i, port := range [2]*world.Port{back, front} {
		if side := [2]world.Dir{p.Facing.Opposite(), p.Facing}[i].Offset(); port != nil {
			x := float64(side.X)
			z := float64(side.Z)
			anchor := ui.Anchor{X: max(-x, 0), Y: 1 - max(z, 0)}
			r.addSmallText(
				p.pos,
				0.44*x+0.2*z*z,
				0.44*z-0.14*x*x,
				anchor,
				[2]color.RGBA{inputAColor, outputColor}[i],
				port.Title(),
			)
		}
	}
}
