// Package view owns the player's point of view: the avatar, the first-person and top-down cameras,
// the mouse capture, and the block under the pointer.
package view

import (
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// View switches between the two cameras, and routes each frame's input to the active one.
type View struct {
	Avatar      *Avatar
	FirstPerson FirstPersonCamera
	TopDown     TopDownCamera
	Capture     input.Capture
	// Pointer is as of the last [View.UpdatePointer].
	Pointer Pointer

	client    *client.Client
	settings  *settings.Settings
	ui        *ui.UI
	onCut     func()
	isTopDown bool
	// shouldRecapture is set if RestoreCapture is to capture the mouse.
	shouldRecapture bool
	lastUpdateTime  time.Time
}

// Buttons is one frame's mouse input for the editing tools, as the active camera maps it.
type Buttons struct {
	// UseHeld and UsePressed are the state of the button that uses the active tool.
	UseHeld, UsePressed bool
	ErasePressed        bool
	// BuildAgainst is set while a click on a switch is to place a block, and not to flip the switch.
	BuildAgainst bool
	// HotbarScroll is the wheel's motion, unless the camera consumes that.
	HotbarScroll float64
}

// New returns a first-person view. It calls onCut whenever the camera jumps or changes layer, which invalidates a drag.
func New(c *client.Client, s *settings.Settings, u *ui.UI, onCut func()) (*View, error) {
	renderer, err := render.New()
	if err != nil {
		return nil, err
	}
	avatar := newAvatar(c)
	return &View{
		Avatar:      avatar,
		FirstPerson: FirstPersonCamera{client: c, settings: s, avatar: avatar, renderer: renderer},
		TopDown:     TopDownCamera{Camera: topdown.Camera{Zoom: DefaultZoom}, ui: u, avatar: avatar},
		client:      c,
		settings:    s,
		ui:          u,
		onCut:       onCut,
	}, nil
}

// IsTopDown reports whether the top-down camera is active.
func (v *View) IsTopDown() bool { return v.isTopDown }

// Focus returns the block at the center of the top-down camera or, in first person, at the eye.
func (v *View) Focus() world.Pos {
	if v.isTopDown {
		return v.TopDown.Center.Block()
	}
	return v.Avatar.eye.Block()
}

// Update moves the avatar and the active camera by one frame's input. displayScale is in pixels per point.
func (v *View) Update(state input.State, displayScale float64, now time.Time) Buttons {
	elapsed := min(now.Sub(v.lastUpdateTime), maxCatchUp)
	v.lastUpdateTime = now
	if !v.isTopDown {
		return v.updateFirstPerson(state, displayScale, now)
	}
	if !state.Ctrl {
		v.ChangeLayer(readAxis(state.Pressed, input.Sink, input.Jump))
	}
	v.TopDown.update(state, elapsed, v.settings.WheelZooms)
	v.Avatar.hoverOver(v.TopDown.Center, now)
	return Buttons{UseHeld: state.Down, UsePressed: state.Input.Pressed, ErasePressed: state.RightButton.Pressed}
}

func (v *View) updateFirstPerson(state input.State, displayScale float64, now time.Time) Buttons {
	state.X /= displayScale
	state.Y /= displayScale
	intent := v.Capture.Update(state)
	if v.Capture.IsCaptured() {
		v.ui.HideCursor()
	}
	mouseSpeed := float64(v.settings.MouseSpeed) / 100
	intent.Right *= mouseSpeed
	intent.Down *= mouseSpeed
	if v.settings.InvertMouse {
		intent.Down = -intent.Down
	}
	v.Avatar.update(intent, now)
	return Buttons{
		UseHeld:      intent.Held.Has(input.Place),
		UsePressed:   intent.Pressed.Has(input.Place),
		ErasePressed: intent.Pressed.Has(input.Break),
		BuildAgainst: intent.Held.Has(input.Against),
		HotbarScroll: intent.Wheel,
	}
}

// ShowPosition activates the top-down camera, centered on pos.
func (v *View) ShowPosition(pos world.Pos) {
	v.isTopDown = true
	v.TopDown.centerOn(pos)
	v.Pointer = Pointer{}
	v.Capture.Release()
	v.onCut()
}

// ShowBox activates the top-down camera, with all of box in view.
func (v *View) ShowBox(box world.Box) {
	v.ShowPosition(box.Min)
	v.TopDown.Camera = FitCamera(box, v.ui.Width, v.ui.Height)
}

// ToggleCamera activates the other camera, directed at what the active one shows.
func (v *View) ToggleCamera() {
	switch {
	case v.isTopDown:
		v.isTopDown = false
		v.Pointer = Pointer{}
		v.Avatar.LookAt(v.TopDown.Center)
		v.Capture.Acquire(input.Break.Set() | input.Place.Set())
		v.onCut()
	case v.Pointer.HasTarget:
		v.ShowPosition(v.Pointer.WireEnd().Pos)
	default:
		v.ShowPosition(v.findGroundAhead())
	}
}

func (v *View) findGroundAhead() world.Pos {
	const distance = 4
	pos := v.Avatar.current.Feet.Block().Toward(v.Avatar.Look().Heading(), distance)
	for pos.Y > 1 && v.client.Loaded(pos) && !v.client.Block(pos.Step(world.Down)).Kind.Spec().Solid {
		pos.Y--
	}
	return pos
}

// ChangeLayer moves the top-down camera up by delta layers, within the height of the world.
func (v *View) ChangeLayer(delta float64) {
	if delta != 0 {
		v.TopDown.Center.Y = min(max(v.TopDown.Center.Y+delta, 1), world.Height-1)
		v.onCut()
	}
}

// SuspendCapture releases the mouse until [View.RestoreCapture].
func (v *View) SuspendCapture() {
	v.shouldRecapture = v.shouldRecapture || v.Capture.IsCaptured()
	v.Capture.Release()
}

// RequestCapture makes the next [View.RestoreCapture] capture the mouse, even if it was free before.
func (v *View) RequestCapture() { v.shouldRecapture = true }

// RestoreCapture undoes [View.SuspendCapture]. The actions in held are ignored until they are pressed again.
func (v *View) RestoreCapture(held input.Actions) {
	if v.shouldRecapture && !v.isTopDown {
		v.Capture.Acquire(held)
	}
	v.shouldRecapture = false
}

// RecordFrameTime adapts the first-person quality to frameTime, and reports whether it was lowered for the first time.
// It ignores top-down frames and those of an unfocused window, which do not measure the cost of rendering.
func (v *View) RecordFrameTime(frameTime time.Duration, isFocused bool) (firstReduction bool) {
	if !v.settings.AutoQuality {
		v.FirstPerson.governor = settings.Governor{}
		return false
	}
	if !isFocused || v.isTopDown {
		return false
	}
	return v.FirstPerson.governor.Observe(frameTime)
}
