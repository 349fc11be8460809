//go:build !linux

package transport

// isGSOFailure returns false, because quic-go uses GSO only on Linux.
func isGSOFailure(error, []byte) bool { return false }
