package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/start"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// ErrNoWindow is wrapped by the error of a [Run] that could not open a window.
var ErrNoWindow = errors.New("cannot open a window")

// The default size of the window. It fits a screen of 1366×768.
const (
	DefaultWidth  = 1280
	DefaultHeight = 680
)

// The limits on the width and the height of the window.
const (
	minSide = ui.MinHeight / 4
	maxSide = 8192
)

// Options configure [Run].
type Options struct {
	// Width and Height are the window's initial size, before the display's scaling.
	Width, Height int
	// Home is the user directory, which holds settings, worlds, chips and blueprints.
	Home string
	Host start.Host
	// Name and Login are as in [start.Options].
	Name, Login string
	Flags       settings.Flags
	// Destination, unless it is nil, is joined before the window opens, and the start screen is skipped.
	Destination *start.Destination
}

// Run shows the window until it is closed or ctx is canceled.
// A program can call Run once, from its main goroutine.
func Run(ctx context.Context, opts Options) (err error) {
	width := cmp.Or(opts.Width, DefaultWidth)
	height := cmp.Or(opts.Height, DefaultHeight)
	if min(width, height) < minSide || max(width, height) > maxSide {
		return fmt.Errorf("a window cannot be %dx%d: each side must be from %d to %d", width, height, minSide, maxSide)
	}
	w := newWindow(ctx, opts)
	defer func() { err = errors.Join(err, w.close()) }()
	if opts.Destination != nil {
		session, err := w.startScreen.Enter(*opts.Destination)
		if err == nil {
			err = w.startGame(session)
		}
		if err != nil {
			return err
		}
	}

	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowSizeLimits(minSide, minSide, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowIcon([]image.Image{atlas.Get().Icon(world.Block{Kind: world.And})})
	w.updateTitle()
	// The camera turns in every frame, and the avatar keeps the server's tick rate by itself.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	err = ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{X11ClassName: "Gatecraft", X11InstanceName: "gatecraft"})
	if err != nil && !w.hasOpened {
		return fmt.Errorf("%w: %w", ErrNoWindow, err)
	}
	return err
}
