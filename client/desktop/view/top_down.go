package view

import (
	"math"
	"time"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// The range of the top-down camera's zoom, which is the width of a block in points.
const (
	MinZoom     = 14
	DefaultZoom = 40
	MaxZoom     = 96
)

// MaxPanDistance is the limit on the distance from the avatar to the center of the top-down camera, in blocks.
// It keeps what the camera shows within the avatar's reach.
const MaxPanDistance = world.Reach / 2

const (
	// keyPanSpeed is in points per second.
	keyPanSpeed = 700
	// wheelPanStep is in points per step of the wheel.
	wheelPanStep = 40
)

// FitCamera returns the camera that fits the lowest layer of box between the panels of a screen of the given size.
func FitCamera(box world.Box, width, height float64) topdown.Camera {
	const left, right, top, bottom = 200, ui.SidePanelWidth + 2*ui.ScreenMargin, 40, 100
	size := box.Max.Center().Sub(box.Min.Center())
	zoom := math.Floor(min((width-left-right)/(size.X+1), (height-top-bottom)/(size.Z+1)))
	zoom = min(max(zoom, MinZoom), DefaultZoom)
	panelOffset := world.Vec{X: right - left, Z: bottom - top}.Scale(0.5 / zoom)
	center := box.Min.Center().Add(size.Scale(0.5)).Add(panelOffset)
	center.Y = float64(box.Min.Y)
	return topdown.Camera{Center: center, Zoom: zoom, Width: width, Height: height}
}

// TopDownCamera is a [topdown.Camera] that the keys and the wheel pan and zoom.
type TopDownCamera struct {
	topdown.Camera
	ui     *ui.UI
	avatar *Avatar
}

func (c *TopDownCamera) fitToScreen() {
	c.Width = c.ui.Width
	c.Height = c.ui.Height
}

func (c *TopDownCamera) centerOn(pos world.Pos) {
	c.Center = pos.Center()
	c.Center.Y = float64(pos.Y)
	c.fitToScreen()
}

// update pans and zooms by one frame's input. wheelZooms is the player's setting, which Ctrl inverts.
func (c *TopDownCamera) update(state input.State, elapsed time.Duration, wheelZooms bool) {
	c.fitToScreen()
	zoomSteps := 2 * readAxis(state.Pressed, input.ZoomOut, input.ZoomIn)
	panDistance := keyPanSpeed * elapsed.Seconds()
	offset := world.Vec{
		X: panDistance * readAxis(state.Held, input.Left, input.Right),
		Z: panDistance * readAxis(state.Held, input.Forward, input.Back),
	}
	if state.Ctrl != wheelZooms {
		zoomSteps += state.Wheel
	} else {
		offset = offset.Sub(world.Vec{X: state.WheelX, Z: state.Wheel}.Scale(wheelPanStep))
	}
	c.zoomBy(zoomSteps)
	c.panBy(offset.Scale(1 / c.Zoom))
}

// zoomBy keeps the point under the cursor fixed or, if the cursor is over a panel, the center of the screen.
func (c *TopDownCamera) zoomBy(steps float64) {
	x, y := c.ui.X, c.ui.Y
	if c.ui.HasCursor() {
		x, y = c.Width/2, c.Height/2
	}
	fixedPoint := c.Unproject(x, y)
	c.Zoom = min(max(c.Zoom*math.Pow(1.1, steps), MinZoom), MaxZoom)
	c.panBy(fixedPoint.Sub(c.Unproject(x, y)))
}

// panBy moves the center by offset, unless that takes it farther from the avatar and beyond MaxPanDistance.
func (c *TopDownCamera) panBy(offset world.Vec) {
	oldDistance := c.Center.Sub(c.avatar.eye).Length()
	newDistance := c.Center.Add(offset).Sub(c.avatar.eye).Length()
	if newDistance <= max(oldDistance, MaxPanDistance) {
		c.Center = c.Center.Add(offset)
	}
}

// readAxis returns -1, 0 or 1, by which of the actions negative and positive are in actions.
func readAxis(actions input.Actions, negative, positive input.Action) (value float64) {
	if actions.Has(negative) {
		value--
	}
	if actions.Has(positive) {
		value++
	}
	return value
}
