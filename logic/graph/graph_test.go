package graph_test

import (
	"reflect"
	"strings"
	"testing"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

// newSampleGraph returns a graph with every kind of lane and a join, in which everything is off.
func newSampleGraph(t *testing.T) *graph.Graph {
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 3})
	if err != nil {
		t.Fatal(err)
	}
	g := &graph.Graph{}
	gate := g.AddDriver(graph.Driver{Kind: world.And})
	clock := g.AddDriver(graph.Driver{Kind: world.Clock, Every: 3})
	number := g.AddNumberBit(false)
	g.AddChip(design)
	g.AddChip(design).Inputs[1] = gate
	g.GateInputs = [][2]graph.Source{{g.Or(clock, number, 0), graph.LaneSource(g.Chips[1].FirstLane)}}
	return g
}

func TestGraphOrExtendsOnlyOwnedJoins(t *testing.T) {
	g := &graph.Graph{}
	a := g.AddDriver(graph.Driver{Kind: world.Switch})
	b := g.AddDriver(graph.Driver{Kind: world.Switch})
	c := g.AddDriver(graph.Driver{Kind: world.Switch})
	if g.Or(a, 0, 0) != a || g.Or(a, a, 0) != a {
		t.Error("the OR of one source is not that source")
	}
	shared := g.Or(a, b, 0)
	g.Or(g.Or(shared, c, 1), a, 1)
	if expected := [][]graph.Source{{a, b}, {shared, c, a}}; !reflect.DeepEqual(g.Joins, expected) {
		t.Errorf("the joins are %v, expected %v", g.Joins, expected)
	}
}

func TestDecodeInvertsEncode(t *testing.T) {
	expected := newSampleGraph(t)
	data, designs := expected.Encode()
	actual, _, err := graph.Decode(data, designs, 1024)
	if err != nil || len(designs) != 1 || !reflect.DeepEqual(actual, expected) {
		t.Errorf("decoded %+v with %d designs and error %v, expected %+v", actual, len(designs), err, expected)
	}
}

func TestDecodeRejectsInvalidData(t *testing.T) {
	data, designs := newSampleGraph(t).Encode()
	for length := range data {
		if _, _, err := graph.Decode(data[:length], designs, 1024); err == nil {
			t.Errorf("%d of %d bytes were accepted", length, len(data))
		}
	}
	if _, _, err := graph.Decode(data, nil, 1024); err == nil || !strings.Contains(err.Error(), "unknown") {
		t.Errorf("a missing design gives the error %v", err)
	}
	if _, _, err := graph.Decode(data, designs, 100); err == nil || !strings.Contains(err.Error(), "maximum 100") {
		t.Errorf("too many signals give the error %v", err)
	}
}
