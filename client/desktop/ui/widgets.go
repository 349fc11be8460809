package ui

import (
	"image"
	"image/color"
	"strings"
)

const buttonHeight = 26

// AddText adds text, wrapped to the column's width. Empty text adds nothing.
func (c *Column) AddText(f Font, textColor color.RGBA, text string) {
	if text == "" {
		return
	}
	for paragraph := range strings.Lines(text) {
		for _, line := range c.WrapText(f, strings.TrimRight(paragraph, "\n"), c.ContentWidth) {
			c.DrawText(f, line, c.Left, c.Top, textColor)
			c.Top += f.Height()
		}
	}
	c.Top += gap
}

// Button describes a push button.
type Button struct {
	Label string
	// Key is the label of the equivalent shortcut.
	Key string
	// Highlighted marks the default button, or the selected one of a group.
	Highlighted, Disabled bool
	// OnClick, if it is set, is called when the button is pressed.
	OnClick func()
}

func (c *Column) measureButton(b Button) float64 {
	width := c.MeasureText(Small, b.Label) + 16
	if b.Key != "" {
		width += c.MeasureText(Small, b.Key) + gap
	}
	return width
}

// AddButtonAt draws a button over an area, and reports whether it was pressed.
func (c *Column) AddButtonAt(r Rect, b Button) bool {
	fill := ButtonColor
	textColor := TextColor
	switch {
	case b.Disabled:
		fill, textColor = SlotColor, HoverColor
	case c.IsHovered(r):
		fill = HoverColor
	case b.Highlighted:
		fill = HighlightColor
	}
	if b.Highlighted {
		c.DrawPanel(r.Grow(1), TextColor)
	}
	c.DrawPanel(r, fill)
	x := r.X + (r.W-c.measureButton(b))/2 + 8
	y := r.Y + (r.H-Small.Height())/2
	c.DrawText(Small, b.Label, x, y, textColor)
	c.DrawText(
		Small,
		b.Key,
		x+c.MeasureText(Small, b.Label)+gap,
		y,
		map[bool]color.RGBA{false: AccentColor, true: textColor}[b.Disabled],
	)
	pressed := !b.Disabled && c.TakeClick(r)
	if pressed && b.OnClick != nil {
		b.OnClick()
	}
	return pressed
}

// AddButtons adds buttons side by side, wrapping into more rows. It returns the index of the clicked one, or -1.
func (c *Column) AddButtons(buttons ...Button) (pressed int) {
	row := c.AddRow(buttonHeight)
	x := c.Left
	pressed = -1
	for i, b := range buttons {
		width := c.measureButton(b)
		if x > c.Left && x+width > c.Left+c.ContentWidth {
			row = c.AddRow(buttonHeight)
			x = c.Left
		}
		if c.AddButtonAt(Rect{x, row.Y, width, buttonHeight}, b) {
			pressed = i
		}
		x += width + gap
	}
	return pressed
}

// AddSubmitButton adds a dialog's main button, and reports whether it or Enter was pressed.
func (c *Column) AddSubmitButton(label string) bool {
	return c.AddButtons(Button{Label: label, Key: "Enter", Highlighted: true}) == 0 || !c.isDisabled && c.TakeKey(KeyEnter)
}

// AddChoice adds a button for each option, and reports whether the choice has changed.
func (c *Column) AddChoice(selectedIndex *int, options ...string) bool {
	buttons := make([]Button, len(options))
	for i, label := range options {
		buttons[i] = Button{Label: label, Highlighted: i == *selectedIndex}
	}
	pressed := c.AddButtons(buttons...)
	if pressed >= 0 {
		*selectedIndex = pressed
	}
	return pressed >= 0
}

