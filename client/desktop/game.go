package desktop

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/chat"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/hud"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/library"
	"gatecraft/client/desktop/menu"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/editor"
)

// game is one player's session in a world. It holds the components that newGame connects,
// and calls them in order: update handles a frame's input and lays out the widgets, and draw paints.
type game struct {
	client   *client.Client
	settings *settings.Settings
	editor   *editor.Editor
	scene    *scene.Scene
	wiring   *wiring.Watcher
	ui       *ui.UI

	notices   *notice.Log
	commands  *command.Registry
	dialogs   *dialog.Stack
	view      *view.View
	toolbox   *tool.Toolbox
	workspace *tool.Workspace
	gestures  *tool.Gestures
	library   *library.Library
	net       *overlay.NetHighlight
	scope     *scope.Scope
	labs      *course.Labs
	course    *course.Course
	chat      *chat.Panel
	menu      *menu.Menu
	hud       *hud.HUD
	painter   *overlay.Painter

	// screenSize is in pixels, and displayScale in pixels per point.
	screenSize   image.Point
	displayScale float64
	// rawInput is the current frame's input, before filterInput.
	rawInput input.State
	// wasCaptured is set if the mouse was captured when the current frame began.
	wasCaptured          bool
	startTime, frameTime time.Time
}

func (g *game) close() {
	g.scene.Close()
	g.editor.Close()
}

// isDisconnected reports whether the connection has ended permanently.
func (g *game) isDisconnected() bool {
	select {
	case <-g.client.Done():
		return true
	default:
		return false
	}
}

func (g *game) getTextZoom() float64 { return float64(g.settings.TextSize) / 100 }

func (g *game) update(state input.State, now time.Time) {
	g.frameTime = now
	g.rawInput = state
	g.wasCaptured = g.view.Capture.IsCaptured()
	g.ui.Zoom = g.getTextZoom()
	g.ui.BeginFrame(g.screenSize, g.displayScale, state.Input)

	// Apply what the server and the background tasks have delivered.
	g.notices.Update(g.client.TakeMessages(), now)
	g.editor.Poll()
	g.course.Update(g.chat.IsTyping())
	if g.isDisconnected() {
		g.view.Capture.Release()
	}

	// Handle the input. The slot keys come first, so that a click in the same frame places the new block.
	state = g.filterInput(state)
	g.commands.RunActions(state.Pressed & input.SlotActions)
	g.gestures.Update(g.view.Update(state, g.displayScale, now))
	g.commands.RunActions(state.Pressed &^ input.SlotActions)
	if state.DroppedFiles != nil {
		g.library.OpenDroppedFile(state.DroppedFiles)
	}
	g.net.Update(g.view.Pointer, g.scene.Revision())
	g.scope.Update(now)

	// Lay out the widgets, which also handles their input.
	g.hud.LayOut(g.isDisconnected())
	lastDialogClosed := g.dialogs.LayOut()
	if lastDialogClosed {
		g.view.RestoreCapture(state.Held)
	}

	// Mesh and analyze the world as this frame's edits have left it.
	g.scene.Update(g.view.Avatar.Eye(), g.editor.TakeEditedPositions())
	g.wiring.Update(g.view.Focus(), g.scene.Revision(), now)
	g.wiring.SampleSignals(g.scene, now)
}

// filterInput returns state without the input that belongs to the widgets.
func (g *game) filterInput(state input.State) input.State {
	if g.ui.HasKeyboard() || g.dialogs.IsOpen() || g.isDisconnected() || !state.Focused {
		cursor := ui.Input{X: state.X, Y: state.Y}
		return input.State{Input: cursor, Focused: state.Focused, DroppedFiles: state.DroppedFiles}
	}
	if g.ui.HasCursor() && !g.view.Capture.IsCaptured() {
		state.Pressed &^= input.Break.Set() | input.Place.Set()
		state.Input.Pressed = false
		state.RightButton.Pressed = false
		state.Wheel = 0
		state.WheelX = 0
	}
	return state
}

// handleEscape cancels the innermost thing in progress, or else opens the menu.
func (g *game) handleEscape() {
	canceled := g.toolbox.CancelOperation()
	switch {
	case canceled:
	case g.wasCaptured:
		// This press has released the mouse, and the selection stays for the player to use its panel.
	case g.toolbox.HasSelection():
		g.toolbox.ClearSelection()
	default:
		g.menu.Open()
	}
}

// adaptQuality reports the time since the previous frame to the view. Call it before update.
func (g *game) adaptQuality(now time.Time, isFocused bool) {
	if g.frameTime.IsZero() {
		return
	}
	firstReduction := g.view.RecordFrameTime(now.Sub(g.frameTime), isFocused)
	if firstReduction {
		g.notices.ShowNotice("The picture is plainer now, to keep the game quick. You can turn that off in Menu → Settings.")
	}
}

func (g *game) draw(screen *ebiten.Image) {
	seconds := g.frameTime.Sub(g.startTime).Seconds()
	g.painter.Draw(screen, overlay.Frame{DisplayScale: g.displayScale, TextZoom: g.getTextZoom(), Seconds: seconds})
	g.ui.Draw(screen)
}
