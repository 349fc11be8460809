package input

// framesIgnoredAfterWarp is the number of frames for which the cursor position is unreliable after the window system
// has moved the cursor.
const framesIgnoredAfterWarp = 3

// Capture tracks whether the mouse is captured to turn the camera. It suppresses the side effects of acquiring or
// losing the capture: a jump of the camera, a stuck key, and an edit by the acquiring click. The zero Capture is
// released.
type Capture struct {
	isCaptured        bool
	ignoredFrameCount int
	// heldAtCapture holds the actions that have been held since before Acquire.
	heldAtCapture Actions
	x, y          float64
}

// Intent is one frame's first-person input, after [Capture] has filtered it.
type Intent struct {
	Held, Pressed Actions
	// Right and Down are the mouse motion, in points.
	Right, Down float64
	Wheel       float64
}

// IsCaptured reports whether the cursor should be hidden and held in the window.
func (c *Capture) IsCaptured() bool { return c.isCaptured }

// IsSteering reports whether the next move of the mouse turns the view.
func (c *Capture) IsSteering() bool { return c.isCaptured && c.ignoredFrameCount == 0 }

// Acquire captures the mouse. The actions in held are ignored until they are pressed again.
func (c *Capture) Acquire(held Actions) {
	c.isCaptured = true
	c.ignoredFrameCount = framesIgnoredAfterWarp
	c.heldAtCapture = held
}

// Release ends the capture.
func (c *Capture) Release() { c.isCaptured = false }

// IgnoreMotion discards mouse motion for the next few frames. Call it when the window changes size.
func (c *Capture) IgnoreMotion() { c.ignoredFrameCount = framesIgnoredAfterWarp }

// Update acquires or releases the capture according to s, and returns the filtered input.
func (c *Capture) Update(s State) Intent {
	right, down := s.X-c.x, s.Y-c.y
	c.x = s.X
	c.y = s.Y
	switch {
	case !s.Focused || s.Pressed.Has(Escape):
		c.isCaptured = false
	case !c.isCaptured && (s.Input.Pressed || s.Pressed.Has(Break) || s.Pressed.Has(Place)):
		c.Acquire(s.Held)
		return Intent{}
	}
	if !c.isCaptured {
		return Intent{}
	}
	c.heldAtCapture &= s.Held &^ s.Pressed
	if c.ignoredFrameCount > 0 {
		c.ignoredFrameCount--
		right, down = 0, 0
	}
	return Intent{s.Held &^ c.heldAtCapture, s.Pressed, right, down, s.Wheel}
}
