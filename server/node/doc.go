// Package node runs a server as one node of a cluster. docs/cluster.md describes the design.
//
// A [Node] runs one [server.Server] after another, each for one term in one [server.Role]:
//
//   - The owner holds the lease. It runs the logic, writes the journal, and authenticates and places every player.
//   - A follower applies the journal to a mirror of the world. It moves its own players' avatars and replicates the
//     world to them, and relays their requests to the owner.
//
// Start reading at term.go for the changes of role, and at owner.go and follower.go for the roles.
package node
