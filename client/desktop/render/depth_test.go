package render

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/terrain"
	"gatecraft/world"
)

func TestMain(m *testing.M) { displaytest.Main(m) }

// The shaders write depth as colour, in 1024ths of a block. The sky is 0.
const (
	depthSky   = "func Fragment() vec4 { return vec4(0, 0, 0, 1) }"
	depthWorld = `func Fragment(dstPos vec4, srcPos vec2, paint vec4, over vec4) vec4 {
		d := floor(1024/over.z + 0.5)
		return vec4(floor(d/65536), mod(floor(d/256), 256), mod(d, 256), 255) / 255
	}`
)

const pictureWidth, pictureHeight = 160, 90

// renderPixels draws a frame on the graphics driver and returns its pixels.
func renderPixels(t *testing.T, r *Renderer, f Frame) []byte {
	t.Helper()
	pixels := make([]byte, 4*pictureWidth*pictureHeight)
	displaytest.Frame(t, func() {
		dst := ebiten.NewImage(pictureWidth, pictureHeight)
		defer dst.Deallocate()
		r.Draw(dst, f)
		dst.ReadPixels(pixels)
	})
	return pixels
}

// buildClutteredHills loads hills round a chunk corner, and scatters blocks of every kind above the
// ground there, some of them on. It returns the middle of the clutter.
func buildClutteredHills(t *testing.T, w *scenetest.World, corner world.ColumnPos, random *rand.Rand) world.Pos {
	t.Helper()
	preset, err := terrain.LoadPreset("hills")
	if err != nil {
		t.Fatal(err)
	}
	hills, err := terrain.New(terrain.Settings{Preset: preset, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	// The area is square, so a ray that leaves it never comes back.
	for i := range int32(6 * 6) {
		column := corner.Add(world.ColumnPos{X: i%6 - 3, Z: i/6 - 3})
		for y, c := range hills.Column(column) {
			w.Load(column.Chunk(y), c)
		}
	}
	middle := corner.Chunk(world.ColumnChunks - 1).Origin()
	for w.Block(middle).Kind == world.Air {
		middle.Y--
	}
	var parts []world.Pos
	for range 1500 {
		p := middle.Add(world.Pos{X: random.Int32N(16) - 8, Y: random.Int32N(18) - 2, Z: random.Int32N(16) - 8})
		b := scenetest.NewSampleBlock(world.Kind(random.IntN(int(world.KindCount))))
		switch role := b.Kind.Role(); {
		case random.IntN(2) == 0:
			b = world.Block{Kind: [...]world.Kind{world.Wire, world.Wire, world.Bus, world.Bus, world.Bridge}[random.IntN(5)]}
			if b.Kind != world.Bridge {
				b.Color = world.Color(random.IntN(3))
			}
		case role.Upright():
			b.Facing = [...]world.Dir{world.East, world.West, world.South, world.North}[random.IntN(4)]
			b.Mirrored = b.Design != nil && random.IntN(2) == 0
		case role.HasFront():
			b.Facing = world.Dirs[random.IntN(6)]
			if b.Kind == world.Tap {
				b.Width += uint8(random.IntN(2))
			}
		}
		w.SetRow(p, b)
		parts = append(parts, p)
	}
	for _, p := range parts {
		// A lit lamp's halo lies over the picture and has no depth.
		if w.Block(p).Kind != world.Lamp {
			w.SetLevel(p, world.East, scene.Level(random.IntN(3)))
		}
	}
	return middle
}

func TestDepthAgreesWithRayCaster(t *testing.T) {
	for seed, corner := range []world.ColumnPos{{X: -3, Z: 4}, {X: -62_495, Z: 62_495}} {
		t.Run(fmt.Sprint(corner.Chunk(0).Origin()), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			w := new(scenetest.World)
			middle := buildClutteredHills(t, w, corner, random)
			s := scene.New(w)
			defer s.Close()
			scenetest.WaitForMeshes(s)
			r, err := newRenderer(depthSky, depthWorld)
			if err != nil {
				t.Fatal(err)
			}
			r.ranges = fullDetailRanges
			const poses = 24
			total := 0
			for pose := range poses {
				f := newRandomFrame(w, middle, random)
				f.Scene = s
				if wrong, first := countDepthErrors(renderPixels(t, r, f), rayCaster{w, f}); wrong > 0 {
					t.Logf("pose %d, %+v: %d pixels are wrong; %s", pose, f.Camera, wrong, first)
					total += wrong
				}
			}
			// The driver's rounding spoils about one pixel in a million, on faces that are seen edge on.
			if allowed := poses * pictureWidth * pictureHeight / 100_000; total > allowed {
				t.Errorf("%d pixels are wrong, and at most %d may be", total, allowed)
			}
		})
	}
}

// newRandomFrame looks from within the clutter or from outside it, at two avatars that stand among the blocks.
func newRandomFrame(w *scenetest.World, middle world.Pos, random *rand.Rand) (f Frame) {
	near := func(reach float64) world.Vec {
		return middle.Center().
			Add(world.Vec{X: (2*random.Float64() - 1) * reach, Y: random.Float64() * 20, Z: (2*random.Float64() - 1) * reach})
	}
	anyLook := func() world.Look { return world.LookAt(random.Float64()*2*math.Pi, (random.Float64()-0.5)*math.Pi) }
	f.Camera = Camera{FieldOfView: 1.2, Range: 200}
	for free := false; !free; {
		f.Camera.Eye = near(4 + 20*random.Float64())
		free = true
		for corner := range 8 {
			// The near plane would cut whatever is closer than this.
			const clearance = 0.1
			side := func(bit int) float64 { return float64(corner>>bit&1)*2*clearance - clearance }
			free = free && w.Block(f.Camera.Eye.Add(world.Vec{X: side(0), Y: side(1), Z: side(2)}).Block()).Kind == world.Air
		}
	}
	f.Camera.Look = world.LookAlong(near(6).Sub(f.Camera.Eye))
	if random.IntN(4) == 0 {
		f.Camera.Look = anyLook()
	}
	for i := range 2 {
		feet := f.Camera.Eye.Add(f.Camera.Look.Vec().Scale(3 + 4*float64(i))).Add(world.Vec{X: random.Float64(), Y: -1})
		f.Props = AppendAvatar(f.Props, world.PlayerID(i+1), feet, anyLook())
	}
	return f
}

// countDepthErrors counts the pixels whose depth is outside those of the rays within 0.06 of a pixel of their middles.
func countDepthErrors(pixels []byte, c rayCaster) (wrong int, first string) {
	for i := range pictureWidth * pictureHeight {
		x := float64(i%pictureWidth) + 0.5
		y := float64(i/pictureWidth) + 0.5
		actual := float64(int(pixels[4*i])<<16|int(pixels[4*i+1])<<8|int(pixels[4*i+2])) / 1024
		if actual == 0 {
			actual = math.Inf(1)
		}
		const step, side = 0.015, 9
		lo := math.Inf(1)
		hi := 0.0
		agrees := false
		for ray := side * side / 2; !agrees && ray < 3*side*side/2; ray++ {
			expected := c.depth(x+step*float64(ray%side-side/2), y+step*float64(ray/side%side-side/2))
			lo = min(lo, expected)
			hi = max(hi, expected)
			agrees = actual >= lo*0.998-0.002 && actual <= hi*1.002+0.002
		}
		if !agrees {
			wrong++
			if wrong == 1 {
				first = fmt.Sprintf("at %v,%v the depth is %.3f, not %.3f", x, y, actual, c.depth(x, y))
			}
		}
	}
	return wrong, first
}
