package atlas

import (
	"image/color"
	"math"

	"gatecraft/world"
)

const (
	// signalOn is the colour of whatever is on and has no colour of its own.
	signalOn   rgb = 0xffd23c
	copper     rgb = 0x6e4630
	casingGray rgb = 0x39404d
	// The inputs of a gate differ from each other and from its output.
	inputAColor rgb = 0x8fdcff
	inputBColor rgb = 0xffa8dc
	outputColor rgb = 0xffa53a
)

var wireColors = [world.ColorCount]struct{ off, on rgb }{
	world.Plain:  {copper, signalOn},
	world.Red:    {0x7d1d22, 0xff4a45},
	world.Orange: {0x99490c, 0xff9326},
	world.Yellow: {0x857712, 0xfaff3d},
	world.Green:  {0x14592a, 0x3dff6a},
	world.Cyan:   {0x11666f, 0x35f0ff},
	world.Blue:   {0x1d3487, 0x4f8bff},
	world.Purple: {0x52237d, 0xcb66ff},
	world.White:  {0x7b7f88, 0xe4ecff},
}

// WireColor returns the colour of a lit wire, for menus.
func WireColor(c world.Color) color.RGBA {
	on := wireColors[c].on
	return color.RGBA{uint8(on >> 16), uint8(on >> 8), uint8(on), 255}
}

func (a *Atlas) paintWires() {
	for c, tone := range wireColors {
		// A lit wire has beads along it, so that its level does not rest on colour alone.
		bead := selectByLevel(world.Color(c) == world.White, white, 0x6f8fd0)
		a.Wires[c] = a.addDynamicSkin(func(on bool) tileImage {
			body := selectByLevel(on, tone.off, tone.on)
			p := newSolidTile(body)
			p.fillRect(0, 25, TileSize, 27, body.mix(black, 0.25))
			p.fillRect(0, 37, TileSize, 39, body.mix(black, 0.25))
			for x := 8.0; on && x < TileSize; x += 16 {
				p.strokePath(newPolyline(x-3, 32, x+3, 32), 4.5, bead)
			}
			return p
		})
		a.Joints[c] = a.addDynamicSkin(func(on bool) tileImage {
			body := selectByLevel(on, tone.off, tone.on)
			p := newSolidTile(body.mix(black, 0.2))
			p.fillRect(24, 24, 40, 40, body)
			if on {
				p.fillPath(newCircle(32, 32, 4.5), bead)
			}
			return p
		})

		icon := newTileImage()
		icon.strokePath(newPolyline(6, 46, 24, 46, 24, 18, 58, 18), 8, tone.on)
		icon.fillPath(newCircle(24, 46, 8), tone.on)
		icon.strokePath(newPolyline(24, 46, 58, 46), 8, tone.on)
		a.wireIcons[c] = a.addTile(icon)
	}

	icon := newTileImage()
	icon.strokePath(newPolyline(32, 6, 32, 58), 8, copper.mix(outputColor, 0.45))
	hop := newPolyline(6, 38, 18, 38).appendCurve(18, 18, 32, 18).appendCurve(46, 18, 46, 38)
	icon.strokePath(append(hop, point{58, 38}), 13, 0x1b202b)
	icon.strokePath(append(hop, point{58, 38}), 8, signalOn)
	a.icons[world.Bridge] = a.addTile(icon)
}

func (a *Atlas) paintDevices() {
	const green, red rgb = 0x35e06b, 0xc2423a
	a.Base = a.addStaticSkin(newSolidTile(casingGray))
	a.Track = a.addDynamicSkin(func(on bool) tileImage {
		p := newBorderedTile(0xd9dde3, 0x9aa1ad, 3)
		p.fillRect(6, 17, 58, 47, selectByLevel(on, 0x20242c, 0x1fa84c))
		return p
	})
	a.KnobOff = Skin{Off: a.addTile(newSolidTile(red))}
	a.KnobOn = Skin{On: a.addTile(newSolidTile(green.mix(black, 0.15)))}
	off := newSolidTile(red)
	on := newSolidTile(green)
	off.strokePath(newCircle(32, 32, 17), 9, white)
	on.fillRect(25, 10, 39, 54, white)
	a.KnobOffTop, a.KnobOnTop = Skin{Off: a.addTile(off)}, Skin{On: a.addTile(on)}

	icon := newTileImage()
	icon.strokePath(newPolyline(19, 32, 45, 32), 34, 0xd9dde3)
	icon.strokePath(newPolyline(19, 32, 45, 32), 27, 0x1fa84c)
	icon.fillPath(newCircle(44, 32, 11), white)
	a.icons[world.Switch] = a.addTile(icon)

	a.ClockFace = a.addDynamicSkin(paintClockFace)
	a.icons[world.Clock] = a.ClockFace.Off
	a.ClockSide = a.addDynamicSkin(func(on bool) tileImage {
		p := newBorderedTile(casingGray, casingGray.mix(black, 0.3), 2)
		p.strokePath(
			newPolyline(8, 32, 20, 32, 20, 12, 32, 12, 32, 32, 44, 32, 44, 12, 56, 12),
			4,
			selectByLevel(on, 0x8a93a3, signalOn),
		)
		return p
	})
	lamp := a.addDynamicSkin(paintLamp)
	for kind := range world.KindCount {
		if kind.Role() == world.RoleLamp {
			a.setCube(kind, lamp)
		}
	}
}

func paintClockFace(on bool) tileImage {
	p := newBorderedTile(casingGray, casingGray.mix(black, 0.3), 2)
	p.fillPath(newCircle(32, 32, 26), selectByLevel(on, 0xc5ccd8, signalOn))
	for hour := range 12 {
		sin, cos := math.Sincos(float64(hour) * math.Pi / 6)
		p.strokePath(newPolyline(32+20*sin, 32+20*cos, 32+23*sin, 32+23*cos), 2, casingGray)
	}
	hands := newPolyline(32, 15, 32, 32, 44, 32)
	if on {
		hands = newPolyline(32, 49, 32, 32, 20, 32)
	}
	p.strokePath(hands, 4, 0x1b202b)
	return p
}

// paintLamp draws a dark bulb, or a bright one with rays.
func paintLamp(on bool) tileImage {
	p := newBorderedTile(selectByLevel(on, 0x2b303b, 0xffcf45), selectByLevel(on, 0x5a6272, 0xe09a24), 4)
	if on {
		p.fillPath(newCircle(32, 32, 25), 0xffe27a)
		for ray := range 8 {
			sin, cos := math.Sincos(float64(ray) * math.Pi / 4)
			p.strokePath(newPolyline(32+18*sin, 32+18*cos, 32+24*sin, 32+24*cos), 3.5, white)
		}
		p.fillPath(newCircle(32, 32, 13), white)
		return p
	}
	p.fillPath(newCircle(32, 32, 13), 0x3a414f)
	p.strokePath(newCircle(32, 32, 13), 2.5, 0x7d8798)
	p.strokePath(newPolyline(23, 23, 41, 41), 2, 0x7d8798)
	p.strokePath(newPolyline(41, 23, 23, 41), 2, 0x7d8798)
	return p
}
