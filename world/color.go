package world

import "strings"

// Color is a wire's colour. Its values are stored in world files.
type Color uint8

// The colours. A Plain wire joins any other.
const (
	Plain Color = iota
	Red
	Orange
	Yellow
	Green
	Cyan
	Blue
	Purple
	White
	// ColorCount is the number of colours, Plain included.
	ColorCount
)

var colorNames = [ColorCount]string{"plain", "red", "orange", "yellow", "green", "cyan", "blue", "purple", "white"}

// ParseColor reads a colour's name in any case.
func ParseColor(name string) (Color, bool) {
	i := indexFold(colorNames[:], name)
	return Color(max(i, 0)), i >= 0
}

// ColorNames lists the name of every colour but Plain, for messages.
func ColorNames() string { return strings.Join(colorNames[1:], ", ") }

func (c Color) String() string { return colorNames[c] }

// Joins reports whether touching wires of these colours are one net.
func (c Color) Joins(other Color) bool { return c == other || c == Plain || other == Plain }
