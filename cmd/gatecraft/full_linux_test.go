package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gatecraft/world"
)

// smallDisk is a file system of a test's own.
type smallDisk struct {
	*testing.T
	root string
}

func mountSmallDisk(t *testing.T) smallDisk {
	smallDisk := smallDisk{t, t.TempDir()}
	if err := unix.Mount("tmpfs", smallDisk.root, "tmpfs", 0, "size=16m"); err != nil {
		t.Skip("it takes the right to mount a file system:", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(smallDisk.root, unix.MNT_DETACH)) })
	return smallDisk
}

func (d smallDisk) fill() {
	file, err := os.OpenFile(filepath.Join(d.root, "ballast"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(d.T, err)
	if _, err = file.Write(make([]byte, 16<<20)); !errors.Is(err, unix.ENOSPC) {
		d.Fatal("the disk is not full:", err)
	}
	must(d.T, file.Close())
}

func (d smallDisk) free() { must(d.T, os.Remove(filepath.Join(d.root, "ballast"))) }

func TestFullFileSystemAlertsTeacherWithoutLoss(t *testing.T) {
	t.Parallel()
	disk := mountSmallDisk(t)
	builder := &builder{acknowledged: map[world.Pos]world.Block{}}
	directory := filepath.Join(disk.root, "world")
	for round, end := range []os.Signal{nil, os.Kill, os.Interrupt} {
		process := startServer(t, directory, "--terrain", "flat", "--backup-every", "1s")
		gameClient := process.join(t, fmt.Sprint("teacher ", round))
		ctx, cancel := context.WithCancel(t.Context())
		built := make(chan struct{})
		go func() {
			builder.buildUntil(ctx, gameClient)
			close(built)
		}()
		must(t, gameClient.Place(world.Pos{Y: 65}, world.Block{Kind: world.Sand}).Wait(ctx))
		disk.fill()
		waitForNotice(t, gameClient, "Tell your teacher: the server cannot write to its disk")
		waitForNotice(t, process.join(t, fmt.Sprint("late ", round)), "cannot write to its disk")
		cancel()
		<-built
		if end == nil {
			disk.free()
			waitForNotice(t, gameClient, "takes edits again")
			receipt, blocks := builder.edit(gameClient)
			must(t, receipt.Wait(newTestContext(t)))
			maps.Copy(builder.acknowledged, blocks)
			must(t, process.Process.Signal(os.Interrupt))
			must(t, process.Wait())
		} else {
			must(t, process.Process.Signal(end))
			_ = process.Wait()
		}

		// Whatever a command can do without room, it must not take the lack for damage.
		for _, args := range [][]string{{"world", "verify"}, {"world", "backup"}, {"serve", "--listen", "127.0.0.1:0"}} {
			disk.fill()
			if log := readFirstOutput(t, append(args, "--world", directory)...); strings.Contains(log, "damaged") ||
				!strings.Contains(log, "disk is full") && !strings.Contains(log, "no space left") &&
					!strings.Contains(log, "is whole") &&
					!strings.Contains(log, "invite: ") {
				t.Errorf("after %v, %v on a full disk says %s", end, args, log)
			}
		}
		disk.free()
		builder.verify(t, directory)
	}
}

// readFirstOutput runs a command until it ends or prints to its standard output, and returns all that it has said.
func readFirstOutput(t *testing.T, args ...string) string {
	var log strings.Builder
	process := serverProcess{Cmd: newCommand(t, args...)}
	process.Stderr = &log
	out, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	text := make([]byte, 1000)
	n, _ := out.Read(text)
	process.kill()
	return string(text[:n]) + log.String()
}
