package atlas

import (
	"strings"

	"gatecraft/world"
)

func (a *Atlas) paintGates() {
	a.PinA, a.PinB = a.addStaticSkin(newSolidTile(inputAColor)), a.addStaticSkin(newSolidTile(inputBColor))
	a.PinOut = Skin{a.addTile(newSolidTile(outputColor.mix(black, 0.25))), a.Wires[world.Plain].On}
	for kind := range world.KindCount {
		if spec := kind.Spec(); spec.Role.IsGate() {
			a.Gates[kind] = Gate{
				Flat:    a.addDynamicSkin(func(on bool) tileImage { return paintGate(spec, on, true) }),
				Upright: a.addDynamicSkin(func(on bool) tileImage { return paintGate(spec, on, false) }),
				Plate:   a.addDynamicSkin(func(on bool) tileImage { return paintPlate(spec, on) }),
				Cap:     a.addDynamicSkin(func(on bool) tileImage { return paintCap(spec, on) }),
				Casing:  a.addStaticSkin(newSolidTile(rgb(spec.Tint))),
			}
		}
	}
}

func paintCap(spec *world.Spec, on bool) tileImage {
	tint := rgb(spec.Tint)
	p := newBorderedTile(tint, tint.mix(white, 0.25), 2)
	p.fillPath(newCircle(32, 32, 12), selectByLevel(on, tint.mix(black, 0.45), signalOn))
	p.drawText(strings.ToUpper(spec.Name), 58, 14, white)
	return p
}

func paintPlate(spec *world.Spec, on bool) tileImage {
	p := newSolidTile(rgb(spec.Tint))
	p.drawText(strings.ToUpper(spec.Name), 31, 13, selectByLevel(on, white, signalOn))
	return p
}

// The symbol points up the tile, from its back to its tip. The gate's name goes below.
const symbolBack, symbolTip = 39, 14

// paintGate draws a gate's symbol: hollow while the gate is off, and filled while it is on.
func paintGate(spec *world.Spec, on, flat bool) tileImage {
	tint := rgb(spec.Tint)
	p := newBorderedTile(tint, tint.mix(white, 0.25), 2)
	paintLeads(p, spec.Role, flat)

	out := selectByLevel(on, outputColor, signalOn)
	p.strokePath(newPolyline(32, symbolTip, 32, 5), 3, out)
	p.fillPath(newPolyline(32, 0, 39, 6, 25, 6), out)

	inside := selectByLevel(on, tint.mix(black, 0.45), signalOn)
	outline := symbolOutline(spec.Symbol)
	p.fillPath(outline, inside)
	p.strokePath(outline, 2.6, white)
	if spec.Symbol == world.SymbolXor {
		p.strokePath(newPolyline(19, symbolBack+4).appendCurve(32, symbolBack-6, 45, symbolBack+4), 2.4, white)
	}
	if spec.Role == world.RoleFlipFlop {
		mark := selectByLevel(on, white, casingGray)
		p.strokePath(newPolyline(19, 22, 24, 26, 19, 30), 1.8, mark)
		p.strokePath(newPolyline(45, 22, 40, 26, 45, 30), 1.8, mark)
		p.drawText("D", symbolBack-3, 12, mark)
	} else if spec.Truth&1 != 0 {
		bubble := newCircle(32, symbolTip-4, 3.6)
		p.fillPath(bubble, inside)
		p.strokePath(bubble, 2.2, white)
	}
	p.drawText(strings.ToUpper(spec.Name), 58, 14, white)
	return p
}

// paintLeads joins the symbol to the faces that the gate reads, in the colours of their pins.
func paintLeads(p tileImage, role world.Role, flat bool) {
	const width = 2.8
	switch {
	case role == world.RoleBinary && flat:
		p.strokePath(newPolyline(0, 32, 11, 32, 11, 45, 26, 45, 26, 33), width, inputAColor)
		p.strokePath(newPolyline(64, 32, 53, 32, 53, 45, 38, 45, 38, 33), width, inputBColor)
	case role == world.RoleBinary:
		p.strokePath(newPolyline(26, 45, 26, 33), width, inputAColor)
		p.strokePath(newPolyline(38, 45, 38, 33), width, inputBColor)
	default:
		p.strokePath(newPolyline(32, 45, 32, 33), width, inputAColor)
		p.strokePath(newPolyline(32, 61, 32, 64), width, inputAColor)
	}
	if role == world.RoleFlipFlop {
		p.strokePath(newPolyline(0, 32, 10, 32, 10, 26, 19, 26), width, inputBColor)
		p.strokePath(newPolyline(64, 32, 54, 32, 54, 26, 45, 26), width, inputBColor)
	}
}

func symbolOutline(s world.Symbol) path {
	const left, right, back, tip = 19, 45, symbolBack, symbolTip
	switch s {
	case world.SymbolTriangle:
		return newPolyline(left, back, 32, tip, right, back, left, back)
	case world.SymbolAnd:
		dome := newPolyline(left, back, left, 27).appendCurve(left+1, tip+1, 32, tip).appendCurve(right-1, tip+1, right, 27)
		return append(dome, newPolyline(right, back, left, back)...)
	case world.SymbolOr, world.SymbolXor:
		return newPolyline(
			left,
			back-1,
		).appendCurve(left, 21, 32, tip).
			appendCurve(right, 21, right, back-1).
			appendCurve(32, back-11, left, back-1)
	default:
		return newPolyline(left, back, left, tip, right, tip, right, back, left, back)
	}
}
