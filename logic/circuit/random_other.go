//go:build !amd64 || purego

package circuit

const hasVectorDraw = false

func drawVectors(_, _ []uint64, _ uint64, _ checksum, _ []uint64) checksum {
	panic("drawVectors was called although hasVectorDraw is false")
}
