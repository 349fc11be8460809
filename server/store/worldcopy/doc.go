// Package worldcopy makes and manages whole copies of a world file: backups and their rotation, restores,
// the snapshots that a cluster's nodes exchange, and rewrites of copies that must lose deleted data.
//
// A copy is made in a temporary directory and checked there before it gets its final name.
// The world may be open in a server meanwhile.
package worldcopy
