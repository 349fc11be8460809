package atlas

// Sign is a picture that draws attention to a pin.
type Sign uint8

// The signs differ in glyph and in brightness, so that nothing rests on colour.
const (
	Question Sign = iota
	Plus
	Unequal
	Wave
	Gap
	SignCount
)

var signStyles = [SignCount]struct {
	glyph                  string
	background, foreground rgb
}{
	Question: {"?", white, displayBlack}, Plus: {"+", displayBlack, white}, Unequal: {"≠", outputColor, displayBlack},
	Wave: {"~", warningRed, white}, Gap: {"!", signalOn, displayBlack},
}

// String returns the sign's glyph.
func (s Sign) String() string { return signStyles[s].glyph }

func (a *Atlas) paintSigns() {
	for s, style := range signStyles {
		p := newBorderedTile(style.background, style.foreground, 4)
		switch Sign(s) {
		case Plus:
			p.fillRect(14, 27, 50, 37, style.foreground)
			p.fillRect(27, 14, 37, 50, style.foreground)
		case Wave:
			p.strokePath(newPolyline(13, 36).appendCurve(22, 12, 32, 32).appendCurve(42, 52, 51, 28), 8, style.foreground)
		default:
			p.drawText(style.glyph, 52, 56, style.foreground)
		}
		a.Signs[s] = a.addTile(p)
	}
}
