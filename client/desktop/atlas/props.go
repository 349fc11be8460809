package atlas

import (
	"image/color"
	"math"
)

// paintProps paints the tiles that belong to no block: avatars, the target's outline and a lamp's halo.
func (a *Atlas) paintProps() {
	a.Outline = a.addTile(newSolidTile(white))

	const shell rgb = 0xe8ebf0
	a.Head = a.addTile(newBorderedTile(shell, shell.mix(black, 0.12), 3))
	visor := newBorderedTile(shell, shell.mix(black, 0.12), 3)
	visor.strokePath(newPolyline(22, 32, 42, 32), 34, 0x1b202b)
	visor.strokePath(newPolyline(21, 25, 21, 32), 7, inputAColor)
	visor.strokePath(newPolyline(43, 25, 43, 32), 7, inputAColor)
	visor.strokePath(newPolyline(26, 40).appendCurve(32, 45, 38, 40), 2.5, inputAColor)
	a.Visor = a.addTile(visor)
	for i := range a.Shirts {
		cloth := wireColors[i+1].on.mix(black, 0.15)
		a.Shirts[i] = a.addTile(newBorderedTile(cloth, cloth.mix(black, 0.2), 3))
	}

	// The halo has colour but no alpha, so it adds light to what lies behind it.
	halo := newTileImage()
	for y := range TileSize {
		for x := range TileSize {
			fade := max(1-math.Hypot(float64(x)-31.5, float64(y)-31.5)/31, 0)
			fade *= fade
			halo.SetRGBA(x, y, color.RGBA{uint8(255 * fade), uint8(190 * fade), uint8(70 * fade), 0})
		}
	}
	a.Halo = a.addTile(halo)
}
