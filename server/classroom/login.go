package classroom

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// ErrBanned is the error for the login of a banned person.
var ErrBanned = errors.New("the teacher has banned you from this world")

// LoginAttempt has the credentials of a joining player.
type LoginAttempt struct {
	// Player is set if a personal code was given. Otherwise the client claims Name with Key.
	Player world.PlayerID
	Name   string
	Key    []byte
	// Teacher is set for the teacher's link, and Trusted where any name may be used without its key.
	Teacher, Trusted bool
	Time             time.Time
}

// Admit returns the person whom attempt identifies, with their role for this session. It creates a person who is new.
func (c *Class) Admit(attempt LoginAttempt) (person Person, err error) {
	err = c.db.update(func() (err error) {
		person, err = c.identifyPerson(attempt)
		if err != nil {
			return err
		}
		if person.Banned && !attempt.Teacher {
			return ErrBanned
		}
		if person.Role == classrules.Teacher && !attempt.Teacher {
			person.Role = classrules.Student
			if c.settings.Roster {
				person.Role = classrules.Visitor
			}
		}
		if len(bytes.Trim(attempt.Key, "\x00")) > 0 { // A client that has no key sends zeros.
			person.Device = hashSecret(attempt.Key)
		}
		person.Joined = attempt.Time
		c.putPerson(person)
		if person.Role == classrules.Student {
			c.assignPlot(person.Player)
		}
		return nil
	})
	if attempt.Teacher {
		person.Role = classrules.Teacher
	}
	return person, err
}

// identifyPerson returns the stored person of attempt or, for a new name, one that is not stored yet.
func (c *Class) identifyPerson(attempt LoginAttempt) (Person, error) {
	if attempt.Player != 0 {
		return c.getPerson(attempt.Player)
	}
	if !attempt.Teacher && !c.db.store.HasPlayerName(attempt.Name) {
		if err := c.checkNewName(attempt); err != nil {
			return Person{}, err
		}
	}
	player, name, err := c.db.store.ClaimName(attempt.Name, attempt.Key, attempt.Trusted)
	player = c.db.store.ResolvePlayer(player)
	switch person := c.findPerson(player); {
	case err != nil:
		return Person{}, err
	case person == nil:
		return Person{Player: player, Name: name, Role: classrules.Teacher}, nil
	case person.Code != "" && !attempt.Teacher:
		return Person{}, fmt.Errorf("%s has a personal code: join with that in place of the invite's", person.Name)
	default:
		return *person, nil
	}
}

// checkNewName rejects a new name that comes from a banned computer or is on the roster.
func (c *Class) checkNewName(attempt LoginAttempt) error {
	device := hashSecret(attempt.Key)
	key := store.NormalizeName(attempt.Name)
	for person := range c.iteratePeople() {
		switch {
		case person.Banned && person.Device == device:
			return ErrBanned
		case person.ID != "" && store.NormalizeName(person.Name) == key:
			return fmt.Errorf("%s is on the roster: join with your personal code in place of the invite's", person.Name)
		}
	}
	return nil
}
