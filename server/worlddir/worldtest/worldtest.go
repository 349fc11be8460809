// Package worldtest creates a classroom world in a temporary directory, for the tests of the server's packages.
package worldtest

import (
	"fmt"
	"testing"

	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Classroom is an open, writable world. It has no ticks before [Classroom.StartLoop].
type Classroom struct {
	*worlddir.World
	Directory string
	Class     *classroom.Class
	// Players has the id of each student by name.
	Players map[string]world.PlayerID
}

// OpenClassroom creates a world with plots, and enrolls a student for each of names. It is closed when the test ends.
func OpenClassroom(t testing.TB, names ...string) *Classroom {
	t.Helper()
	options := worlddir.Options{Directory: t.TempDir(), Terrain: "classroom"}
	opened, err := worlddir.Open(t.Context(), options, options.NewSettings, engine.Config{Workers: 1})
	RequireNoError(t, err)
	t.Cleanup(func() { RequireNoError(t, opened.Store.Close()) })
	class, err := classroom.Open(t.Context(), opened.Store, opened.Generator.Plots())
	RequireNoError(t, err)
	RequireNoError(t, opened.Store.StartWriting(t.Context()))

	c := &Classroom{World: opened, Directory: options.Directory, Class: class, Players: map[string]world.PlayerID{}}
	for index, name := range names {
		cards, err := class.Enroll([]classrules.Enrollment{{ID: fmt.Sprint("id", index), Name: name}}, false)
		RequireNoError(t, err)
		c.Players[name] = cards[0].Player
	}
	RequireNoError(t, opened.Store.Sync(t.Context()))
	return c
}

// GetAuthor returns the student called name as the author of commands. The session id equals the player id.
func (c *Classroom) GetAuthor(name string) engine.Author {
	player := c.Players[name]
	return engine.Author{Session: engine.SessionID(player), Player: player, Role: classrules.Student}
}

// RequireNoError ends the test if err is not nil.
func RequireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
