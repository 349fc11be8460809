//go:build !purego

package circuit

import "golang.org/x/sys/cpu"

var hasVectorDraw = cpu.X86.HasAVX2

// drawVectors is [randomSource.drawWords] for whole vectors. outputs is no longer than words.
//
//go:noescape
func drawVectors(words, masks []uint64, state uint64, sum checksum, outputs []uint64) checksum
