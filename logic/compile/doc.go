// Package compile turns blocks into graphs, one for each construct, and caches what is derived from each chip design.
//
// A [Compiler] applies edits to the [Wiring] of a world in five stages:
//
//   - invalidate.go erases the nets and marks the constructs that the edited cells touch;
//   - pending.go collects the new devices and those of the marked constructs, with their running state;
//   - connect.go finds the contacts of those devices, and so which of them form a construct;
//   - resolver.go builds the graph of each construct, with modules.go and buses.go for parts of more than one bit;
//   - publish.go records the signal of each device and net, once the [Runtime] has loaded the graph.
//
// A [Survey] finds beforehand what edits touch and what they cost. A [Job] runs the five stages for costly edits on a
// copy of the Wiring, on any goroutine, and an [Installer] then moves the result into the original.
//
// The blocks inside a chip pass through the same stages once for each design (design_cache.go), and
// netlist_builder.go collects their graphs into one definition for package chip.
package compile
