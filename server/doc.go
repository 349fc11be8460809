// Package server assembles a running world from the packages below it. It holds the configuration, the wiring and the
// order of the shutdown. [Start] runs a single server, and package node runs one node of a cluster.
//
// An edit passes through the packages in one direction:
//
//	client → session → tick → engine → replication → session → client
//	                             └───→ store → acknowledgement
//
// Every server has [Components]:
//
//   - session: the I/O and the rate limits of each connection, and the registry of sessions.
//   - tick: the loop whose goroutine owns the engine and the replicator. Start reading there.
//   - worlddir and store: the world's directory and its file.
//   - replication, avatarsync and presence: what clients, other nodes and programs are sent.
//   - metrics, backup and httpserver.
//
// A server that decides for its world also has an [Authority]:
//
//   - login: authentication and the welcome.
//   - classroom, admin and grading: the class, its commands and its labs.
//   - history and console.
//
// A [Role] supplies all that differs between a single server, a cluster's owner and a follower.
package server
