package terrain_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/terrain"
)

func TestClockedExamplesRun(t *testing.T) {
	sim, circuits := startSimulation(loadShippedPreset(t, "hills", terrain.Settings{}))
	lamps := map[string][]logic.Signal{}
	for _, c := range circuits {
		for p, b := range c {
			if b.Kind.Role().IsOutput() {
				lamps[b.Label] = sim.Signals(p)
			}
		}
	}
	// read returns lamps or a display as a number, lowest bit first.
	read := func(labels ...string) (n int) {
		var signals []logic.Signal
		for _, label := range labels {
			signals = append(signals, lamps[label]...)
		}
		for i, signal := range signals {
			if sim.On(signal) {
				n |= 1 << i
			}
		}
		return n
	}
	var lights []string
	for i := range 8 {
		lights = append(lights, fmt.Sprint("Light ", i+1))
	}
	var shown []int
	for tick := range 700 {
		shown = append(shown, read("Out"))
		if actual := read("Blinker"); actual != tick/10%2 {
			t.Fatalf("tick %d: the blinker shows %d", tick, actual)
		}
		if actual := read("Count"); tick%20 == 9 && actual != tick/20%16 {
			t.Fatalf("tick %d: the counter shows %d", tick, actual)
		}
		if actual := read(lights...); actual != 1<<((tick+2)/6%8) {
			t.Fatalf("tick %d: the running light shows %08b", tick, actual)
		}
		if actual := read("Q", "Not Q"); actual != 0b10 {
			t.Fatalf("tick %d: the latch shows %02b untouched", tick, actual)
		}
		sim.Run(1, logic.Unlimited)
	}
	expected := []int{0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 0, 1, 2, 3, 5}
	shown = slices.Compact(shown)
	if !slices.Equal(shown, expected) {
		t.Errorf("the computer showed %v, expected %v", shown, expected)
	}
	// Four clocked examples, the half adder, the latch, six gates and five signs.
	if actual := sim.Counts().Constructs; actual != 17 {
		t.Errorf("the examples are %d constructs, expected 17", actual)
	}
}

func TestExampleOutputsAreVisibleFromSpawn(t *testing.T) {
	g := loadShippedPreset(t, "hills", terrain.Settings{})
	feet, look := g.Spawn()
	_, circuits := startSimulation(g)
	var inView []string
	for _, c := range circuits {
		for p, b := range c {
			if to := p.Center().Sub(feet.Center()); to.Length() < 16 && math.Acos(to.Dot(look.Vec())/to.Length()) < math.Pi/4 {
				inView = append(inView, b.Label)
			}
		}
	}
	for _, label := range []string{"Out", "Blinker", "Sum", "Carry", "Q", "Not Q"} {
		if !slices.Contains(inView, label) {
			t.Errorf("%s is not near the middle of the first view", label)
		}
	}
}
