package view

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/settings"
	"gatecraft/world"
)

// FirstPersonCamera renders from the avatar's eye, at the quality that the settings and the frame rate allow.
type FirstPersonCamera struct {
	client   *client.Client
	settings *settings.Settings
	avatar   *Avatar
	renderer *render.Renderer
	governor settings.Governor
	// scaledTarget is the render target while the render scale is below 100%.
	scaledTarget *ebiten.Image
}

// Camera returns the current point of view.
func (c *FirstPersonCamera) Camera() render.Camera {
	// The fog ends fogMargin blocks before the last columns, which load and unload as the player walks.
	const fogMargin, minReducedRadius = 6, 2
	radius := float64(min(c.client.Radius(), c.settings.Radius))
	radius = max(radius*c.governor.Quality().Distance, min(radius, minReducedRadius))
	return render.Camera{
		Eye:         c.avatar.eye,
		Look:        c.avatar.Look(),
		FieldOfView: float64(c.settings.FieldOfView) * math.Pi / 180,
		Range:       radius*world.ChunkSize - fogMargin,
	}
}

// Draw renders frame at the render scale, and stretches it over screen.
func (c *FirstPersonCamera) Draw(screen *ebiten.Image, frame render.Frame) {
	const minScale = 0.25
	scale := max(float64(c.settings.RenderScale)/100*c.governor.Quality().Scale, minScale)
	if scale == 1 {
		c.renderer.Draw(screen, frame)
		return
	}
	size := screen.Bounds().Size()
	scaledSize := image.Pt(int(math.Ceil(float64(size.X)*scale)), int(math.Ceil(float64(size.Y)*scale)))
	c.scaledTarget = render.ResizeImage(c.scaledTarget, scaledSize)
	c.renderer.Draw(c.scaledTarget, frame)
	// Linear filtering would cost a software renderer much of what the lower resolution saves.
	options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	options.GeoM.Scale(float64(size.X)/float64(scaledSize.X), float64(size.Y)/float64(scaledSize.Y))
	screen.DrawImage(c.scaledTarget, &options)
}
