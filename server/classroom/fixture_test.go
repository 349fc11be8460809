package classroom_test

import (
	"context"
	"testing"
	"time"

	"gatecraft/assets"
	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	plotGrid  = classrules.Grid{Chunks: classrules.MinChunks}
	startTime = time.Date(2030, 5, 17, 12, 0, 0, 0, time.UTC)
)

// fixture is a class in a real world file, without a server.
type fixture struct {
	*testing.T
	class     *classroom.Class
	file      *store.Store
	directory string
	grid      classrules.Grid
	// lastSeq is the number of the last request that submit has made.
	lastSeq uint32
}

func newFixture(t *testing.T, grid classrules.Grid) *fixture {
	f := &fixture{T: t, directory: t.TempDir(), grid: grid}
	f.open()
	t.Cleanup(func() { f.must(f.file.Close()) })
	return f
}

func (f *fixture) open() {
	var err error
	f.file, _, err = store.Open(f.Context(), f.directory, func() (store.Settings, error) {
		return store.Settings{Generator: terrain.Version, TeacherCode: "teacher"}, nil
	})
	f.must(err)
	f.must(f.file.StartWriting(context.WithoutCancel(f.Context())))
	f.class, err = classroom.Open(f.Context(), f.file, f.grid)
	f.must(err)
}

// reopen closes the world file, and loads the class from it again.
func (f *fixture) reopen() {
	f.must(f.file.Sync(f.Context()))
	f.must(f.file.Close())
	f.open()
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// enroll adds a student with the id "id of NAME".
func (f *fixture) enroll(name string) classrules.Card {
	f.Helper()
	cards, err := f.class.Enroll([]classrules.Enrollment{{ID: "id of " + name, Name: name}}, false)
	f.must(err)
	return cards[0]
}

// loadLab returns the built-in lab labID.
func (f *fixture) loadLab(labID string) *lab.Lab {
	f.Helper()
	course, err := lab.ParseCourse(assets.Labs())
	f.must(err)
	return course.Find(labID)
}

// submit grades blocks by version, and submits them for player at submittedAt.
func (f *fixture) submit(
	player world.PlayerID, version *lab.Lab, blocks *world.Batch, submittedAt time.Time,
) (classroom.Submission, error) {
	f.Helper()
	report, err := version.Check(f.Context(), blocks)
	f.must(err)
	f.lastSeq++
	request := classroom.Request{Session: 1, Seq: f.lastSeq}
	submission, _, err := f.class.Submit(player, request, version, submittedAt, blocks, report)
	return submission, err
}

func assertEqual[T comparable](t *testing.T, subject string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: got %v, expected %v", subject, actual, expected)
	}
}
