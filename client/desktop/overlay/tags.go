package overlay

import (
	"cmp"
	"slices"

	"gatecraft/client"
	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

const (
	// labelRange and nameRange are the distances from which a block's label and a player's name show, in blocks.
	labelRange = 16
	nameRange  = 64
	// maxTags limits the tags of a frame. The nearest ones show.
	maxTags = 64
	// maxTagWidth is in points.
	maxTagWidth = 220
)

type tagKind uint8

const (
	blockLabel tagKind = iota
	playerName
	plotSign
)

// tag is text that is anchored to a position in the first-person view.
type tag struct {
	kind tagKind
	text string
	// x and y are in pixels, and distance is in blocks from the eye.
	x, y, distance float64
	// blockPos is the position of the block of a blockLabel.
	blockPos world.Pos
}

// collectTags sets p.tags to the tags in view, nearest first.
func (p *Painter) collectTags(projection *render.Projection, players []client.Player) {
	p.tags = p.tags[:0]
	addTag := func(t tag, position world.Vec, maxDistance float64) {
		x, y, visible := projection.Project(position)
		t.x = x
		t.y = y
		t.distance = position.Sub(projection.Eye).Length()
		if visible && t.distance <= maxDistance {
			p.tags = append(p.tags, t)
		}
	}
	for _, player := range players {
		addTag(tag{kind: playerName, text: player.Name}, player.Feet.Add(world.Vec{Y: 2.1}), nameRange)
	}
	plots.ForEachSign(p.Client, projection.Eye, func(text string, position world.Vec) {
		// The sign is inside the plot, where a player who stands at the entrance can see it.
		addTag(tag{kind: plotSign, text: text}, position.Add(world.Vec{Y: 2.2, Z: -4}), plots.SignRange)
	})
	eye := projection.Eye.Block()
	extent := world.Pos{X: labelRange, Y: labelRange, Z: labelRange}
	for _, chunkPos := range (world.Box{Min: eye.Sub(extent), Max: eye.Add(extent)}).Chunks() {
		chunk := p.Scene.Chunk(chunkPos)
		if chunk == nil {
			continue
		}
		for cell, label := range chunk.Blocks.Labels {
			// A sign block shows its label on its faces.
			if block := chunk.Blocks.Block(cell); block.Kind != world.Sign {
				pos := chunkPos.At(cell)
				height := float64(shape.Of(block, 0).Max[1]) / shape.Grid
				addTag(tag{text: label, blockPos: pos}, pos.Center().Add(world.Vec{Y: height - 0.35}), labelRange)
			}
		}
	}
	slices.SortFunc(p.tags, func(a, b tag) int { return cmp.Compare(a.distance, b.distance) })
}

// drawTags omits a tag that would overlap a nearer one. Walls hide labels, but not names, so partners find each other.
func (p *Painter) drawTags() {
	var occupied []ui.Rect
	for _, t := range p.tags[:min(len(p.tags), maxTags)] {
		font := ui.Strong
		textColor := ui.TextColor
		switch {
		case t.kind == plotSign:
			textColor = ui.AccentColor
		case t.kind == blockLabel && !p.Scene.HasLineOfSight(p.View.Avatar.Eye(), t.blockPos):
			continue
		case t.kind == blockLabel:
			font = ui.Small
		}
		card := ui.Card{
			Lines:  p.canvas.WrapLines(font, textColor, t.text, maxTagWidth),
			Anchor: ui.BottomCenter, X: p.canvas.ToPoints(t.x), Y: p.canvas.ToPoints(t.y), Compact: true,
		}
		if area := p.canvas.MeasureCard(card); !slices.ContainsFunc(occupied, area.Overlaps) {
			p.canvas.DrawCard(card)
			occupied = append(occupied, area)
		}
	}
}
