package atlas

import (
	"image"

	"gatecraft/client/desktop/textshape"
)

// LetterTiles is the number of tiles that are left blank after [Atlas.FirstLetter], for the letters in view.
const LetterTiles = 192

// LetterBox is the size of a glyph's tile, in ems.
const (
	LetterBox  = float32(TileSize) / letterSize
	letterSize = 48
)

// PaintLetter returns a tile with a white glyph in its middle.
func PaintLetter(g textshape.Glyph) *image.RGBA {
	tile := newTileImage()
	x, y := g.Center()
	textshape.Paint(tile.RGBA, TileSize/2, TileSize/2, letterSize, textshape.PositionedGlyph{Glyph: g, X: -x, Y: -y})
	return tile.RGBA
}
