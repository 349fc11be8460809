package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gatecraft/client"
	"gatecraft/world"
)

func waitForNotice(t *testing.T, gameClient *client.Client, text string) {
	t.Helper()
	must(t, gameClient.Await(newTestContext(t), func() bool {
		return slices.ContainsFunc(
			gameClient.TakeMessages(),
			func(message client.Message) bool { return strings.Contains(message.Text, text) },
		)
	}))
}

// A limit on the size of the server's files stands in for a full disk, and takes no special rights.
func TestFullDiskRejectsEditsWithoutLoss(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	ctx := newTestContext(t)
	process := startServer(t, directory, "--terrain", "flat")
	builder := &builder{acknowledged: map[world.Pos]world.Block{}}
	gameClient := process.join(t, "teacher")
	limit := func(bytes uint64) {
		must(t, unix.Prlimit(process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	before, blocks := builder.edit(gameClient)
	must(t, before.Wait(ctx))
	maps.Copy(builder.acknowledged, blocks)

	limit(1)
	caught, blocks := builder.edit(gameClient)
	waitForNotice(t, gameClient, "cannot write to its disk")
	if refused, _ := builder.edit(gameClient); refused.Wait(ctx) == nil || gameClient.Unanswered() != 1 {
		t.Fatal("an edit was acknowledged while the disk was full")
	}

	limit(unix.RLIM_INFINITY)
	must(t, caught.Wait(ctx))
	maps.Copy(builder.acknowledged, blocks)
	waitForNotice(t, gameClient, "takes edits again")
	process.kill()
	if !strings.Contains(process.log.String(), "edits are refused") {
		t.Errorf("the server logged:\n%s", process.log)
	}
	builder.verify(t, directory)
}
