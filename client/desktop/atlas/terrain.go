package atlas

import (
	"fmt"
	"image"

	"golang.org/x/image/draw"

	"gatecraft/assets"
	"gatecraft/world"
)

func (a *Atlas) paintTerrain() {
	for kind := world.Air + 1; kind < world.KindCount; kind++ {
		if kind.Role() != world.RoleNone {
			continue
		}
		texture, ok := assets.PaintTexture(kind.Spec().Texture)
		if !ok {
			panic(fmt.Sprintf("atlas: the catalogue gives %v the unknown texture %q", kind, kind.Spec().Texture))
		}
		a.setCube(kind, a.addStaticSkin(scaleToTile(texture.Side)))
		a.Cubes[kind][world.Up] = a.addStaticSkin(scaleToTile(texture.Top))
		a.Cubes[kind][world.Down] = a.addStaticSkin(scaleToTile(texture.Bottom))
	}
}

func (a *Atlas) setCube(kind world.Kind, skin Skin) {
	for _, d := range world.Dirs {
		a.Cubes[kind][d] = skin
	}
}

func scaleToTile(src *image.RGBA) tileImage {
	p := newTileImage()
	draw.NearestNeighbor.Scale(p.RGBA, p.Rect, src, src.Rect, draw.Src, nil)
	return p
}
