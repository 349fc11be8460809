package main

import (
	"crypto/rand"
	"errors"
	"io"
	"reflect"
	"testing"

	"gatecraft/world/classrules"
)

func TestRecoverOutcomeAfterServerStops(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	ctx := newTestContext(t)
	process := startServer(t, directory, "--terrain", "classroom")
	toolClient, err := joinLocalServer(ctx, directory)
	must(t, err)
	command := classrules.Command{
		ID:       rand.Text(),
		Action:   classrules.Enroll,
		Students: []classrules.Enrollment{{ID: "1", Name: "Ada"}},
	}
	expected, err := toolClient.Do(ctx, command)
	must(t, err)
	toolClient.Close()
	checkRecovery := func(source string) {
		t.Helper()
		actual, err := recoverOutcome(ctx, directory, command, io.EOF)
		if err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s gives %+v, %v, expected %+v", source, actual, err, expected)
		}
	}
	process.kill()
	checkRecovery("the file")
	unsent := classrules.Command{ID: rand.Text(), Action: classrules.Freeze}
	if _, err := recoverOutcome(ctx, directory, unsent, io.EOF); !errors.Is(err, io.EOF) {
		t.Errorf("a command that was not stored gives %v, expected the connection's error", err)
	}
	startServer(t, directory)
	checkRecovery("the next server")
}
