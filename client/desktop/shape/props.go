package shape

import (
	"sync"

	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// An avatar is two shapes that face north, with their middle at half a block along x and z.
const (
	// NeckHeight is the height above the feet at which an avatar's body ends, on the grid.
	NeckHeight = 41
	// HeadCenter is the middle of the head along every axis, on the grid.
	HeadCenter = Grid / 2
)

// Head returns the head of every avatar.
var Head = sync.OnceValue(func() *Shape {
	a := atlas.Get()
	head := newBox(8, 9, 9, 24, 23, 23, newStaticSkin(a.Head))
	for _, d := range world.Dirs {
		head.decals[d] = decal{newStaticSkin(a.Head), Upright(d)}
	}
	head.decals[world.North].skin = newStaticSkin(a.Visor)
	return New([]Box{head, newBox(15, 23, 15, 17, 27, 17, a.Base), newBox(14, 27, 14, 18, 30, 18, a.PinA)})
})

// Body returns an avatar's body, in a shirt that follows from the player.
func Body(player world.PlayerID) *Shape {
	all := bodies()
	return all[int(player%world.PlayerID(len(all)))]
}

var bodies = sync.OnceValue(func() (all []*Shape) {
	a := atlas.Get()
	for _, tile := range a.Shirts {
		shirt := newStaticSkin(tile)
		shell := newStaticSkin(a.Head)
		trunk := newBox(8, 19, 11, 24, NeckHeight, 21, shirt)
		trunk.decals[world.North] = decal{shirt, world.Up}
		trunk.decals[world.South] = decal{shirt, world.Up}
		all = append(all, New([]Box{
			trunk,
			newBox(2, 33, 13, 8, 40, 19, shirt), newBox(24, 33, 13, 30, 40, 19, shirt),
			newBox(3, 19, 14, 7, 33, 18, shell), newBox(25, 19, 14, 29, 33, 18, shell),
			newBox(9, 4, 13, 15, 19, 19, a.Base), newBox(17, 4, 13, 23, 19, 19, a.Base),
			newBox(9, 0, 10, 15, 4, 19, shell), newBox(17, 0, 10, 23, 4, 19, shell),
		}))
	}
	return all
})

// SignSize is the length of a sign's edge, on the grid.
const SignSize = 6

// Sign returns a small cube at the origin that shows a sign on every face.
func Sign(s atlas.Sign) *Shape { return signs()[s] }

var signs = sync.OnceValue(func() (all [atlas.SignCount]*Shape) {
	for s, tile := range atlas.Get().Signs {
		cube := newBox(0, 0, 0, SignSize, SignSize, SignSize, newStaticSkin(tile))
		for _, d := range world.Dirs {
			cube.decals[d] = decal{cube.Skin, Upright(d)}
		}
		all[s] = New([]Box{cube})
	}
	return all
})

// NewWireframe returns the twelve edges of the box from the origin to size, as bars that lie inside it.
func NewWireframe(size Point, thickness int16) *Shape {
	var bars []Box
	for axis := range 3 {
		for corner := range 4 {
			bar := Box{Max: size, Skin: newStaticSkin(atlas.Get().Outline)}
			for i, across := range [2]int{(axis + 1) % 3, (axis + 2) % 3} {
				if corner>>i&1 == 0 {
					bar.Max[across] = thickness
				} else {
					bar.Min[across] = size[across] - thickness
				}
			}
			if axis != 0 {
				bar.Min[axis] = thickness
				bar.Max[axis] = size[axis] - thickness
			}
			bars = append(bars, bar)
		}
	}
	return New(bars)
}

func newStaticSkin(t atlas.Tile) atlas.Skin { return atlas.Skin{Off: t, On: t} }
