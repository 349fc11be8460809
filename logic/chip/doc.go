// Package chip runs circuits that settle within one tick, by the rules for chips in docs/logic.md.
//
// A [Def] describes a chip as gates, flip-flops and instances of a [Macro], which is a word-level design such as a
// RAM, a netlist or a Verilog module. [Compile] a definition once, then make a device of it with [Program.New] to run a
// table on, or [Copies] with [Program.Place] for a world.
//
// The gates of a netlist take no time, so a netlist is lowered to one [gatecraft/logic/rtl.Design]. A gate that was
// built of blocks takes one inner tick, so such a chip is split in two. The timed region is where those delays can
// change the result: loops of gates, clocks that do not come straight from a pin, and all that those read. It runs on
// an event-driven evaluator. The untimed region is the rest, and is lowered to one word-level design that reads the
// timed region's settled levels as further inputs.
package chip
