// Package logic runs the circuits in the chunks of a world, by the rules in docs/logic.md.
//
// Give a [Sim] each edited chunk with [Sim.Rewire], then call [Sim.Run]. The stages are packages of their own:
//
//   - layout numbers the devices and wire segments of one chunk;
//   - compile joins those into nets and constructs, and turns each construct that an edit touches into a graph;
//   - kernel loads a graph and evaluates its ticks, with package chip for the inside of chips;
//   - speculation precomputes and replays the ticks of heavy constructs.
//
// This package holds the running constructs (constructs.go), shares the work budget among players (scheduler.go and
// budget.go), and lets others observe the state (watch.go, probes.go and snapshot.go). A [Recompiler] moves
// the recompiling of very large constructs to another goroutine (recompiler.go, task.go and compilation.go).
package logic
