package desktop

import (
	"bufio"
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/server"
	"gatecraft/terrain"
	"gatecraft/world"
)

// BenchmarkFrame times the game's update and draw at radius 8 and 1280×720, joined to a real
// server. The player circles above the spawn point, turning once in 120 frames. The time ends
// where Ebitengine has queued the frame; the graphics driver's work is left out.
func BenchmarkFrame(b *testing.B) {
	for _, scenario := range []struct {
		name   string
		config server.Config
	}{
		{"hills", server.Config{Terrain: "hills"}},
		{"busy-circuits", server.Config{Terrain: "busy-circuits"}},
		{
			"filled-with-circuits",
			server.Config{Terrain: "busy-circuits", CircuitArea: terrain.Area{X: 16, Z: 16}, CircuitLayers: 4},
		},
	} {
		b.Run(scenario.name, func(b *testing.B) {
			g := startGame(b, desktoptest.JoinServer(b, desktoptest.StartServerWithConfig(b, scenario.config), "Ada", 8))
			g.pressAction(input.Fly)
			ground := g.view.Avatar.Eye().Y
			desktoptest.WaitUntil(b, "the climb", func() bool {
				g.pressAction(input.Jump)
				return g.view.Avatar.Eye().Y > ground+6
			})
			g.view.Avatar.Pitch = -0.2

			timeFrames(b, g, input.Forward.Set())
		})
	}
}

// timeFrame returns the time of one update and one draw.
func timeFrame(b *testing.B, g *game, screen *ebiten.Image, state input.State) (elapsed time.Duration) {
	displaytest.Frame(b, func() {
		start := time.Now()
		g.update(state, start)
		g.draw(screen)
		elapsed = time.Since(start)
		// Reading a pixel waits for the driver, which would otherwise compete with the next frame.
		screen.At(0, 0)
	})
	return elapsed
}

func timeFrames(b *testing.B, g *game, held input.Actions) {
	screen := ebiten.NewImage(1280, 720)
	defer screen.Deallocate()
	g.screenSize = screen.Bounds().Size()
	state := input.State{Focused: true, Held: held}
	frame := func() time.Duration {
		if held != 0 {
			state.X += 2 * math.Pi / 120 / view.RadiansPerPixel
		}
		return timeFrame(b, g, screen, state)
	}
	// The first frames also paint the text and grow the buffers.
	for range 3 {
		frame()
	}
	var times []time.Duration
	var total time.Duration
	for b.Loop() {
		elapsed := frame()
		times = append(times, elapsed)
		total += elapsed
	}
	slices.Sort(times)
	b.ReportMetric(float64(total)/float64(len(times)), "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

// buildOscillatorRows returns rows of parts that all switch on every tick: a clock, and then NOT gates with a wire
// between each two.
func buildOscillatorRows(corner world.Pos, rows, length int32) *world.Batch {
	var w world.BatchBuilder
	for row := range rows {
		for x := range length {
			block := world.Block{Kind: [2]world.Kind{world.Not, world.Wire}[x%2]}
			if x == 0 {
				block = world.Block{Kind: world.Clock, Every: 1}
			} else if block.Kind == world.Wire {
				block.Color = world.Red + world.Color(row%2)
			}
			w.Set(corner.Add(world.Pos{X: x, Z: row}), block)
		}
	}
	return w.Batch()
}

// BenchmarkClassroom is BenchmarkFrame with 4,096 switching parts and 50 other players in view.
func BenchmarkClassroom(b *testing.B) {
	s := desktoptest.StartServer(b, "flat")
	c := desktoptest.JoinServer(b, s, "Ada", 8)
	g := startGame(b, c)
	feet := c.Body().Feet.Block()
	c.Apply(buildOscillatorRows(feet.Add(world.Pos{X: -43, Z: -52}), 48, 86))
	for i := range int32(50) {
		other, err := client.Join(
			b.Context(),
			client.Options{Link: s.TeacherLink(), Name: fmt.Sprint("Student ", i), Radius: 1},
		)
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(other.Close)
		other.Teleport(feet.Add(world.Pos{X: i%10*4 - 18, Z: -8 - i/10*8}).BottomCenter())
	}
	g.pressAction(input.Fly)
	desktoptest.WaitUntil(b, "the climb", func() bool {
		g.pressAction(input.Jump)
		return g.view.Avatar.Eye().Y > float64(feet.Y)+22
	})
	// From here all of them are in the picture.
	desktoptest.WaitUntil(b, "the way back", func() bool {
		g.view.Avatar.Yaw = 0
		g.view.Avatar.Pitch = -0.55
		g.pressAction(input.Back)
		return g.view.Avatar.Eye().Z > float64(feet.Z)+22
	})
	g.updateUntil(b, "the class", func() bool { return len(c.Players()) == 50 && g.scene.PendingCount() == 0 })
	b.Run("first-person", func(b *testing.B) { timeFrames(b, g, 0) })
	g.view.ShowPosition(feet.Add(world.Pos{Z: -28}))
	g.view.TopDown.Zoom = view.MinZoom
	b.Run("from-above", func(b *testing.B) { timeFrames(b, g, 0) })
}

// BenchmarkPaste puts down 100,000 switching parts from the window, and reports the longest frame and server tick until
// all show.
func BenchmarkPaste(b *testing.B) {
	s := desktoptest.StartServerWithConfig(b, server.Config{Terrain: "flat", HTTP: "127.0.0.1:0"})
	c, err := client.Join(b.Context(), client.Options{Link: s.TeacherLink(), Name: "Ada"})
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()
	g := startGame(b, c)
	screen := ebiten.NewImage(1280, 720)
	g.screenSize = screen.Bounds().Size()
	g.view.ShowPosition(c.Body().Feet.Block())
	clip := editor.NewClip(buildOscillatorRows(world.Pos{}, 250, 400))
	state := input.State{Focused: true, Input: ui.Input{X: 640, Y: 360}}
	var longest time.Duration
	for b.Loop() {
		g.toolbox.StartPaste(clip)
		timeFrame(b, g, screen, state)
		click := state
		click.Input.Pressed = true
		longest = max(longest, timeFrame(b, g, screen, click))
		for g.editor.Poll() || g.scene.PendingCount() > 0 {
			longest = max(longest, timeFrame(b, g, screen, state))
		}
		g.view.ChangeLayer(2)
	}
	b.ReportMetric(longest.Seconds()*1000, "longest-frame-ms")
	b.ReportMetric(readLongestTick(b, s)*1000, "longest-tick-at-most-ms")
}

// readLongestTick returns the upper edge of the highest bucket of ticks that is not empty.
func readLongestTick(b *testing.B, s *server.Server) (edge float64) {
	response, err := http.Get(s.MetricsURL())
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	var most int
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		var le float64
		var count int
		n, _ := fmt.Sscanf(lines.Text(), `gatecraft_tick_seconds_bucket{le="%g"} %d`, &le, &count)
		if n == 2 && count > most {
			edge, most = le, count
		}
	}
	return edge
}
