package admin

import (
	"cmp"
	"context"
	"sync"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// command is an authorized command whose people have been looked up.
type command struct {
	classrules.Command
	// transaction must make every change of stored state.
	*transaction
	sender classrules.Principal
	// targets has everyone that the command names. target is the first of them, or zero if there is none.
	targets []classroom.Person
	target  classroom.Person
}

// maySeeStudentIDs reports whether the outcome may show display names, which can include a student's id.
// That holds only for the console and the teacher's tools.
func (c command) maySeeStudentIDs() bool { return c.sender.Player == world.SystemPlayerID }

// getName returns the name of player. The console has no record, and is named as the teacher.
func getName(class *classroom.Class, player world.PlayerID) string {
	person, _ := class.GetPerson(player)
	return cmp.Or(person.Name, "Teacher")
}

// transaction stores a command's change atomically with the record of its id.
type transaction struct {
	store *store.Store
	class *classroom.Class
	// key is nil for a command without an id.
	key         *classroom.CommandKey
	isCommitted bool
}

// commit calls apply, and queues its writes and its outcome as one transaction.
// apply must not wait for the disk, the tick or a session.
func (t *transaction) commit(apply func() (classrules.Outcome, error)) (outcome classrules.Outcome, err error) {
	t.store.Atomically(func() {
		outcome, err = apply()
		if err == nil && t.key != nil {
			err = t.class.RecordOutcome(t.key, outcome, time.Now())
		}
	})
	t.isCommitted = err == nil
	return outcome, err
}

// commitText is commit for a command whose outcome is text.
func (t *transaction) commitText(text string, apply func() error) (classrules.Outcome, error) {
	return t.commit(func() (classrules.Outcome, error) { return classrules.Outcome{Text: text}, apply() })
}

// commandLocks makes a repeated command wait until its first execution has ended.
type commandLocks struct {
	// released maps the digest of each command in progress to a channel that is closed when it ends.
	released sync.Map
}

// lock waits until no other goroutine holds digest, or until ctx ends.
func (l *commandLocks) lock(ctx context.Context, digest int64) (unlock func(), err error) {
	released := make(chan struct{})
	for {
		holder, isHeld := l.released.LoadOrStore(digest, released)
		if !isHeld {
			return func() {
				l.released.Delete(digest)
				close(released)
			}, nil
		}
		select {
		case <-holder.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
