package atlas

import (
	"strings"

	"gatecraft/world"
)

// Package is the skins of a chip, a RAM or a ROM. They are on while it oscillates.
type Package struct {
	// Top has its edges along the tile's width, so that the blocks of a row look like one.
	Top, Side Skin
}

const (
	displayBlack rgb = 0x10131a
	silver       rgb = 0xc3cad6
	woodBrown    rgb = 0x8a5f33
	boardWhite   rgb = 0xf6ecd2
	warningRed   rgb = 0xe2452f
)

func (a *Atlas) paintPackages() {
	a.Band, a.ChipOut = a.addStaticSkin(newSolidTile(silver)), a.addStaticSkin(newSolidTile(outputColor))
	for kind := range world.KindCount {
		if kind.Role() != world.RoleChip {
			continue
		}
		tint := rgb(kind.Spec().Tint)
		a.Packages[kind] = Package{
			Top: a.addDynamicSkin(func(on bool) tileImage {
				p := newSolidTile(selectByLevel(on, tint.mix(white, 0.22), signalOn))
				p.fillRect(0, 2, TileSize, TileSize-2, selectByLevel(on, tint.mix(black, 0.15), warningRed.mix(black, 0.25)))
				p.fillRect(0, 18, TileSize, TileSize-18, selectByLevel(on, tint.mix(black, 0.45), warningRed))
				return p
			}),
			Side: a.addDynamicSkin(func(on bool) tileImage {
				return newSolidTile(selectByLevel(on, tint.mix(black, 0.15), warningRed.mix(black, 0.25)))
			}),
		}
		icon := newTileImage()
		for x := 11; x < 50; x += 17 {
			icon.fillRect(x, 6, x+8, 32, outputColor)
			icon.fillRect(x, 32, x+8, 58, inputAColor)
		}
		icon.fillRect(1, 15, 63, 49, silver)
		icon.fillRect(5, 17, 61, 47, tint)
		icon.drawText(strings.ToUpper(kind.String()), 39, 20, white)
		a.icons[kind] = a.addTile(icon)
	}
}

func (a *Atlas) paintReadouts() {
	const casing, lcd rgb = 0x2f6bc0, 0xe9f3e4
	a.setCube(world.Display, a.addStaticSkin(newBorderedTile(displayBlack, 0x5a6272, 3)))
	icon := newBorderedTile(displayBlack, 0x5a6272, 3)
	icon.drawText("42", 45, 36, signalOn)
	a.icons[world.Display] = a.addTile(icon)

	a.NumberBody = a.addStaticSkin(newSolidTile(casing))
	top := newBorderedTile(casing, casing.mix(white, 0.3), 2)
	top.fillRect(5, 5, 59, 59, lcd)
	side := newSolidTile(casing)
	side.fillRect(4, 4, 60, 37, lcd)
	a.NumberTop, a.NumberSide = a.addStaticSkin(top), a.addStaticSkin(side)
	icon = newBorderedTile(casing, casing.mix(white, 0.3), 2)
	icon.fillRect(7, 18, 57, 46, lcd)
	icon.fillPath(newPolyline(32, 5, 42, 15, 22, 15), white)
	icon.fillPath(newPolyline(32, 59, 42, 49, 22, 49), white)
	icon.drawText("123", 41, 24, displayBlack)
	a.icons[world.Number] = a.addTile(icon)

	a.setCube(world.Segments, a.addStaticSkin(newBorderedTile(displayBlack, 0x4a3438, 2)))
	icon = newBorderedTile(displayBlack, 0x4a3438, 2)
	ghost := newTileImage()
	for bit, outline := range segmentOutlines() {
		const five = 0b1110_1101
		p := newTileImage()
		p.fillPath(outline, white)
		ghost.fillPath(outline, white)
		icon.fillPath(outline, selectByLevel(five>>bit&1 != 0, 0x2c1a1e, 0xff5040))
		a.Segments[bit] = a.addTile(p)
	}
	a.AllSegments, a.icons[world.Segments] = a.addTile(ghost), a.addTile(icon)
}

// segmentOutlines returns the segments a to g, and the point.
func segmentOutlines() [8]path {
	const left, right, top, middle, bottom, half, gap = 19, 42, 10, 32, 54, 3.4, 0.9
	across := func(y float64) path {
		const from, to = left + gap, right - gap
		return newPolyline(from, y, from+half, y-half, to-half, y-half, to, y, to-half, y+half, from+half, y+half)
	}
	down := func(x, from, to float64) path {
		from, to = from+gap, to-gap
		return newPolyline(x, from, x+half, from+half, x+half, to-half, x, to, x-half, to-half, x-half, from+half)
	}
	return [8]path{
		across(top), down(right, top, middle), down(right, middle, bottom), across(bottom),
		down(left, middle, bottom), down(left, top, middle), across(middle), newCircle(52, bottom, 3.6),
	}
}

func (a *Atlas) paintButton() {
	const red rgb = 0xd8433a
	face := func(c rgb) tileImage {
		p := newSolidTile(c.mix(black, 0.25))
		p.fillPath(newCircle(32, 32, 28), c)
		p.strokePath(newCircle(32, 32, 17), 4, c.mix(white, 0.6))
		return p
	}
	a.ButtonUp, a.ButtonUpTop = Skin{Off: a.addTile(newSolidTile(red.mix(black, 0.15)))}, Skin{Off: a.addTile(face(red))}
	a.ButtonDown = Skin{a.ButtonUp.Off, a.addTile(newSolidTile(signalOn))}
	a.ButtonDownTop = Skin{a.ButtonUpTop.Off, a.addTile(face(signalOn))}
	a.ButtonPlate = a.addStaticSkin(newBorderedTile(0xd9dde3, 0x9aa1ad, 3))

	icon := newTileImage()
	icon.fillPath(newCircle(32, 32, 28), 0xd9dde3)
	icon.fillPath(newCircle(32, 32, 21), red)
	icon.strokePath(newCircle(32, 32, 12), 3, red.mix(white, 0.6))
	a.icons[world.Button] = a.addTile(icon)
}

func (a *Atlas) paintSignpost() {
	a.Timber, a.Board = a.addStaticSkin(newSolidTile(woodBrown)), a.addStaticSkin(
		newBorderedTile(boardWhite, woodBrown, 2),
	)
	icon := newTileImage()
	icon.fillRect(28, 40, 36, 62, woodBrown)
	icon.fillRect(3, 6, 61, 44, woodBrown)
	icon.fillRect(6, 9, 58, 41, boardWhite)
	icon.drawText("Abc", 34, 24, displayBlack)
	a.icons[world.Sign] = a.addTile(icon)
}
