// Package tick runs the loop that steps the world. Its goroutine owns the engine and the replicator.
//
// Each tick has four phases, and data moves only forward through them:
//
//  1. Collect [engine.Inputs] from the inbox, the [Role] and the attached sessions.
//  2. Step the engine.
//  3. Replicate the [engine.Changes] to the clients.
//  4. Queue them for the disk, complete the commands, and start the background work that they request.
//
// A tick never waits for a client, the disk or terrain. Background work returns its results through the inbox, as
// inputs of a later tick. Other goroutines use [Loop.Attach], [Loop.Submit] and [Loop.RunOnTick].
package tick
