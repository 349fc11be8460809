package circuit_test

import (
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

func TestBlueprintEmbedsNetlist(t *testing.T) {
	const blif = "# Mine.\n.model m\n.inputs a \\\n end\n.outputs y\n.names a end y\n11 1\n.end"
	design := must(netlist.Chip("my and", "m.BLIF", []byte(blif)))(t)
	var text strings.Builder
	blocks := world.Place(world.Pos{}, design.Block(world.North))
	if err := blueprint.Write(&text, blocks, blocks.Bounds()); err != nil {
		t.Fatal(err)
	}
	read := must(circuit.ParseBlueprint("f", []byte(text.String())))(t)
	if must(read.Batch(world.Pos{}))(t).At(world.Pos{}).
		Design != design {
		t.Errorf("another design came back from:\n%s", &text)
	}
}
