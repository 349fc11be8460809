//go:build !amd64 || purego

package bitparallel

var fastestKernels = portableKernels
