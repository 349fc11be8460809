package desktop

import (
	"testing"

	"gatecraft/client/desktop/displaytest"
	"gatecraft/world"
)

func TestMain(m *testing.M) { displaytest.Main(m) }

// getPosAhead returns the block some steps in front of a body, on the level of its feet.
func getPosAhead(b world.Body, steps int) world.Pos {
	p := b.Feet.Block()
	for range steps {
		p = p.Step(b.Look.Heading())
	}
	return p
}
