// Package chat is the panel that shows recent messages and notices, and in which the player types a message.
package chat

import (
	"slices"
	"strings"
	"time"

	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/ui"
	"gatecraft/net/protocol"
)

// Width is the width of the panel's text, in points.
const Width = 300

const (
	// messageLifetime and noticeLifetime are how long an entry shows while the input field is closed.
	messageLifetime = 12 * time.Second
	noticeLifetime  = 6 * time.Second
	// maxVisibleLines limits the height of the panel. The oldest lines are omitted.
	maxVisibleLines = 9
)

// Panel shows a [notice.Log] and owns the input field.
type Panel struct {
	ui       *ui.UI
	log      *notice.Log
	send     func(line string) error
	isTyping bool
	field    ui.Field
}

// NewPanel returns a panel that passes each entered line to send. If send fails, the line stays in the field.
func NewPanel(u *ui.UI, log *notice.Log, send func(line string) error) *Panel {
	return &Panel{ui: u, log: log, send: send}
}

// IsTyping reports whether the input field is open.
func (p *Panel) IsTyping() bool { return p.isTyping }

// OpenInput opens an empty input field and gives it the keyboard focus.
func (p *Panel) OpenInput() {
	p.isTyping = true
	p.field = ui.Field{Placeholder: "Enter sends, Esc cancels", MaxBytes: protocol.MaxChatBytes}
	p.ui.SetFocus(&p.field)
	// The key that opened the field must not submit it.
	p.ui.TakeKey(ui.KeyEnter)
}

// LayOut lays out the newest entries and the input field above the y coordinate bottom.
func (p *Panel) LayOut(bottom float64) {
	if p.isTyping {
		bottom = p.layOutInput(bottom) - ui.PanelGap
	}
	var lines []ui.Line
	for _, entry := range slices.Backward(p.log.Entries()) {
		if len(lines) < maxVisibleLines && p.isVisible(entry) {
			lines = append(p.wrapEntry(entry), lines...)
		}
	}
	lines = lines[max(len(lines)-maxVisibleLines, 0):]
	p.ui.DrawCard(ui.Card{Lines: lines, Anchor: ui.BottomLeft, X: ui.ScreenMargin, Y: bottom})
}

func (p *Panel) isVisible(entry notice.Entry) bool {
	lifetime := messageLifetime
	if entry.From == "" {
		lifetime = noticeLifetime
	}
	return p.isTyping || p.log.Age(entry) < lifetime
}

func (p *Panel) wrapEntry(entry notice.Entry) []ui.Line {
	if entry.From == "" {
		return p.ui.WrapLines(ui.Body, ui.AccentColor, entry.Text, Width)
	}
	return p.ui.WrapLines(ui.Body, ui.TextColor, entry.From+": "+entry.Text, Width)
}

func (p *Panel) layOutInput(bottom float64) (top float64) {
	window := ui.Window{ID: "chat", Anchor: ui.BottomLeft, X: ui.ScreenMargin, Y: bottom, Width: Width + 24}
	area := p.ui.LayOutWindow(window, func(c *ui.Column) { c.AddField("", &p.field) })
	switch {
	case p.ui.TakeKey(ui.KeyEnter):
		p.submitLine()
	case p.ui.TakeKey(ui.KeyEscape):
		p.isTyping = false
	}
	return area.Y
}

func (p *Panel) submitLine() {
	var err error
	if line := strings.TrimSpace(p.field.Text); line != "" {
		err = p.send(line)
	}
	p.log.ShowError(err)
	p.isTyping = err != nil
}
