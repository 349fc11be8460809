package atlas

import "gatecraft/world"

// Bus is the skins of a ribbon cable. Its strands run along a tile's width.
type Bus struct{ Ribbon, Joint Skin }

func (a *Atlas) paintBuses() {
	for c, tone := range wireColors {
		a.Buses[c] = Bus{
			Ribbon: a.addDynamicSkin(
				func(on bool) tileImage { return paintRibbon(selectByLevel(on, tone.off.mix(white, 0.08), tone.on), on) },
			),
			Joint: a.addDynamicSkin(func(on bool) tileImage {
				body := selectByLevel(on, tone.off.mix(white, 0.08), tone.on)
				p := newSolidTile(body.mix(black, 0.35))
				for i := range 9 {
					x, y := 17+i%3*11, 17+i/3*11
					p.fillRect(x, y, x+8, y+8, body.mix(selectByLevel(on, body, white), 0.5))
				}
				return p
			}),
		}
		icon := newTileImage()
		for i := range 4 {
			shift := float64(i) * 8
			icon.strokePath(
				newPolyline(5, 33+shift, 12+shift*0.6, 33+shift, 36+shift*0.6, 7+shift, 59, 7+shift),
				5,
				tone.on.mix(black, 0.25*float64(i%2)),
			)
		}
		a.busIcons[c] = a.addTile(icon)
	}
	a.BusIn, a.BusOut = a.addStaticSkin(paintRibbon(inputAColor, false)), a.addStaticSkin(paintRibbon(outputColor, false))
	a.BusPlain = a.addStaticSkin(paintRibbon(silver, false))

	const teal rgb = 0x2f7d8c
	a.TapBody = a.addStaticSkin(newBorderedTile(teal.mix(black, 0.35), teal.mix(white, 0.2), 3))
	a.TapStep = a.addStaticSkin(newSolidTile(teal.mix(white, 0.2)))
	icon := newTileImage()
	for y := 17.0; y < 50; y += 10 {
		icon.strokePath(newPolyline(4, y, 18, y), 6, silver)
	}
	icon.strokePath(newPolyline(44, 32, 60, 32), 7, signalOn)
	icon.fillPath(newPolyline(16, 7, 48, 25, 48, 39, 16, 57), teal.mix(white, 0.2))
	icon.drawText("3", 42, 26, white)
	a.icons[world.Tap] = a.addTile(icon)
}

// paintRibbon draws strands side by side. Lit ones have dashes, so that their level does not rest on colour alone.
func paintRibbon(body rgb, lit bool) tileImage {
	const pitch = 7
	p := newSolidTile(body.mix(black, 0.45))
	for i := range 8 {
		y := 5 + i*pitch
		p.fillRect(0, y, TileSize, y+pitch-2, body)
		for x := 2 + i%2*8; lit && x < TileSize; x += 16 {
			p.fillRect(x, y+1, x+5, y+pitch-3, white)
		}
	}
	return p
}
