// Package admin executes class commands, from the game and from the console.
//
// [Executor.Execute] authorizes a command, runs it once for each id, and waits until its change is durable.
// To add a command, add its action to [classrules.Actions] and a line to the table in actions.go.
package admin

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/logic/lab"
	"gatecraft/net/protocol"
	"gatecraft/server/admin/teleport"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// outcomeExpiryInterval is the time between deletions of expired command outcomes.
const outcomeExpiryInterval = time.Minute

// Labs is the part of the grading service that commands use.
type Labs interface {
	Reload(ctx context.Context) error
	Course() lab.Course
	Files() lab.Course
	FindLab(labID string) (*lab.Lab, error)
	CopySitesToPartners(player world.PlayerID) error
	RefreshSessions(ctx context.Context)
}

// Config holds the dependencies of an [Executor].
type Config struct {
	Class    *classroom.Class
	Store    *store.Store
	History  *history.History
	Sessions *session.Registry
	Labs     Labs
	// PublishChanges sends the sessions what a command has changed in the class.
	PublishChanges func()

	Planner teleport.Planner
	// ListOnline returns the players on all nodes, and Teleport moves them.
	ListOnline func(ctx context.Context) ([]classroom.OnlinePlayer, error)
	Teleport   func(ctx context.Context, teleports ...engine.Teleport) error

	// Directory is the world's. ScrubCopies applies the finished deletions to the backups in it.
	Directory   string
	ScrubCopies func(ctx context.Context) (isWaiting bool, err error)

	// WorkerCount is the number of cores for a regrade.
	WorkerCount int
	Log         *slog.Logger
}

// Executor executes the class commands of one world. It is safe for concurrent use.
type Executor struct {
	config  Config
	deleter deleter
	actions map[classrules.Action]action
	locks   commandLocks
}

// New returns an executor. lifetime must end when the server starts to shut down: it interrupts a deletion,
// which the next start resumes.
func New(lifetime context.Context, config Config) *Executor {
	deleter := deleter{config: config, lifetime: lifetime}
	return &Executor{config: config, deleter: deleter, actions: newActionTable(config, deleter)}
}

// Execute executes given for sender. The console is [world.SystemPlayerID].
// It succeeds only once the change is durable. A command with an ID is executed once: repeating it returns
// the first outcome. If the change took effect but could not be saved, Execute returns the outcome with the error.
func (e *Executor) Execute(
	ctx context.Context, sender classrules.Principal, given classrules.Command,
) (classrules.Outcome, error) {
	if err := given.Check(sender.Role); err != nil {
		return classrules.Outcome{}, err
	}
	outcome, err := e.executeOnce(ctx, sender, given)
	e.config.PublishChanges()
	if err != nil {
		return classrules.Outcome{}, err
	}
	if e.getDurability(given) == transient {
		return outcome, nil
	}
	return outcome, e.config.Store.WaitUntilSaved(ctx)
}

// FinishDeletions completes the deletions that an earlier run of the server began, and logs a failure.
func (e *Executor) FinishDeletions() {
	err := e.deleter.finishErasures()
	if err != nil && e.deleter.lifetime.Err() == nil {
		e.config.Log.Error("a person's deletion could not be finished", "reason", err)
	}
}

// ExpireOutcomes periodically deletes the recorded outcomes that are too old to be requested again, until ctx ends.
func (e *Executor) ExpireOutcomes(ctx context.Context) {
	for ctx.Err() == nil {
		e.config.Class.ExpireOutcomes(time.Now())
		syncutil.Sleep(ctx, outcomeExpiryInterval)
	}
}

func (e *Executor) getDurability(given classrules.Command) durability {
	if given.DryRun {
		return transient
	}
	return e.actions[given.Action].durability
}

// executeOnce returns the recorded outcome of given if there is one, and otherwise executes and records it.
func (e *Executor) executeOnce(
	ctx context.Context, sender classrules.Principal, given classrules.Command,
) (classrules.Outcome, error) {
	if given.ID == "" || given.DryRun {
		return e.runHandler(ctx, sender, given, nil)
	}
	key, err := classroom.NewCommandKey(sender.Player, given)
	if err != nil {
		return classrules.Outcome{}, err
	}
	unlock, err := e.locks.lock(ctx, key.Digest)
	if err != nil {
		return classrules.Outcome{}, err
	}
	defer unlock()
	outcome, found, err := e.config.Class.FindOutcome(key)
	if !found {
		return e.runHandler(ctx, sender, given, key)
	}
	if err == nil && given.Action == classrules.Delete {
		// A deletion is recorded when it begins, and may have been interrupted.
		err = e.deleter.resumeDeletions(ctx)
	}
	return outcome, err
}

// runHandler executes given, and records its outcome under key unless key is nil.
func (e *Executor) runHandler(
	ctx context.Context, sender classrules.Principal, given classrules.Command, key *classroom.CommandKey,
) (classrules.Outcome, error) {
	if err := e.config.Store.WriteError(); err != nil && e.getDurability(given) == durable {
		return classrules.Outcome{}, fmt.Errorf("nothing was changed: %w", err)
	}
	c, err := e.resolveCommand(sender, given)
	if err != nil {
		return classrules.Outcome{}, err
	}
	c.transaction = &transaction{store: e.config.Store, class: e.config.Class, key: key}
	outcome, err := e.actions[given.Action].handle(ctx, c)
	if err != nil || c.isCommitted {
		return outcome, err
	}
	return c.commit(func() (classrules.Outcome, error) { return outcome, nil })
}

// resolveCommand validates the text of given, and looks up the people that it names.
func (e *Executor) resolveCommand(sender classrules.Principal, given classrules.Command) (command, error) {
	class := e.config.Class
	c := command{Command: given, sender: sender}
	c.Text = strings.TrimSpace(c.Text)
	if err := world.CheckText("an order's text", c.Text, protocol.MaxChatBytes); err != nil {
		return c, err
	}
	if c.Name != "" {
		player, err := class.FindByName(c.Name)
		if err != nil {
			return c, err
		}
		c.People = append(slices.Clip(c.People), player)
	}
	for _, player := range c.People {
		person, err := class.GetPerson(player)
		if err != nil {
			return c, err
		}
		if c.maySeeStudentIDs() {
			person.Name = cmp.Or(class.GetDisplayNames()[player], person.Name)
		}
		c.targets = append(c.targets, person)
		c.target = c.targets[0]
	}
	return c, nil
}
