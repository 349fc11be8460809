// Package engine advances the world by one step at a time, as a schedule of systems over the entities of package ecs.
//
// [Engine.Step] takes [Inputs] and returns [Changes]. It uses no socket or file, no clock affects its result, and the
// same inputs give the same [Engine.Hash] with any number of workers. Slow work, such as generating terrain or
// preparing or compiling a large edit, is returned to the caller, and its result is a later input.
//
// # Systems
//
// Each system is a type in a file named *_system.go. They run in this order, and are timed by phase:
//
//	commands    rulesSystem           adopts new permissions
//	            sessionSystem         adds and removes players, and queues their controls and commands
//	movement    movementSystem        applies each MovementInput to its Body
//	            remotePlayerSystem    tracks the avatars of other nodes
//	terrain     columnEvictionSystem  unloads the columns whose EvictAt is due
//	            columnLoadingSystem   installs the columns that the layered generator or the store has produced
//	            remoteViewSystem      tracks the columns that other nodes show
//	            chunkEvictionSystem   clears Dirty once a checkpoint is durable, and evicts unused chunks
//	edits       replicaSystem         installs the chunks that the owner node has edited
//	            taskSystem            installs the large recompiles that jobs have finished
//	            commandSystem         authorizes and executes the queued commands
//	logic       logicSystem           compiles PendingEdits and runs the logic ticks that are due
//	            signalPublishSystem   reports the changes of each SignalWatch
//	checkpoint  checkpointSystem      collects the Dirty chunks and the logic state
//
// A step costs nothing for an idle chunk, column or player: a system queries only the component that marks its work,
// or takes entities from a queue.
//
// # Resources
//
// Systems never call each other. They share components and the resources that addResources registers.
//
// # The path of an edit
//
// sessionSystem queues the [Command]. commandSystem has the authorizer check it, and editHandler prepares it as a
// [Job]. batchApplier then replaces the BlockBuffers of each chunk, and adds Dirty and PendingEdits. logicSystem drains
// PendingEdits into the simulator, and signalPublishSystem reports the result. A large recompile becomes
// a second Job, and the commands that touch its constructs wait for it: see [logic.Recompiler].
//
// To add a command, define its action and its result in command.go, execute it in command_system.go, and state who
// may send it in authorizer.go.
package engine
