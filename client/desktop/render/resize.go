package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// ResizeImage returns old if it has the given size. Otherwise it deallocates old, which may be nil, and returns a new
// render target.
func ResizeImage(old *ebiten.Image, size image.Point) *ebiten.Image {
	if old != nil && old.Bounds().Size() == size {
		return old
	} else if old != nil {
		old.Deallocate()
	}
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}
