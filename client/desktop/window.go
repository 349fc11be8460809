package desktop

import (
	"context"
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/menu"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/start"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
)

// window is the [ebiten.Game]. It shows the start screen, and then one game after another.
type window struct {
	settings    *settings.Settings
	startScreen *start.Screen
	startUI     *ui.UI
	// backdrop is nil until the start screen first shows.
	backdrop *start.Backdrop
	// game and session are nil while the start screen shows.
	game    *game
	session *start.Session

	inputReader input.Reader
	canceled    <-chan struct{}
	hasOpened   bool
	// size is in pixels, and displayScale in pixels per point.
	size         image.Point
	displayScale float64

	// These are as of the last frame.
	isFocused, isCaptured, isPlaying bool
	title                            string
}

func newWindow(ctx context.Context, opts Options) *window {
	preferences := settings.Open(opts.Home, opts.Flags)
	startOptions := start.Options{
		Home:     opts.Home,
		Host:     opts.Host,
		Settings: preferences,
		Name:     opts.Name,
		Login:    opts.Login,
	}
	return &window{
		settings:     preferences,
		startScreen:  start.New(ctx, startOptions),
		startUI:      ui.New(),
		canceled:     ctx.Done(),
		size:         image.Pt(DefaultWidth, DefaultHeight),
		displayScale: 1,
	}
}

func (w *window) startGame(session *start.Session) error {
	g, err := newGame(session.Client, w.settings, w.startScreen.Home, session.Radius)
	if err != nil {
		w.startScreen.Leave(session)
		return err
	}
	w.game = g
	w.session = session
	g.course.Tutorial.StartIfNew()
	if w.settings.Notice != "" {
		g.notices.Update(nil, time.Now())
		g.notices.ShowNotice(w.settings.Notice)
	}
	return nil
}

// endGame saves the settings, closes the game if there is one, and passes its session to endSession.
func (w *window) endGame(endSession func(*start.Session)) {
	w.settings.Save()
	if w.game != nil {
		w.game.close()
		endSession(w.session)
		w.game = nil
		w.session = nil
	}
}

func (w *window) close() error {
	w.endGame(w.startScreen.Leave)
	if w.backdrop != nil {
		w.backdrop.Close()
	}
	return w.startScreen.Close()
}

// Layout implements [ebiten.Game]. It selects the display's native resolution, so that text is sharp at any scaling.
func (w *window) Layout(width, height int) (int, int) {
	if monitor := ebiten.Monitor(); monitor != nil {
		w.displayScale = monitor.DeviceScaleFactor()
	}
	size := image.Pt(int(math.Ceil(float64(width)*w.displayScale)), int(math.Ceil(float64(height)*w.displayScale)))
	if size != w.size && w.game != nil {
		w.game.view.Capture.IgnoreMotion()
	}
	w.size = size
	return size.X, size.Y
}

// Update implements [ebiten.Game].
func (w *window) Update() error {
	select {
	case <-w.canceled:
		return ebiten.Termination
	default:
	}
	if !w.hasOpened || ebiten.IsFocused() && !w.isFocused {
		// The keyboard layout may have changed while another window had the focus.
		w.settings.UseKeyboard(ebiten.KeyName)
	}
	w.inputReader.Bindings = w.settings.Bindings
	state := w.inputReader.Read(time.Now())
	w.hasOpened = true
	w.isFocused = state.Focused
	if state.Pressed.Has(input.Fullscreen) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
		if w.game != nil {
			w.game.view.Capture.IgnoreMotion()
		}
	}
	if err := w.updateScreen(state, time.Now()); err != nil {
		return err
	}
	w.updateCursorMode()
	w.updateTitle()
	return nil
}

// updateScreen updates the game or the start screen. It makes no call to the window system.
func (w *window) updateScreen(state input.State, now time.Time) error {
	g := w.game
	if g == nil {
		return w.updateStartScreen(state)
	}
	g.screenSize = w.size
	g.displayScale = w.displayScale
	g.adaptQuality(now, state.Focused)
	g.update(state, now)
	switch g.menu.Exit() {
	case menu.NoExit:
		return nil
	case menu.Leave:
		w.endGame(w.startScreen.Leave)
	case menu.Rejoin:
		w.endGame(w.startScreen.Rejoin)
	case menu.Quit:
		return ebiten.Termination
	}
	// The game has consumed this frame's input.
	return w.updateStartScreen(input.State{})
}

func (w *window) updateStartScreen(state input.State) error {
	if w.backdrop == nil {
		backdrop, err := start.NewBackdrop()
		if err != nil {
			return err
		}
		w.backdrop = backdrop
	}
	w.startUI.Zoom = float64(w.settings.TextSize) / 100
	w.startUI.BeginFrame(w.size, w.displayScale, state.Input)
	session := w.startScreen.LayOut(w.startUI, state)
	switch {
	case session != nil:
		return w.startGame(session)
	case w.startScreen.Quit:
		return ebiten.Termination
	default:
		return nil
	}
}

// Draw implements [ebiten.Game].
func (w *window) Draw(screen *ebiten.Image) {
	if w.game != nil {
		w.game.draw(screen)
	} else if w.backdrop != nil {
		w.backdrop.Draw(screen)
		w.startUI.Draw(screen)
	}
}

func (w *window) updateCursorMode() {
	isCaptured := w.game != nil && w.game.view.Capture.IsCaptured()
	if isCaptured == w.isCaptured {
		return
	}
	w.isCaptured = isCaptured
	if isCaptured {
		ebiten.SetCursorMode(ebiten.CursorModeCaptured)
	} else {
		ebiten.SetCursorMode(ebiten.CursorModeVisible)
	}
}

func (w *window) updateTitle() {
	title := "Gatecraft"
	g := w.game
	w.isPlaying = g != nil && (g.view.IsTopDown() || w.isCaptured && (w.isPlaying || g.view.Capture.IsSteering()))
	if g != nil {
		title += " - " + g.client.Name() + wording.TextIf(!w.isPlaying, " (click to play)")
	}
	if title != w.title {
		w.title = title
		ebiten.SetWindowTitle(title)
	}
}
