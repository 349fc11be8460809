// Package ecs is the entity-component-system that holds the world's state, built on Arche.
//
// There are three kinds of entity, each with a store that finds it by key:
//
//	Chunk   ChunkPosition, BlockBuffers, HasCircuits, PendingEdits, Dirty, SignalWatch
//	Column  ColumnPosition, ViewerCount, RemoteViewerCount, Loaded, LoadFailed, EvictAt
//	Player  Player, Body, View, MovementInput; or, on another node, RemotePlayer and LinearMotion
//
// [BlockBuffers] leads to a chunk's block-type, logic-state and direction buffers. State that belongs to no entity is
// a resource: see [AddResource]. A [Schedule] runs the systems, which package engine defines.
//
// Arche imposes three rules:
//   - A component contains no pointer, slice, string or map, because Arche moves components as raw bytes that the
//     garbage collector cannot see. Such data is stored in a [Pool], and the component contains its [Handle].
//   - A pointer to a component is valid only until the next structural change, which is the addition or removal of
//     any entity or component.
//   - A structural change during a query panics. Collect the entities first, and change them afterwards.
package ecs
