package desktop

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/displaytest"
	"gatecraft/client/desktop/overlay"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wiring"
	"gatecraft/world"
)

// drawTargetCard draws a frame in the smallest window, and returns the target card and its area.
func (g *game) drawTargetCard(t *testing.T) (card ui.Card, area ui.Rect) {
	displaytest.Frame(t, func() {
		screen := ebiten.NewImage(ui.MinWidth, ui.MinHeight)
		defer screen.Deallocate()
		g.draw(screen)
		card = g.hud.BuildTargetCard()
		area = g.ui.MeasureCard(card)
	})
	return card, area
}

func (g *game) targetCardContains(t *testing.T, text string) bool {
	card, _ := g.drawTargetCard(t)
	return slices.ContainsFunc(
		card.Lines,
		func(l ui.Line) bool { return slices.Contains(l, ui.TextSpan(ui.Small, ui.AccentColor, text)) },
	)
}

func TestMarksFollowEdits(t *testing.T) {
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 2)
	g := startGame(t, c)
	body := c.Body()
	gate := getPosAhead(body, 3)
	g.pointAtFloor(gate)
	expect := func(signs int, open, joined bool) {
		t.Helper()
		g.updateUntil(
			t,
			"the signs",
			func() bool { return len(overlay.AppendMarkProps(nil, g.wiring.Marks(), c.Block)) == signs },
		)
		for flaw, expected := range [...]bool{wiring.OpenInput: open, wiring.JoinedOutput: joined} {
			_, explanation := overlay.DescribeFlaw(wiring.Flaw(flaw))
			if g.targetCardContains(t, explanation) != expected {
				t.Errorf("with %d signs, %q on the card should be %v", signs, explanation, expected)
			}
		}
	}
	c.Place(gate, world.Block{Kind: world.Not, Facing: body.Look.Heading()})
	expect(1, true, false)
	c.Place(getPosAhead(body, 4), world.Block{Kind: world.Wire})
	c.Place(getPosAhead(body, 5), world.Block{Kind: world.Switch})
	expect(3, true, true)
	c.Break(getPosAhead(body, 4))
	c.Place(getPosAhead(body, 2), world.Block{Kind: world.Switch})
	expect(0, false, false)
}

func TestTargetCardSlowdownAndPosition(t *testing.T) {
	c := desktoptest.JoinServer(t, desktoptest.StartServer(t, "flat"), "Ada", 2)
	g := startGame(t, c)
	switchPos := getPosAhead(c.Body(), 2)
	c.Place(switchPos, world.Block{Kind: world.Switch})
	g.pointAtFloor(switchPos)
	g.updateUntil(t, "the switch", func() bool { return g.workspace.ClickOperatesInput() })
	for _, slowed := range []bool{false, true} {
		g.scene.Chunk(switchPos.Chunk()).Slowed = slowed
		if g.targetCardContains(t, "Circuits here are slowed, because the server is busy.") != slowed {
			t.Errorf("the card is wrong while slowed is %v", slowed)
		}
	}
	card, area := g.drawTargetCard(t)
	if !slices.Contains(slices.Concat(card.Lines...), ui.TextSpan(ui.Strong, ui.AccentColor, "flip")) ||
		area.Y+area.H > ui.MinHeight/4 {
		t.Errorf("the card should say how to flip, in the top quarter of the window; it takes %+v", area)
	}
}
