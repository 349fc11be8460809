package shape

import (
	"strconv"

	"gatecraft/world"
)

// TextColor is the color of a caption, as 0xRGB.
type TextColor uint16

// The text colors. Those of a chip's ports match its pins.
const (
	whiteText  TextColor = 0xfff
	darkText   TextColor = 0x112
	amberText  TextColor = 0xfd4
	redText    TextColor = 0xf54
	inputText  TextColor = 0x9df
	outputText TextColor = 0xfb5
)

// Content is the kind of thing that a caption shows.
type Content uint8

// The contents. A Value and a Digit show the block's number as it is now.
const (
	Line Content = iota
	Paragraph
	Value
	Digit
)

// Caption is an area of a face with centered text, at the largest size that fits. It may extend beyond its block, which
// shows only its own part of it.
type Caption struct {
	Content Content
	Text    string
	// Port is set in place of Text for the title of a port.
	Port  *world.Port
	Color TextColor
	// Center, Width and Height are on the block's grid.
	Center        [3]float32
	Width, Height float32
	Right, Up     world.Dir
}

// AppendCaptions appends the captions on face of b. Text on a top or a bottom face is rotated to be readable along
// viewDirection, as far as the block allows.
func AppendCaptions(list []Caption, b world.Block, face world.Dir, viewDirection [3]float32) []Caption {
	c := Caption{Color: whiteText, Center: [3]float32{Grid / 2, Grid / 2, Grid / 2}, Up: world.Up}
	if face.Axis() == 1 {
		axis := 0
		if b.Design != nil {
			axis = b.Facing.Axis()
		} else if viewDirection[2]*viewDirection[2] > viewDirection[0]*viewDirection[0] {
			axis = 2
		}
		c.Up = world.Dir(2 * axis)
		if (viewDirection[axis] < 0) == (face == world.Up) {
			c.Up = c.Up.Opposite()
		}
	}
	c.Right = getRightDirection(face, c.Up)
	if b.Kind.Role() == world.RoleDisplay {
		// This keeps the number clear of a bus that meets a side.
		c.Center[1] = 19
	}
	switch {
	case b.Design != nil:
		return appendChipCaptions(list, c, b, face)
	case b.Kind == world.Display:
		c.Content = Value
		c.Color = amberText
		c.Width = 27
		c.Height = 24
	case b.Kind == world.Segments:
		c.Content = Digit
		c.Color = redText
		c.Width = 28
		c.Height = 28
	case b.Kind == world.Number && face == world.Up:
		c.Content = Value
		c.Color = darkText
		c.Width = 20
		c.Height = 18
	case b.Kind == world.Number:
		c.Content = Value
		c.Color = darkText
		c.Width = 21
		c.Height = 12
		c.Center[1] = numberTop * 0.68
	case b.Kind == world.Sign:
		c.Content = Paragraph
		c.Text = b.Label
		c.Color = darkText
		c.Width = 28
		c.Height = 19
		c.Center[1] = (boardBottom + Grid) / 2
	case b.Kind == world.Tap:
		body := newTapBody(b.Facing)
		size := func(d world.Dir) float32 { return float32(body.Max[d.Axis()]-body.Min[d.Axis()]) - 3 }
		c.Text = bitRanges[b.Bit%world.BusBits][(b.Width-1)%world.BusBits]
		c.Width = size(c.Right)
		c.Height = min(size(c.Up), 15)
		for axis := range c.Center {
			c.Center[axis] = float32(body.Min[axis]+body.Max[axis]) / 2
		}
	default:
		return list
	}
	return append(list, c)
}

// bitRanges holds what is written on a tap, by its lowest bit and its number of bits after that.
var bitRanges = func() (texts [world.BusBits][world.BusBits]string) {
	for low := range texts {
		texts[low][0] = strconv.Itoa(low)
		for more := 1; low+more < world.BusBits; more++ {
			texts[low][more] = strconv.Itoa(low+more) + ":" + texts[low][0]
		}
	}
	return texts
}()

// blocksPerName is the most blocks of a row that share one copy of its name.
const blocksPerName = 9

// appendChipCaptions appends the name down the middle of the top, and the title of each port beside its pin.
func appendChipCaptions(list []Caption, c Caption, b world.Block, face world.Dir) []Caption {
	const margin = chipInset + 1
	length := b.Design.Length()
	piece := int(b.Piece)
	setCenter := func(d world.Dir, at float32) {
		if !isPositive(d) {
			at = Grid - at
		}
		c.Center[d.Axis()] = at
	}
	// span centers the caption between two offsets from the start of the row.
	span := func(from, to int) {
		from = max(from, margin)
		to = min(to, length*Grid-margin)
		c.Width = float32(to - from)
		setCenter(b.RowDirection(), float32(from+to)/2-float32(piece*Grid))
	}
	if face == world.Up {
		start := piece / blocksPerName * blocksPerName
		span(start*Grid, (start+blocksPerName)*Grid)
		c.Text = b.Design.Name
		c.Height = 11
		list = append(list, c)
	}
	c.Text = ""
	c.Height = 6.5
	c.Center[1] = (9 + chipTop) / 2.0
	for near := piece &^ 1; near <= piece+1 && near < length; near += 2 {
		reach := 14
		if near == 0 || near == length-1 {
			// A title stays over its pin, so at an end of the row it has only one block.
			reach = -margin
		}
		span(near*Grid-reach, (near+1)*Grid+reach)
		b.Piece = uint16(near)
		back, front := b.Ports()
		c.Port = back
		c.Color = inputText
		if back != nil && face != b.Facing {
			setCenter(b.Facing, 7)
			list = append(list, c)
		}
		c.Port = front
		c.Color = outputText
		if front != nil && face != b.Facing.Opposite() {
			setCenter(b.Facing, Grid-7)
			list = append(list, c)
		}
	}
	return list
}
