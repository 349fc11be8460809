package start

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/ui"
	"gatecraft/net/protocol"
)

// Options configure a [Screen].
type Options struct {
	// Home is the user directory.
	Home     string
	Host     Host
	Settings *settings.Settings
	// Name, if it is set, is the player's for this run. Otherwise it is the last one used, and at first Login.
	Name, Login string
}

type page uint8

const (
	frontPage page = iota
	worldsPage
	newWorldPage
	joinPage
)

// Screen is the start screen. It belongs to the window's goroutine.
type Screen struct {
	Options
	// Quit is set once the player has clicked Quit.
	Quit bool

	ctx    context.Context
	file   *settings.File[recentState]
	recent recentState
	worlds []worldEntry
	page   page
	// focus, unless it is nil, is the field that is about to get the keyboard.
	focus            *ui.Field
	name, link, code ui.Field
	newWorld         newWorldForm
	// rememberCodeChoice is 1 if the player has asked for their personal code to be remembered.
	rememberCodeChoice int
	// joinError is an error of the last join that concerns no field, and notice is one about the file.
	joinError, notice string
	dialog            *settings.Dialog

	attempt *joinAttempt
	// queueDone is closed when the last job of the queue is done.
	queueDone <-chan struct{}
	saveErr   atomic.Pointer[error]
}

// New returns a screen whose joins end with ctx.
func New(ctx context.Context, opts Options) *Screen {
	s := &Screen{Options: opts, ctx: ctx}
	s.loadRecent()
	s.name = ui.Field{
		Text:        cmp.Or(opts.Name, s.recent.Name, opts.Login),
		Placeholder: "What others will call you",
		MaxBytes:    protocol.MaxNameBytes,
	}
	s.link.Placeholder = "Paste it with Ctrl+V, or type an address"
	s.code.Placeholder = "The join code, or your personal code"
	s.showPage(frontPage)
	return s
}

func (s *Screen) playerName() string { return strings.TrimSpace(s.name.Text) }

func (s *Screen) showPage(p page) {
	s.page = p
	s.joinError = ""
	s.focus = [...]*ui.Field{frontPage: &s.name, newWorldPage: &s.newWorld.name, joinPage: &s.link}[p]
	s.listWorlds()
}

// LayOut shows the screen for a frame. It returns a session once the player is in a world.
func (s *Screen) LayOut(u *ui.UI, state input.State) *Session {
	if s.dialog != nil {
		if s.dialog.LayOut(u, state) {
			s.dialog = nil
			s.focus = &s.name
		}
		return nil
	}
	if s.focus != nil {
		u.SetFocus(s.focus)
		s.focus = nil
	}
	const width, margin = 400, 48
	u.LayOutWindow(
		ui.Window{
			ID:        "start",
			X:         margin,
			Y:         max(u.Height/2-270, margin/2),
			Width:     width,
			MaxHeight: min(u.Height-margin, u.Height/2+260),
		},
		func(c *ui.Column) {
			if s.attempt != nil {
				s.layOutProgress(c)
				return
			}
			[...]func(*ui.Column){s.layOutFront, s.layOutWorlds, s.layOutNewWorld, s.layOutJoin}[s.page](c)
		},
	)
	if s.attempt == nil {
		return nil
	}
	select {
	case <-s.attempt.done:
		return s.finishJoin()
	default:
		return nil
	}
}

// finishJoin returns the session of the finished attempt, or shows its error and returns nil.
func (s *Screen) finishJoin() *Session {
	a := s.attempt
	s.attempt = nil
	if a.err != nil {
		s.showJoinError(a.destination, a.err)
		return nil
	}
	s.recordSession(a.session)
	if a.destination.Link.Personal() {
		// The next person at this computer must not find it.
		s.link.Text = ""
		s.code.Text = ""
		s.rememberCodeChoice = 0
	}
	return a.session
}

// validateAndJoin begins a join, if the player has a name or needs none.
func (s *Screen) validateAndJoin(destination Destination) {
	if s.playerName() != "" || destination.Link.Personal() {
		s.startJoin(destination)
		return
	}
	if s.page != joinPage {
		s.showPage(frontPage)
	}
	s.showFieldError(&s.name, "Type a name first.")
}

