package main

import (
	"context"
	"fmt"
	"os"

	"gatecraft/logic/circuit"
	"gatecraft/logic/yosys"
	"gatecraft/world"
)

// circuitFlags name the circuit of a command.
type circuitFlags struct {
	Circuit string `arg:"" help:"A blueprint, a .bench or .blif netlist, Verilog (.v or .sv), or Yosys JSON."`
	Top     string `placeholder:"NAME" help:"The Verilog module to take. By default it is the one that no other instantiates."`
}

// openCircuit starts the circuit, and reports which module it is.
func (f circuitFlags) openCircuit(ctx context.Context) (*circuit.Circuit, error) {
	opened, err := circuit.Open(ctx, f.Circuit, f.Top)
	if err == nil {
		reportModule(opened.Module())
	}
	return opened, err
}

// loadPlan reads the circuit's blocks with their 0,0,0 at origin, and reports which module it is.
func (f circuitFlags) loadPlan(ctx context.Context, origin world.Pos) (circuit.Plan, error) {
	plan, err := circuit.LoadPlan(ctx, f.Circuit, f.Top, origin)
	if err == nil && yosys.IsSource(f.Circuit) {
		reportModule(plan.Name)
	}
	return plan, err
}

// loadChip reads the circuit as a chip, and reports which module it is.
func (f circuitFlags) loadChip(ctx context.Context) (*world.Design, error) {
	design, err := circuit.LoadChip(ctx, f.Circuit, f.Top)
	if err == nil && yosys.IsSource(f.Circuit) {
		reportModule(design.Name)
	}
	return design, err
}

// reportModule writes to standard error, which keeps tables and JSON on standard output clean. name may be empty.
func reportModule(name string) {
	if name != "" {
		fmt.Fprintf(os.Stderr, "The circuit is the module %s.\n", name)
	}
}
