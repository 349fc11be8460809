package netnstest

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
)

const (
	// Host is the namespace's only address apart from loopback. RFC 5737 reserves it for documentation.
	Host = "192.0.2.1"
	// childVariable holds the name of the test for which the process was started in a namespace.
	childVariable = "GATECRAFT_TEST_IN_NAMESPACE"
)

// Run starts the test binary again in a new network namespace, and calls body there. t must be a top-level test
// that does nothing else. Without namespaces or the ip command it skips t, or fails t if the variable CI is set.
func Run(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if os.Getenv(childVariable) == t.Name() {
		runIP(t, "link", "set", "lo", "up")
		AddAddress(t)
		body(t)
		return
	}
	if output, err := newNamespaceCommand(t, "ip", "link", "set", "lo", "up").CombinedOutput(); err != nil {
		report := t.Skipf
		if os.Getenv("CI") != "" {
			report = t.Fatalf
		}
		report("the test needs user and network namespaces, and ip from iproute2: %v %s", err, output)
	}
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	pattern := "^" + regexp.QuoteMeta(t.Name()) + "$"
	command := newNamespaceCommand(t, executable, "-test.run="+pattern, "-test.v", "-test.timeout=5m")
	command.Env = append(os.Environ(), childVariable+"="+t.Name())
	output, err := command.CombinedOutput()
	switch {
	case err == nil && bytes.Contains(output, []byte("--- SKIP: "+t.Name()+" ")):
		t.Skipf("skipped in the namespace:\n%s", output)
	case err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name()+" ")):
		t.Fatalf("failed in the namespace: %v\n%s", err, output)
	}
}

// newNamespaceCommand returns a command that runs as root of a new user namespace, which needs no privileges.
func newNamespaceCommand(t *testing.T, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: 0, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: 0, HostID: os.Getegid(), Size: 1}},
	}
	return command
}

// AddAddress assigns [Host] to the namespace. [Run] does so before it calls the test's body.
func AddAddress(t *testing.T) { runIP(t, "address", "add", Host+"/32", "dev", "lo") }

// RemoveAddress removes [Host] from the namespace, as the loss of a Wi-Fi connection would.
func RemoveAddress(t *testing.T) { runIP(t, "address", "delete", Host+"/32", "dev", "lo") }

func runIP(t *testing.T, arguments ...string) {
	t.Helper()
	if os.Getenv(childVariable) == "" {
		t.Fatalf("ip %v: refusing to change the network outside netnstest.Run", arguments)
	}
	if output, err := exec.CommandContext(t.Context(), "ip", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("ip %v: %v: %s", arguments, err, output)
	}
}
