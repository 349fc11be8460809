package desktop

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/mesh"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// startGame returns a game that has captured the mouse and meshed all its terrain.
func startGame(t testing.TB, c *client.Client) *game { return startGameInDirectory(t, c, t.TempDir()) }

// startGameInDirectory is startGame with the user directory home.
func startGameInDirectory(t testing.TB, c *client.Client, home string) *game {
	t.Helper()
	g, err := newGame(c, settings.Open(home, settings.Flags{}), home, c.Radius())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.close)
	g.pressAction(input.Break)
	g.updateUntil(t, "the meshes", func() bool { return g.view.Capture.IsSteering() && g.scene.PendingCount() == 0 })
	return g
}

func (g *game) pressAction(a input.Action) {
	g.update(input.State{Focused: true, Held: a.Set(), Pressed: a.Set()}, time.Now())
}

func (g *game) pressKey(k ui.Keys) {
	g.update(input.State{Focused: true, Input: ui.Input{Keys: k}}, time.Now())
}

// updateUntil runs frames without input until condition is true.
func (g *game) updateUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	desktoptest.WaitUntil(t, description, func() bool {
		g.update(input.State{Focused: true}, time.Now())
		return condition()
	})
}

func (g *game) pointAtFloor(p world.Pos) {
	g.view.Avatar.LookAt(p.BottomCenter().Vec())
}

func TestEditRemeshesAndFlipDoesNot(t *testing.T) {
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 2)
	g := startGame(t, c)
	switchPos := getPosAhead(c.Body(), 2)
	lamp := switchPos.Step(world.Up)
	g.pointAtFloor(switchPos)
	g.pressAction(input.FirstSlot + 1)
	g.pressAction(input.Place)
	chunk := g.scene.Chunk(switchPos.Chunk())
	if chunk.Mesh == nil || !slices.Contains(chunk.Mesh.Probes, mesh.Probe{Cell: switchPos.Cell()}) {
		t.Fatal("the switch is not in the mesh of the frame that placed it")
	}

	c.Place(lamp, world.Block{Kind: world.Lamp})
	g.updateUntil(t, "the server's answers", func() bool { return c.Unanswered() == 0 })
	g.updateUntil(t, "the lamp's mesh", func() bool { return g.scene.PendingCount() == 0 })
	built := g.scene.BuiltMeshCount()
	for _, expected := range []scene.Level{scene.On, scene.Off} {
		g.pressAction(input.Place)
		g.updateUntil(t, "the lamp", func() bool {
			return g.scene.Chunk(lamp.Chunk()).Level(lamp.Cell(), world.East) == expected && g.scene.PendingCount() == 0
		})
	}
	if more := g.scene.BuiltMeshCount() - built; more != 0 {
		t.Errorf("two flips built %d meshes", more)
	}
}

func TestFirstPersonDragRoutesWire(t *testing.T) {
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 2)
	g := startGame(t, c)
	body := c.Body()
	c.Place(getPosAhead(body, 4), world.Block{Kind: world.Not, Facing: body.Look.Heading()})
	g.pointAtFloor(getPosAhead(body, 2))
	g.pressAction(input.Place)
	g.pointAtFloor(getPosAhead(body, 7))
	g.update(input.State{Focused: true, Held: input.Place.Set()}, time.Now())
	g.update(input.State{Focused: true}, time.Now())
	for steps, expected := range map[int]world.Kind{
		1: world.Air, 2: world.Wire, 3: world.Air, 4: world.Not, 5: world.Air, 7: world.Wire,
	} {
		if actual := c.Block(getPosAhead(body, steps)).Kind; actual != expected {
			t.Errorf("%d blocks ahead is %v, expected %v", steps, actual, expected)
		}
	}
}

func TestChatConsumesKeyboard(t *testing.T) {
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 2)
	g := startGame(t, c)
	g.pressAction(input.Chat)
	keys := input.Fly.Set() | input.Help.Set()
	g.update(input.State{Focused: true, Held: keys, Pressed: keys, Input: ui.Input{Text: []rune("fhéé")}}, time.Now())
	g.pressKey(ui.KeyBackspace)
	g.pressKey(ui.KeyEnter)
	g.updateUntil(t, "the message", func() bool {
		return slices.ContainsFunc(
			g.notices.Entries(),
			func(m notice.Entry) bool { return m.From == "Ada" && m.Text == "fhé" },
		)
	})
	_, _, controlsShown := g.ui.FindText("hide this")
	if g.view.Avatar.IsFlying() || !controlsShown || g.chat.IsTyping() {
		t.Errorf(
			"flying %v, controls hidden %v, still typing %v",
			g.view.Avatar.IsFlying(),
			!controlsShown,
			g.chat.IsTyping(),
		)
	}
}

// showsErrorText reports whether a frame has any text in ui.ErrorColor.
func (g *game) showsErrorText(t *testing.T) bool {
	pixels := make([]byte, 4*ui.MinWidth*ui.MinHeight)
	displaytest.Frame(t, func() {
		screen := ebiten.NewImage(ui.MinWidth, ui.MinHeight)
		defer screen.Deallocate()
		g.draw(screen)
		screen.ReadPixels(pixels)
	})
	return bytes.Contains(
		pixels,
		bytes.Repeat([]byte{ui.ErrorColor.R, ui.ErrorColor.G, ui.ErrorColor.B, ui.ErrorColor.A}, 3),
	)
}

func TestDisconnectShowsErrorAndReleasesMouse(t *testing.T) {
	s := desktoptest.StartServer(t, "flat")
	g := startGame(t, desktoptest.JoinServer(t, s, "Ada", 2))
	if g.showsErrorText(t) {
		t.Error("the alarm shows while all is well")
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	g.updateUntil(t, "the end of the connection", g.isDisconnected)
	g.pressAction(input.Place)
	if g.view.Capture.IsCaptured() {
		t.Error("the mouse is still held")
	}
	if !g.showsErrorText(t) {
		t.Error("nothing on screen says so")
	}
}