// AddSlider adds a slider for *value, between label and valueText. It reports whether *value has changed.
func (c *Column) AddSlider(label, valueText string, value *float64, minValue, maxValue float64) bool {
	row := c.AddRow(buttonHeight)
	y := row.Y + (row.H-Small.Height())/2
	c.DrawText(Small, label, row.X, y, MutedColor)
	c.DrawText(Small, valueText, row.X+row.W-c.MeasureText(Small, valueText), y, TextColor)
	track := Rect{row.X + row.W*0.32, row.Y + row.H/2 - 2, row.W * 0.5, 4}
	if c.TakeClick(track.Grow(10)) {
		c.draggedSlider = label
	}
	oldValue := *value
	if c.draggedSlider == label {
		*value = minValue + (maxValue-minValue)*min(max((c.X-track.X)/track.W, 0), 1)
	}
	c.DrawPanel(track, ButtonColor)
	c.DrawPanel(Rect{track.X + track.W*(*value-minValue)/(maxValue-minValue) - 6, row.Y + 4, 12, row.H - 8}, AccentColor)
	return *value != oldValue
}

// Item is one line of a list.
type Item struct {
	// Icon may be nil.
	Icon        *image.RGBA
	Title, Note string
	Selected    bool
}

// AddItem adds a line of a list, and returns its area.
func (c *Column) AddItem(item Item) Rect {
	const height = 30
	row := c.AddRow(height)
	c.Top -= gap - 1
	if !c.IsVisible(row) {
		return row
	}
	if item.Selected {
		c.DrawPanel(row, HighlightColor)
	} else if c.IsHovered(row) {
		c.DrawPanel(row, ButtonColor)
	}
	x := row.X + gap
	if item.Icon != nil {
		c.DrawIcon(item.Icon, Rect{x, row.Y + 3, height - 6, height - 6})
		x += height
	}
	noteX := row.X + row.W - gap - c.MeasureText(Small, item.Note)
	c.DrawText(Body, c.TruncateText(Body, item.Title, noteX-x-gap), x, row.Y+(height-Body.Height())/2, TextColor)
	c.DrawText(Small, item.Note, noteX, row.Y+(height-Small.Height())/2, MutedColor)
	return row
}

// TruncateText returns text, shortened with an ellipsis if it is wider than width.
func (c *Canvas) TruncateText(f Font, text string, width float64) string {
	if c.MeasureText(f, text) <= width {
		return text
	}
	return c.WrapText(f, strings.ReplaceAll(text, " ", "\u00a0"), width-c.MeasureText(f, "…"))[0] + "…"
}

// Cell is one value in a table.
type Cell struct {
	Text  string
	Color color.RGBA
}

// AddTable adds rows under heading, with a divider before dividerColumn. It returns the clicked row, or -1.
func (c *Column) AddTable(heading []string, dividerColumn, rows int, cell func(row, column int) Cell) (pressed int) {
	widths := make([]float64, len(heading))
	total := 0.0
	for i, name := range heading {
		widths[i] = max(c.MeasureText(Small, name), 22) + 10
		total += widths[i]
	}
	height := Small.Height() + 3
	top := c.Top
	pressed = -1
	for row := -1; row < rows; row, c.Top = row+1, c.Top+height {
		area := Rect{c.Left, c.Top, c.ContentWidth, height}
		if !c.IsVisible(area) {
			continue
		}
		if row >= 0 && c.IsHovered(area) {
			c.DrawPanel(area, ButtonColor)
		} else if row%2 == 0 {
			c.DrawPanel(area, SlotColor)
		}
		if row >= 0 && c.TakeClick(area) {
			pressed = row
		}
		x := c.Left
		for i, name := range heading {
			value := Cell{name, AccentColor}
			width := widths[i] * c.ContentWidth / total
			if row >= 0 {
				value = cell(row, i)
			}
			value.Text = c.TruncateText(Small, value.Text, width)
			c.DrawText(Small, value.Text, x+(width-c.MeasureText(Small, value.Text))/2, c.Top+1, value.Color)
			x += width
		}
	}
	x := c.Left
	for _, width := range widths[:dividerColumn] {
		x += width * c.ContentWidth / total
	}
	c.DrawPanel(Rect{x, top, 1, c.Top - top}, HoverColor)
	c.Top += gap
	return pressed
}
