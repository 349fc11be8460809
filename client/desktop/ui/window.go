package ui

import (
	"cmp"
	"image/color"
	"math"
)

const (
	margin = 12
	// gap is the distance between widgets, in points.
	gap = 6
)

// Window is a panel that grows with its content, and scrolls beyond MaxHeight.
type Window struct {
	// ID identifies the window's size and scroll offset between frames.
	ID string
	// Anchor is the point of the window that is put at X, Y.
	Anchor Anchor
	X, Y   float64
	Width  float64
	// MaxHeight defaults to the height of the screen, less the margins.
	MaxHeight float64
}

type windowState struct{ height, contentHeight, scroll, wheelRemainder float64 }

// Column is the layout cursor in a window. Each widget is added below the previous one.
type Column struct {
	*UI
	// Top is the y coordinate of the next widget.
	Left, Top, ContentWidth float64
	visibleArea             Rect
	state                   *windowState
	// isDisabled is set behind a dialog.
	isDisabled bool
}

// LayOutWindow lays out a window, and returns its area.
func (u *UI) LayOutWindow(w Window, body func(*Column)) Rect {
	return u.layOutWindow(w, u.previousFrame.modal, body)
}

// LayOutDialog lays out a modal window with a title. It reports whether the user has dismissed it, with its Close
// button, Escape or a click outside.
func (u *UI) LayOutDialog(title string, width float64, body func(*Column)) (closed bool) {
	u.DrawPanel(Rect{W: u.Width, H: u.Height}.Grow(margin), color.RGBA{A: 110})
	// The top edge is fixed, so that a change of content does not move the dialog.
	top := u.Height / 10
	area := u.layOutWindow(
		Window{ID: title, Anchor: TopCenter, X: u.Width / 2, Y: top, Width: width, MaxHeight: u.Height - top - margin},
		!u.previousFrame.modal,
		func(c *Column) {
			row := c.AddRow(Strong.Height() + gap)
			c.DrawText(Strong, title, row.X, row.Y, AccentColor)
			closed = c.AddButtonAt(Rect{row.X + row.W - 74, row.Y - 3, 74, buttonHeight}, Button{Label: "Close", Key: "Esc"})
			body(c)
		},
	)
	u.currentFrame.modal = true
	return closed || u.previousFrame.modal && (u.TakeKey(KeyEscape) || u.input.Pressed && !area.Contains(u.X, u.Y))
}

func (u *UI) layOutWindow(w Window, isDisabled bool, body func(*Column)) Rect {
	p := u.windowStates[w.ID]
	if p == nil {
		p = &windowState{}
		u.windowStates[w.ID] = p
	}
	// Widgets are placed by the last frame's height, and moved once this one's is known.
	area := Rect{w.X - w.Width*w.Anchor.X, w.Y - p.height*w.Anchor.Y, w.Width, p.height}
	if !isDisabled && area.Contains(u.X, u.Y) {
		const wheelStep = 36
		p.scroll -= u.input.Wheel * wheelStep
	}
	p.scroll = max(min(p.scroll, p.contentHeight-p.height), 0)
	first := len(u.drawList)
	top := area.Y - p.scroll
	u.DrawPanel(area, WindowColor)
	c := Column{u, area.X + margin, top + margin, w.Width - 2*margin, area, p, isDisabled}
	body(&c)

	p.contentHeight = c.Top - gap + margin - top
	p.height = min(p.contentHeight, cmp.Or(w.MaxHeight, u.Height-2*margin))
	shift := w.Y - p.height*w.Anchor.Y - area.Y
	area.Y += shift
	area.H = p.height
	for i := first + 1; i < len(u.drawList); i++ {
		u.drawList[i].area.Y += shift
		if p.contentHeight > p.height {
			u.drawList[i].clip = area.Grow(-3)
		}
	}
	u.drawList[first].area = area
	if p.contentHeight > p.height {
		scrollbarScale := (p.height - margin) / p.contentHeight
		u.DrawPanel(
			Rect{area.X + area.W - 8, area.Y + margin/2 + p.scroll*scrollbarScale, 4, p.height * scrollbarScale},
			HoverColor,
		)
	}
	u.currentFrame.windows = append(u.currentFrame.windows, area)
	return area
}

// AddRow reserves a row of the given height, and returns its area.
func (c *Column) AddRow(height float64) Rect {
	r := Rect{c.Left, c.Top, c.ContentWidth, height}
	c.Top += height + gap
	return r
}

// IsVisible reports whether any of an area is within the window.
func (c *Column) IsVisible(r Rect) bool { return c.visibleArea.H == 0 || c.visibleArea.Overlaps(r) }

// IsHovered reports whether the cursor is on an area.
func (c *Column) IsHovered(r Rect) bool {
	return !c.isDisabled && r.Contains(c.X, c.Y) && c.visibleArea.Contains(c.X, c.Y)
}

// TakeClick reports whether r was clicked, and consumes the click.
func (c *Column) TakeClick(r Rect) bool {
	clicked := c.input.Pressed && c.IsHovered(r)
	c.input.Pressed = c.input.Pressed && !clicked
	return clicked
}

// TakeListSteps returns the number of rows by which the arrow keys and the wheel move a list's selection down.
func (c *Column) TakeListSteps() (steps int) {
	if c.state.contentHeight <= c.state.height {
		var whole float64
		whole, c.state.wheelRemainder = math.Modf(c.state.wheelRemainder - c.input.Wheel)
		steps = int(whole)
	}
	if c.TakeKey(KeyDown) {
		steps++
	} else if c.TakeKey(KeyUp) {
		steps--
	}
	return steps
}

// AddColumns lays out two columns side by side. The first has the given width.
func (c *Column) AddColumns(width float64, left, right func(*Column)) {
	a, b := *c, *c
	a.ContentWidth = width
	b.Left = c.Left + width + margin
	b.ContentWidth = c.ContentWidth - width - margin
	left(&a)
	right(&b)
	c.Top = max(a.Top, b.Top)
}
