package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"gatecraft/client"
	"gatecraft/net/broker/brokertest"
	"gatecraft/net/transport"
	"gatecraft/server/store"
	"gatecraft/world/classrules"
)

// checkCodeAdmits fails unless code admits a player to s under expectedName.
func checkCodeAdmits(t *testing.T, process *serverProcess, code, expectedName string) {
	t.Helper()
	link, err := transport.ParseLink(process.inviteLink)
	must(t, err)
	link.Code = code
	student, err := client.Join(newTestContext(t), client.Options{Link: link, Radius: 1})
	must(t, err)
	defer student.Close()
	if student.Name() != expectedName {
		t.Errorf("the code admits %q, expected %q", student.Name(), expectedName)
	}
}

func TestRosterImportPrintsCodesAfterFailover(t *testing.T) {
	t.Parallel()
	const studentCount = 30
	flags := []string{"--cluster", brokertest.Start(t).URL(), "--terrain", "classroom", "--backup-every", "0"}
	directory := t.TempDir()
	owner := startServer(t, directory, flags...)
	follower := &nodeProcess{serverProcess: startServer(t, t.TempDir(), flags...)}
	waitUntil(t, "there are two nodes",
		func() bool { return (&nodeProcess{serverProcess: owner}).readMetric("cluster_nodes") == 2 })
	roster := "ID,Name\n"
	for index := range studentCount {
		roster += fmt.Sprintf("s%d,Student %d\n", index, index)
	}
	var stdout, stderr bytes.Buffer
	command := newCommand(t, "roster", "import", writeTempFile(t, "roster.csv", roster), "--world", directory, "--json")
	command.Stdout = &stdout
	command.Stderr = &stderr
	must(t, command.Start())
	// No pause between reads: the kill should come between the write and the answer.
	for ctx := newTestContext(t); ctx.Err() == nil; {
		log, _ := os.ReadFile(filepath.Join(directory, store.FileName+"-wal")) // It may not exist yet.
		if bytes.Contains(log, []byte("Student 0")) {
			break
		}
	}
	owner.kill()
	if err := command.Wait(); err != nil {
		t.Fatalf("the import failed: %v\n%s", err, &stderr)
	}
	var report importReport
	must(t, json.Unmarshal(stdout.Bytes(), &report))
	if codeCount := strings.Count(stdout.String(), `"code"`); codeCount != studentCount {
		t.Fatalf("the import printed %d codes, expected %d:\n%s", codeCount, studentCount, &stdout)
	}
	waitUntil(t, "the follower owns the world", func() bool { return follower.readMetric("cluster_owner") == 1 })
	checkCodeAdmits(t, follower.serverProcess, report.Students[7].Code, "Student 7")
}

func TestCommandsReportFailingDisk(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	ctx := newTestContext(t)
	ada := importRoster(t, directory, "ID,Name\n1,Ada\n")[0]
	process := startServer(t, directory)
	teacher := process.join(t, "teacher")
	_, err := teacher.Do(ctx, classrules.Command{Action: classrules.Unfreeze}) // Waits for the writes of joining.
	must(t, err)
	limitFileSize := func(size uint64) {
		must(t, unix.Prlimit(process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}

	limitFileSize(1)
	// The first command finds the failure. Its codes are in effect, so they come with the error.
	enrol := classrules.Command{
		ID:       rand.Text(),
		Action:   classrules.Enroll,
		Students: []classrules.Enrollment{{ID: "2", Name: "Bo"}},
	}
	unsaved, err := teacher.Do(ctx, enrol)
	if err == nil || !strings.Contains(err.Error(), "not saved") || len(unsaved.Cards) != 1 {
		t.Fatalf("the enrolment gives %+v, %v", unsaved, err)
	}
	for _, command := range []classrules.Command{
		{Action: classrules.Ban, Name: "Ada"}, {Action: classrules.NewCodes, Name: "Ada"},
		{Action: classrules.Delete, Name: "Ada"},
		{Action: classrules.SetRole, Name: "Ada", Role: classrules.Visitor}, {Action: classrules.Assign, Lab: "not"},
		{Action: classrules.Regrade}, {Action: classrules.Freeze}, enrol,
	} {
		_, err := teacher.Do(ctx, command)
		if err == nil || !strings.Contains(err.Error(), "cannot write to its disk") {
			t.Errorf("%s gives %v, expected the disk's error", command.Action, err)
		}
	}
	must(t, teacher.Await(ctx, func() bool { return teacher.Status().Frozen }))
	_, err = teacher.Do(ctx, classrules.Command{Action: classrules.Announce, Text: "Wait a moment"})
	must(t, err)

	limitFileSize(unix.RLIM_INFINITY)
	waitForNotice(t, teacher, "takes edits again")
	saved, err := teacher.Do(ctx, enrol)
	must(t, err)
	process.kill()
	process = startServer(t, directory)
	checkCodeAdmits(t, process, ada.Code, "Ada")
	checkCodeAdmits(t, process, saved.Cards[0].Code, "Bo")
	checkCodeAdmits(t, process, unsaved.Cards[0].Code, "Bo")
}
