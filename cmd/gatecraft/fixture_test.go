package main

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/transport"
)

// runAsProgramVariable makes the test binary act as the program, so that tests run the real commands in real processes.
const runAsProgramVariable = "GATECRAFT_TEST_AS_PROGRAM"

const conformanceDirectory = "../../logic/circuit/testdata/conformance/"

func TestMain(m *testing.M) {
	if os.Getenv(runAsProgramVariable) != "" {
		main()
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTestContext returns a context whose timeout turns a hang into a failure.
func newTestContext(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute+*soakTime*3/2)
	t.Cleanup(cancel)
	return ctx
}

func newCommand(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(newTestContext(t), self, args...)
	cmd.Env = append(os.Environ(), runAsProgramVariable+"=1", "DISPLAY=", "WAYLAND_DISPLAY=",
		"GATECRAFT_HOME="+t.TempDir(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

// runExpectingStatus runs a command that must exit with the given status, and returns what it printed.
func runExpectingStatus(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	cmd := newCommand(t, args...)
	cmd.Stdout = &out
	cmd.Stderr = &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("gatecraft %s: %v, expected the status %d\n%s%s",
			strings.Join(args, " "), err, status, out.String(), log.String())
	}
	return out.String(), log.String()
}

// serverProcess is a running "gatecraft serve".
type serverProcess struct {
	*exec.Cmd
	inviteLink, teacherLink string
	metricsURL              string
	log                     *bytes.Buffer
}

func startServer(t *testing.T, directory string, args ...string) *serverProcess {
	t.Helper()
	process := &serverProcess{
		Cmd: newCommand(t, append([]string{"serve", "--world", directory, "--listen", "127.0.0.1:0"}, args...)...),
		log: new(bytes.Buffer),
	}
	process.Stderr = process.log
	out, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	t.Cleanup(process.kill)
	lines := bufio.NewScanner(out)
	for _, label := range []string{"invite: ", "metrics: http://127.0.0.1:"} {
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), label) {
			process.kill()
			t.Fatalf("the server printed %q in place of %q\n%s", lines.Text(), label, process.log)
		}
		if process.inviteLink == "" {
			process.inviteLink = strings.TrimPrefix(lines.Text(), label)
		}
	}
	process.metricsURL = strings.TrimPrefix(lines.Text(), "metrics: ")
	text, err := os.ReadFile(filepath.Join(directory, "teacher.link"))
	must(t, err)
	process.teacherLink = strings.TrimSpace(string(text))
	return process
}

// kill ignores errors, since the server may have ended already.
func (s *serverProcess) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

func (s *serverProcess) join(t *testing.T, name string) *client.Client {
	t.Helper()
	to, err := transport.ParseLink(s.teacherLink)
	must(t, err)
	gameClient, err := client.Join(newTestContext(t), client.Options{Link: to, Name: name, Radius: 1})
	must(t, err)
	t.Cleanup(gameClient.Close)
	return gameClient
}

func writeTempFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
