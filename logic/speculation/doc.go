// Package speculation precomputes the future ticks of heavy constructs, here or on another machine, and replays them.
// It changes the state of no construct at any of its ticks.
//
// Every event-driven construct runs through a [Runner]. When the cost model (costmodel.go) selects one, the
// [Speculator] gives it a [CanonicalCircuit] and looks its state up in a cache (cache.go). On a miss it may issue
// a [Request] (dispatcher.go). The host answers that with [SimulateLocal] or [SimulateRemote], off the goroutine
// that runs the constructs, and the [Trajectory] in the reply is replayed. A worker runs a [Simulator].
//
// Work is counted in gate evaluations, and delays in runs, of which a server does 20 a second.
package speculation
