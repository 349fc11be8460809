// Package rtl is the word-level intermediate form of a design.
//
// A front end describes a [Design] with a [Builder], in [Word] values of any width. The builder splits each word into
// nodes of at most 64 bits, so passes and back ends handle machine words only. Package passes simplifies it, package
// schedule orders the result, and package machine runs it.
//
// Nodes take no time. After the inputs of a design change, it settles by repeating the first of these steps
// that changes anything:
//
//  1. Every [Feedback] register takes its next value.
//  2. Every enabled [Latch] takes its next value.
//  3. Every enabled [FlipFlop] and [MemoryWrite] with a [Trigger] that has risen, and every [Delay] register,
//     takes its value, all at once.
//
// That is the order of Verilog's active and nonblocking regions, so a gated clock never lets data skip a register.
package rtl
