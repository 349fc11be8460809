package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"gatecraft/net/protocol"
	"gatecraft/server/store"
)

// release is set by cmd/release. Any other build has the version that Go works out from the repository.
var release string

func formatVersion() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return fmt.Sprintf("gatecraft %s, protocol %d, world format %d",
		cmp.Or(release, built, "(devel)"), protocol.Version, store.FormatVersion)
}
