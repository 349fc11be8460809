// Package atlas paints every picture that the world is drawn with, and packs them into one image.
// What it paints follows from the block catalogue, so a new gate needs nothing here.
package atlas

import (
	"cmp"
	"image"
	"image/draw"
	"iter"
	"sync"

	"gatecraft/world"
)

const (
	// TileSize is the length of a tile's edge, in pixels.
	TileSize = 64
	// Columns is the number of tiles in a row of the atlas.
	Columns = 16
	// Levels is the number of copies of the tiles, each half the size of the one on its left.
	// In the last, a tile is one pixel of its mean colour.
	Levels = 7
)

// Tile numbers a picture in the atlas, row by row.
type Tile uint16

// Hidden is the tile of a face that is not drawn.
const Hidden Tile = 0

// Skin is how a face looks while its signal is off and while it is on.
type Skin struct{ Off, On Tile }

// IsDynamic reports whether the face changes with its signal. Such a face glows while it is on.
func (s Skin) IsDynamic() bool { return s.Off != s.On }

// Gate is the skins of one kind of gate.
type Gate struct {
	// Flat is the symbol with leads from the side faces, for the top of a gate that faces
	// horizontally. Upright is for the sides of one that faces up or down.
	Flat, Upright Skin
	// Plate has the name just above its middle, so that a gate can be told from a low angle.
	Plate Skin
	// Cap is for the two ends of a gate that faces up or down.
	Cap, Casing Skin
}

// Atlas is the packed pictures and what each is for. It never changes.
type Atlas struct {
	Image *image.RGBA

	// Cubes holds the faces of the blocks that fill their cell.
	Cubes [world.KindCount][6]Skin
	Gates [world.KindCount]Gate
	// Wires run along a tile's width. Joints are for the cells where they bend or branch.
	Wires, Joints [world.ColorCount]Skin

	PinA, PinB, PinOut         Skin
	Base, Track                Skin
	KnobOff, KnobOn            Skin
	KnobOffTop, KnobOnTop      Skin
	ClockFace, ClockSide       Skin
	Outline, Halo, Head, Visor Tile
	Shirts                     [world.ColorCount - 1]Tile
	Signs                      [SignCount]Tile

	Buses [world.ColorCount]Bus
	// The pins of taps and chips show no signal.
	BusIn, BusOut, BusPlain, ChipOut Skin
	TapBody, TapStep                 Skin
	Packages                         [world.KindCount]Package
	// Band marks the first block of a chip.
	Band                               Skin
	NumberBody, NumberTop, NumberSide  Skin
	ButtonPlate, ButtonUp, ButtonUpTop Skin
	ButtonDown, ButtonDownTop          Skin
	Timber, Board                      Skin
	// Segments holds the segments a to g and the point, in white.
	Segments    [8]Tile
	AllSegments Tile
	// FirstLetter is the first of the [LetterTiles].
	FirstLetter Tile

	icons               [world.KindCount]Tile
	wireIcons, busIcons [world.ColorCount]Tile

	tiles []*image.RGBA
}

// Get returns the atlas, painting it on the first call.
var Get = sync.OnceValue(func() *Atlas {
	a := new(Atlas)
	a.addTile(newTileImage())
	a.paintTerrain()
	a.paintWires()
	a.paintDevices()
	a.paintGates()
	a.paintBuses()
	a.paintPackages()
	a.paintReadouts()
	a.paintButton()
	a.paintSignpost()
	a.paintProps()
	a.paintSigns()
	a.packTiles()
	return a
})

// Icon returns a picture that stands for a block in menus.
func (a *Atlas) Icon(b world.Block) *image.RGBA {
	switch b.Kind {
	case world.Wire:
		return a.tiles[a.wireIcons[b.Color]]
	case world.Bus:
		return a.tiles[a.busIcons[b.Color]]
	default:
		return a.tiles[cmp.Or(a.icons[b.Kind], a.Gates[b.Kind].Flat.Off, a.Cubes[b.Kind][world.South].On)]
	}
}

func (a *Atlas) addTile(p tileImage) Tile {
	a.tiles = append(a.tiles, p.RGBA)
	return Tile(len(a.tiles) - 1)
}

// addStaticSkin adds a skin that no signal changes.
func (a *Atlas) addStaticSkin(p tileImage) Skin {
	tile := a.addTile(p)
	return Skin{tile, tile}
}

// addDynamicSkin adds a skin that is painted once for off and once for on.
func (a *Atlas) addDynamicSkin(paint func(on bool) tileImage) Skin {
	return Skin{a.addTile(paint(false)), a.addTile(paint(true))}
}

const baseLevelWidth = Columns * TileSize

func (a *Atlas) packTiles() {
	a.FirstLetter = Tile(len(a.tiles))
	rows := (len(a.tiles) + LetterTiles + Columns - 1) / Columns
	a.Image = image.NewRGBA(image.Rect(0, 0, 2*baseLevelWidth, rows*TileSize))
	for i, tile := range a.tiles {
		for at, level := range Tile(i).MipLevels(tile) {
			draw.Draw(a.Image, at, level, image.Point{}, draw.Src)
		}
	}
}

// Corner returns where one level of the tile starts in the atlas.
func (t Tile) Corner(level int) image.Point {
	size := TileSize >> level
	return image.Pt(2*baseLevelWidth-2*baseLevelWidth>>level+int(t)%Columns*size, int(t)/Columns*size)
}

// MipLevels yields each mipmap level of picture, with its rectangle in the atlas.
func (t Tile) MipLevels(picture *image.RGBA) iter.Seq2[image.Rectangle, *image.RGBA] {
	return func(yield func(image.Rectangle, *image.RGBA) bool) {
		for level, picture := 0, picture; level < Levels; level, picture = level+1, downsample(picture) {
			if !yield(picture.Rect.Add(t.Corner(level)), picture) {
				return
			}
		}
	}
}

// downsample averages each four pixels of a square image into one.
func downsample(src *image.RGBA) *image.RGBA {
	size := src.Rect.Dx() / 2
	dst := image.NewRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		upper := src.Pix[2*y*src.Stride:]
		lower := src.Pix[(2*y+1)*src.Stride:]
		for i := range 4 * size {
			j := i + i&^3
			dst.Pix[y*dst.Stride+i] = uint8((int(upper[j]) + int(upper[j+4]) + int(lower[j]) + int(lower[j+4]) + 2) / 4)
		}
	}
	return dst
}
