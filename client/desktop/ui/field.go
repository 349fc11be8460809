package ui

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// MaxFieldBytes is the default for [Field.MaxBytes]. Longer input is truncated.
const MaxFieldBytes = 1024

// Field is a single-line text input. It is identified by its address, which must not change while it shows.
type Field struct {
	Text string
	// Placeholder shows while Text is empty.
	Placeholder string
	// MaxBytes limits the length of typed text. 0 selects MaxFieldBytes.
	MaxBytes int
	// ErrorText shows below the field until its text is changed.
	ErrorText        string
	pendingClipboard <-chan clipboardResult
	// isCutting is set if Text is to be cleared when pendingClipboard succeeds.
	isCutting bool
	// runesAfterCaret is counted from the end, so that the zero Field has its caret there. While isAllSelected is set,
	// typing replaces Text.
	runesAfterCaret int
	isAllSelected   bool
}

// SetFocus gives f the keyboard focus from the next frame on, and selects all its text.
func (u *UI) SetFocus(f *Field) {
	u.focus = f
	f.runesAfterCaret = 0
	f.isAllSelected = true
	u.currentFrame.fields = append(u.currentFrame.fields, f)
	u.input.Text = nil
}

// AddField adds f after label, which may be empty, and reports whether f.Text has changed.
func (c *Column) AddField(label string, f *Field) (changed bool) {
	box := c.AddRow(buttonHeight + 2)
	if label != "" {
		availableWidth := max(c.MeasureText(Small, label)+gap, min(110, box.W/3))
		c.DrawText(Small, label, box.X, box.Y+(box.H-Small.Height())/2, MutedColor)
		box.X += availableWidth
		box.W -= availableWidth
	}
	if !slices.Contains(c.currentFrame.fields, f) {
		c.currentFrame.fields = append(c.currentFrame.fields, f)
	}
	if c.TakeClick(box) {
		c.SetFocus(f)
	}
	before := f.Text
	borderColor := ButtonColor
	if c.focus == f {
		c.editField(f)
		borderColor = AccentColor
	}
	if f.Text != before {
		f.ErrorText = ""
	} else if f.ErrorText != "" {
		borderColor = ErrorColor
	}
	c.DrawPanel(box, borderColor)
	c.DrawPanel(box.Grow(-1), FieldColor)

	// Scroll the text horizontally until the caret is visible.
	text := []rune(f.Text)
	x := box.X + gap
	y := box.Y + (box.H-Body.Height())/2
	availableWidth := box.W - 2*gap
	caret := max(len(text)-f.runesAfterCaret, 0)
	for caret > 0 && c.MeasureText(Body, string(text[:caret])) > availableWidth {
		skip := max(caret/8, 1)
		text, caret = text[skip:], caret-skip
	}
	shown := c.TruncateText(Body, string(text), availableWidth)
	if len(text) == 0 {
		c.DrawText(Body, c.TruncateText(Body, f.Placeholder, availableWidth), x, y, PlaceholderColor)
	} else if c.focus == f && f.isAllSelected {
		c.DrawPanel(Rect{x - 1, y, c.MeasureText(Body, shown) + 2, Body.Height()}, HighlightColor)
	}
	c.DrawText(Body, shown, x, y, TextColor)
	if c.focus == f {
		c.DrawPanel(
			Rect{
				x + float64(c.textCache.getLine(Body, shown).CaretX(caret))*fontSpecs[Body].size,
				y + 1,
				1.5,
				Body.Height() - 2,
			},
			AccentColor,
		)
	}
	c.AddText(Small, ErrorColor, f.ErrorText)
	return f.Text != before
}

// handleClipboard starts a copy, a cut or a paste of f, and applies the result in a later frame.
func (u *UI) handleClipboard(f *Field) {
	switch cut := u.TakeKey(KeyCut); {
	case u.TakeKey(KeyPaste):
		f.pendingClipboard = startPaste()
		f.isCutting = false
	case (cut || u.TakeKey(KeyCopy)) && f.Text != "":
		f.pendingClipboard = startCopy(f.Text)
		f.isCutting = cut
	}
	select {
	case e := <-f.pendingClipboard:
		if f.isCutting && e.errorText == "" {
			f.Text = ""
		}
		pasted := strings.ToValidUTF8(e.pasted[:min(len(e.pasted), 2*MaxFieldBytes)], "")
		f.ErrorText = e.errorText
		u.input.Text = append(u.input.Text, []rune(strings.Join(strings.Fields(pasted), " "))...)
	default:
	}
}

func (u *UI) editField(f *Field) {
	u.handleClipboard(f)
	text := []rune(f.Text)
	caret := max(len(text)-f.runesAfterCaret, 0)
	typed := slices.DeleteFunc(u.input.Text, unicode.IsControl)
	u.input.Text = nil
	if f.isAllSelected && (len(typed) > 0 || u.TakeKey(KeyBackspace|KeyDelete)) {
		text = nil
		caret = 0
		f.isAllSelected = false
	}
	for _, r := range typed {
		if len(string(text))+len(string(r)) <= cmp.Or(f.MaxBytes, MaxFieldBytes) {
			text = slices.Insert(text, caret, r)
			caret++
		}
	}
	f.isAllSelected = f.isAllSelected && u.input.Keys&(KeyLeft|KeyRight|KeyHome|KeyEnd) == 0 || u.TakeKey(KeySelectAll)
	switch {
	case u.TakeKey(KeyBackspace) && caret > 0:
		text = slices.Delete(text, caret-1, caret)
		caret--
	case u.TakeKey(KeyDelete) && caret < len(text):
		text = slices.Delete(text, caret, caret+1)
	case u.TakeKey(KeyLeft):
		caret = max(caret-1, 0)
	case u.TakeKey(KeyRight):
		caret = min(caret+1, len(text))
	case u.TakeKey(KeyHome):
		caret = 0
	case u.TakeKey(KeyEnd):
		caret = len(text)
	}
	f.Text = string(text)
	f.runesAfterCaret = len(text) - caret
}
