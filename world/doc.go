// Package world is the vocabulary that every other package shares: positions, directions, the block catalog, chunks,
// batches of edits and ray casts.
//
// To add a kind of block, add a row to the table in catalog.go.
package world
