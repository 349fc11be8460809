// Package login authenticates a new session, sends its welcome, and keeps it attached to the world until it ends.
//
// A [Service] decides who a client is. A [Runner] does the rest, and also serves a cluster's follower, whose clients
// the owner authenticates. [Placement] and [Hooks] are all that a cluster adds. Each session is handled on its own
// goroutine, and every type here is safe for concurrent use.
package login
