package compile

import (
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// Runtime runs the constructs that a [Compiler] produces. The compiler reads from it the state of the devices
// that it recompiles, so that they continue where they were.
type Runtime interface {
	// Load starts construct and returns where its signals are. It must not keep construct.Graph.
	Load(construct Construct) kernel.Placement
	// Free stops the given constructs. The calls of Load that follow supply their replacements.
	Free(ids []kernel.ConstructID)

	// Settings returns the account and the speed of the construct id.
	Settings(id kernel.ConstructID) (world.PlayerID, world.Speed)
	// ReadDriverState fills driver, which is zero but for its Kind, with the running state of the device in slot.
	ReadDriverState(slot Slot, driver *graph.Driver)
	// ModuleState returns the running state of module, a number input or a chip block in the construct owner.
	ModuleState(owner kernel.ConstructID, module Module) world.State
	// On reports whether signal is on.
	On(signal kernel.Signal) bool
	// SampleClock makes the flip-flop in slot take the present level of its clock as that of its previous tick.
	SampleClock(slot Slot)
}

// Construct is a compiled set of connected devices.
type Construct struct {
	// Graph is linked.
	Graph   *graph.Graph
	Account world.PlayerID
	Speed   world.Speed
	// GateCount counts gates, flip-flops and chips. SourceCount counts switches, buttons, number inputs and clocks.
	GateCount, SourceCount int
	// HasModules is set if the construct has a tap, a display, a number input or a chip block.
	HasModules bool
	// ForceEventDriven is that of [Options].
	ForceEventDriven bool
}

// Options controls [Compiler.Recompile].
type Options struct {
	Speed world.Speed
	// ForceEventDriven asks the [Runtime] for the event-driven kernel even if the construct fits one word.
	ForceEventDriven bool
	// CanonicalOrder orders the devices by position, so that all copies of a construct get the same graph.
	CanonicalOrder bool
}
