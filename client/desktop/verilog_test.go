package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// twoModules is Yosys JSON, so that the test needs no Yosys.
const twoModules = `{"modules": {
	"repeater": {"ports": {"a": {"direction": "input", "bits": [2]}, "y": {"direction": "output", "bits": [2]}}},
	"inverter": {"ports": {"a": {"direction": "input", "bits": [2]}, "y": {"direction": "output", "bits": [3]}},
		"cells": {"gate": {"type": "$_NOT_", "connections": {"A": [2], "Y": [3]}}}}}}`

func TestOpenPlacesChosenModule(t *testing.T) {
	s := newGameDriver(t)
	path := filepath.Join(t.TempDir(), "gates.json")
	if err := os.WriteFile(path, []byte(twoModules), 0o600); err != nil {
		t.Fatal(err)
	}
	s.pressActions(input.Load)
	s.typeText(path+" --top absent", ui.KeyEnter)
	s.updateUntilTrue("the error", func() bool { return s.showsText("Read it again") })
	if !s.showsText("repeater") {
		t.Error("the error does not list the modules")
	}
	s.typeText("", ui.KeySelectAll)
	s.typeText("repeater", ui.KeyEnter)
	s.updateUntilTrue("the notice", func() bool { return s.showsText("The chip is the module repeater") })
	position := s.getPos(2, 2)
	s.clickBlock(position)
	s.updateUntilTrue("the chip", func() bool { return s.client.Block(position).Kind == world.Chip })
	if name := s.client.Block(position).Design.Name; name != "repeater" {
		t.Errorf("the chip is called %s, expected repeater", name)
	}
}
