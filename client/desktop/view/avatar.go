package view

import (
	"math"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/input"
	"gatecraft/world"
)

// RadiansPerPixel is the rotation for one pixel of mouse motion at the default mouse speed.
const RadiansPerPixel = 0.0025

// maxCatchUp is the most time that one frame simulates. The rest of a longer stall is skipped.
const maxCatchUp = 5 * world.Tick

var movementKeys = [...]struct {
	action input.Action
	key    world.Keys
}{
	{input.Forward, world.KeyForward}, {input.Back, world.KeyBack}, {input.Left, world.KeyLeft},
	{input.Right, world.KeyRight}, {input.Jump, world.KeyJump}, {input.Sink, world.KeySink},
}

// Avatar moves the player's body once per server tick, and interpolates the eye between ticks.
type Avatar struct {
	// Yaw and Pitch are the look direction, in radians.
	Yaw, Pitch float64

	client   *client.Client
	isFlying bool
	// pressedSinceTick latches key presses, so that one shorter than a tick still moves the body.
	pressedSinceTick input.Actions
	// lastTickTime is when the last tick was due. That tick moved the body from previous to current.
	lastTickTime      time.Time
	previous, current world.Body
	eye               world.Vec
	wasTeleported     bool
}

func newAvatar(c *client.Client) *Avatar {
	body := c.Body()
	yaw, pitch := body.Look.Radians()
	return &Avatar{
		Yaw: yaw, Pitch: pitch, client: c, isFlying: body.Flying,
		lastTickTime: time.Now(), previous: body, current: body, eye: body.Eye(),
	}
}

// Body returns the body as of the last tick.
func (a *Avatar) Body() world.Body { return a.current }

// Eye returns the interpolated position of the eye.
func (a *Avatar) Eye() world.Vec { return a.eye }

// Feet returns the interpolated position of the feet.
func (a *Avatar) Feet() world.Vec { return a.eye.Sub(world.Point{Y: world.EyeHeight}.Vec()) }

// Look returns the look direction.
func (a *Avatar) Look() world.Look { return world.LookAt(a.Yaw, a.Pitch) }

// IsFlying reports whether flight is on.
func (a *Avatar) IsFlying() bool { return a.isFlying }

// LookAt turns the avatar toward point.
func (a *Avatar) LookAt(point world.Vec) {
	a.Yaw, a.Pitch = world.LookAlong(point.Sub(a.eye)).Radians()
}

// TakeTeleport reports whether the server has teleported the body since the last call.
func (a *Avatar) TakeTeleport() bool {
	wasTeleported := a.wasTeleported
	a.wasTeleported = false
	return wasTeleported
}

func (a *Avatar) getSightRay() builder.Ray {
	return builder.Ray{Origin: a.eye, Direction: a.Look().Vec()}
}

// update applies intent, and runs the ticks that are due by now.
func (a *Avatar) update(intent input.Intent, now time.Time) {
	a.Yaw = math.Mod(a.Yaw+intent.Right*RadiansPerPixel, 2*math.Pi)
	a.Pitch = min(max(a.Pitch-intent.Down*RadiansPerPixel, -math.Pi/2), math.Pi/2)
	if intent.Pressed.Has(input.Fly) {
		a.isFlying = !a.isFlying
	}
	a.pressedSinceTick |= intent.Pressed

	if now.Sub(a.lastTickTime) > maxCatchUp {
		a.lastTickTime = now.Add(-maxCatchUp)
	}
	for now.Sub(a.lastTickTime) >= world.Tick {
		a.runTick(intent.Held)
	}
	tickFraction := float64(now.Sub(a.lastTickTime)) / float64(world.Tick)
	a.eye = a.previous.Eye().Add(a.current.Eye().Sub(a.previous.Eye()).Scale(tickFraction))
}

func (a *Avatar) runTick(held input.Actions) {
	a.lastTickTime = a.lastTickTime.Add(world.Tick)
	lookBeforeMove := a.client.Body().Look
	a.client.Move(a.buildControls(held | a.pressedSinceTick))
	a.pressedSinceTick = 0
	a.previous = a.current
	a.current = a.client.Body()
	if a.current.TeleportCount != a.previous.TeleportCount {
		a.previous = a.current
		a.wasTeleported = true
		a.Yaw, a.Pitch = lookBeforeMove.Radians()
	}
}

// hoverOver flies toward a position above target, high enough not to obstruct other players.
func (a *Avatar) hoverOver(target world.Vec, now time.Time) {
	const height, tolerance = 4, 8
	offset := target.Add(world.Vec{Y: height}).Sub(a.Feet())
	isFar := math.Hypot(offset.X, offset.Z) > tolerance
	isBlocked := isFar && a.previous.Feet.X == a.current.Feet.X && a.previous.Feet.Z == a.current.Feet.Z
	a.isFlying = true
	var intent input.Intent
	if isFar {
		intent.Held = input.Forward.Set()
		a.Yaw, _ = world.LookAlong(offset).Radians()
	}
	if offset.Y > 0 || isBlocked {
		intent.Held |= input.Jump.Set()
	} else if offset.Y < -tolerance {
		intent.Held |= input.Sink.Set()
	}
	a.update(intent, now)
}

func (a *Avatar) buildControls(held input.Actions) world.Controls {
	controls := world.Controls{Look: a.Look()}
	for _, movement := range movementKeys {
		if held.Has(movement.action) {
			controls.Keys |= movement.key
		}
	}
	if a.isFlying {
		controls.Keys |= world.KeyFly
	}
	return controls
}
