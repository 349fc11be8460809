//go:build unix

package measure

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// watchdogScript waits for the end of its input, which comes when this process ends in any way.
// The pause lets the server die before its directory goes.
const watchdogScript = `read line; kill -KILL "$1"; sleep 1; rm -rf "$2"`

// bindToParent makes sure that a server and its directory do not outlive this process, until release is called.
func bindToParent(server *os.Process, dir string) (release func(), err error) {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "gatecraft-watchdog", strconv.Itoa(server.Pid), dir)
	// A signal to our whole group, as from a closing terminal, must spare it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It reports the kill.
	}, cmd.Start()
}