// showFieldError shows errorText below f, and gives f the keyboard focus.
func (s *Screen) showFieldError(f *ui.Field, errorText string) { f.ErrorText, s.focus = errorText, f }

// addLargeButton adds a button as wide as the page. If isDefault is set, Enter presses it too.
func addLargeButton(c *ui.Column, label, note string, isDefault bool) (pressed bool) {
	r := c.AddRow(52)
	fill := ui.ButtonColor
	if isDefault {
		fill = ui.HighlightColor
	}
	if c.IsHovered(r) {
		c.DrawPanel(r.Grow(1), ui.TextColor)
	}
	c.DrawPanel(r, fill)
	c.DrawText(ui.Strong, label, r.X+14, r.Y+7, ui.TextColor)
	c.DrawText(ui.Small, c.TruncateText(ui.Small, note, r.W-80), r.X+14, r.Y+28, ui.MutedColor)
	if isDefault {
		c.DrawText(
			ui.Small,
			"Enter",
			r.X+r.W-14-c.MeasureText(ui.Small, "Enter"),
			r.Y+(r.H-ui.Small.Height())/2,
			ui.AccentColor,
		)
	}
	return c.TakeClick(r) || isDefault && c.TakeKey(ui.KeyEnter)
}

// addHeading starts a page from which Escape leads back to another.
func (s *Screen) addHeading(c *ui.Column, title string, back page) {
	r := c.AddRow(ui.Title.Height())
	c.DrawText(ui.Title, title, r.X, r.Y, ui.AccentColor)
	if c.AddButtonAt(ui.Rect{X: r.X + r.W - 74, Y: r.Y + 5, W: 74, H: 26}, ui.Button{Label: "Back", Key: "Esc"}) ||
		c.TakeKey(ui.KeyEscape) {
		s.showPage(back)
	}
}

func (s *Screen) layOutFront(c *ui.Column) {
	c.AddText(ui.Title, ui.AccentColor, "Gatecraft")
	c.Top -= 6
	c.AddText(ui.Body, ui.MutedColor, "Build logic circuits that really work.")
	c.AddRow(0)
	c.AddField("Your name", &s.name)
	c.AddRow(0)
	if last, note := s.findLastWorld(); addLargeButton(c, "Play alone", note, true) {
		s.validateAndJoin(Destination{World: World{Dir: last}})
	}
	c.AddText(ui.Small, ui.ErrorColor, s.joinError)
	if addLargeButton(c, "Join a server", "With the link from your teacher or a friend", false) {
		s.showPage(joinPage)
	}
	if addLargeButton(c, "Choose a world", "Open another of your own, or create one", false) {
		s.showPage(worldsPage)
	}
	s.layOutRecent(c)
	c.AddRow(0)
	c.AddButtons(
		ui.Button{Label: "Settings", OnClick: func() { s.dialog = &settings.Dialog{Settings: s.Settings} }},
		ui.Button{Label: "Quit", OnClick: func() { s.Quit = true }})
	c.AddText(ui.Small, ui.ErrorColor, s.Settings.Notice)
	c.AddText(ui.Small, ui.ErrorColor, s.notice)
	if err := s.saveErr.Load(); err != nil {
		c.AddText(ui.Small, ui.ErrorColor, fmt.Sprintf("A world was not saved in full: %v.", *err))
	}
}

func (s *Screen) layOutProgress(c *ui.Column) {
	a := s.attempt
	title := "Joining…"
	detail := "Waiting for " + a.destination.Link.Address + " to answer."
	if a.destination.isLocal() {
		title = "Opening…"
		detail = "Getting your world ready."
	}
	c.AddText(ui.Title, ui.AccentColor, title)
	c.AddText(ui.Body, ui.TextColor, detail)
	a.frameCount++
	bar := c.AddRow(8)
	c.DrawPanel(bar, ui.SlotColor)
	bar.X += bar.W * 0.375 * (1 - math.Cos(float64(a.frameCount)/20))
	bar.W /= 4
	c.DrawPanel(bar, ui.AccentColor)
	if c.AddButtons(ui.Button{Label: "Cancel", Key: "Esc"}) == 0 || c.TakeKey(ui.KeyEscape) {
		s.cancelJoin()
		s.showPage(s.page)
	}
}
