// Package worlddir opens a world directory, for a server or for a command that runs without one.
//
// [Open] returns a [World]: the world's file, its terrain generator and its engine. A [Loader] reads the columns
// that the engine requests on background goroutines.
//
// [EnrollOffline], [ExportOffline], [FindOutcomeOffline], [Verify] and [Restore] work on a directory that no server
// has open. [ApplyRevocations] keeps a restored file from undoing a deletion or the replacement of a code.
package worlddir
