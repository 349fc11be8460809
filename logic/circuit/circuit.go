// Package circuit runs a blueprint, a netlist or Verilog on its own, outside any world.
//
// [Open] a circuit to check it against a table, or time one with [Bench].
package circuit

import (
	"context"
	"fmt"

	"gatecraft/logic/chip"
	"gatecraft/logic/table"
	"gatecraft/logic/yosys"
)

// Circuit is a running circuit. Only one goroutine may use it at a time.
type Circuit struct {
	table.Device
	pins  table.Pins
	gates int
	def   func() (*chip.Def, error)
	// module is the name of the module of a circuit that was read from Verilog or Yosys JSON.
	module string
}

// Open reads any circuit's file and starts it. top names the module to take from Verilog or Yosys JSON. If it is
// empty, that is the module that no other instantiates.
func Open(ctx context.Context, path, top string) (*Circuit, error) {
	if err := CheckTop(path, top); err != nil {
		return nil, err
	}
	if !IsChipFile(path) {
		b, err := LoadBlueprint(ctx, path)
		if err != nil {
			return nil, err
		}
		return New(b)
	}
	def, err := LoadDef(ctx, path, top)
	if err != nil {
		return nil, err
	}
	c, err := OfChip(def)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if yosys.IsSource(path) {
		c.module = def.Name
	}
	return c, nil
}

// OfChip returns a chip's circuit, settled with its inputs off.
func OfChip(def *chip.Def) (*Circuit, error) {
	program, err := chip.Compile(def, chip.Options{})
	if err != nil {
		return nil, err
	}
	return &Circuit{
		Device: program.New(),
		pins:   def.Pins(),
		gates:  def.Gates(),
		def:    func() (*chip.Def, error) { return def, nil },
	}, nil
}

// Pins returns the names of the circuit's pins, which the caller must not change.
func (c *Circuit) Pins() table.Pins { return c.pins }

// Gates counts the circuit's gates, flip-flops and chips, with those in its chips.
// For Verilog it counts the operations on words.
func (c *Circuit) Gates() int { return c.gates }

// Def returns the circuit as the definition of a chip, in the state that it started in.
func (c *Circuit) Def() (*chip.Def, error) { return c.def() }

// Module returns the name of the Verilog module that the circuit is, or "" for any other circuit.
func (c *Circuit) Module() string { return c.module }

// hasState reports whether the outputs can depend on anything but the present inputs.
func (c *Circuit) hasState() (bool, error) {
	definition, err := c.Def()
	return err == nil && definition.HasMemory(), err
}
