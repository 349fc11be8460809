// Package classroom stores a world's class: its people and their codes, their plots, the assigned labs and the
// submissions. It does not track who is online.
//
// Each job has a type that owns its state, and [Class] composes them. They share one mutex and one transaction:
// an exported method takes the mutex, and an unexported method requires that its caller holds it.
//
// A change takes effect at once and is queued for the disk as one write: [store.Store.Sync] waits for it.
package classroom

import (
	"cmp"
	"context"
	"errors"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Class is a world's class. Its own methods are the operations that span several of its components.
// It is safe for concurrent use.
type Class struct {
	*PersonRegistry
	*PlotRegistry
	*Partnerships
	*AccessControl
	*AssignmentList
	*SubmissionRegistry
	*LabVersions
	*CommandLog

	db       *database
	settings *settings
}

// Open loads the class from the world in file, whose plots are laid out by grid.
func Open(ctx context.Context, file *store.Store, grid classrules.Grid) (*Class, error) {
	db := &database{store: file}
	class := &Class{db: db, settings: &settings{}}
	class.PersonRegistry = newPersonRegistry(db)
	class.PlotRegistry = newPlotRegistry(db, grid, class.PersonRegistry)
	class.Partnerships = &Partnerships{
		db:       db,
		settings: class.settings,
		people:   class.PersonRegistry,
		plots:    class.PlotRegistry,
	}
	class.AccessControl = &AccessControl{db: db, settings: class.settings, plots: class.PlotRegistry}
	class.AssignmentList = &AssignmentList{db: db, settings: class.settings}
	class.SubmissionRegistry = newSubmissionRegistry(db, class.settings)
	class.LabVersions = newLabVersions(db, class.AssignmentList, class.SubmissionRegistry)
	class.CommandLog = newCommandLog(db)
	err := cmp.Or(
		store.ScanJSONRecords(ctx, file, kindSettings, func(stored *settings) { *class.settings = *stored }),
		store.ScanJSONRecords(
			ctx,
			file,
			kindPerson,
			class.indexPerson,
		),
		store.ScanJSONRecords(ctx, file, kindPlot, class.indexPlot),
		store.ScanJSONRecords(
			ctx,
			file,
			kindCommand,
			class.indexCommand,
		),
		store.ScanJSONRecords(ctx, file, kindLabPin, class.indexPin),
		store.ScanJSONRecords(ctx, file, kindSubmission, class.indexSubmission),
	)
	if err != nil {
		return nil, err
	}
	class.publishRules()
	db.afterCommit = class.publishChangedRules
	return class, nil
}

// GetStatus returns the status that is sent to player's client.
func (c *Class) GetStatus(player world.PlayerID) classrules.PlayerStatus {
	c.db.mu.Lock()
	defer c.db.mu.Unlock()
	person, _ := c.getPerson(player) // An unknown player has the zero Person's status.
	return classrules.PlayerStatus{
		Frozen:     c.settings.Frozen,
		ChatOff:    c.settings.ChatOff,
		Lab:        c.settings.Current,
		Plot:       c.getPlotNumber(player),
		Muted:      person.Muted,
		HandRaised: !person.Hand.IsZero(),
	}
}

// SetRole sets the role of player, and assigns a plot to a student who has none.
func (c *Class) SetRole(player world.PlayerID, role classrules.Role) error {
	if role == classrules.Teacher {
		return errors.New("only the teacher's link makes a teacher: choose student, assistant or visitor")
	}
	return c.db.update(func() error {
		person, err := c.getPerson(player)
		if err != nil {
			return err
		}
		person.Role = role
		c.putPerson(person)
		if role == classrules.Student {
			c.assignPlot(player)
		}
		return nil
	})
}

// Delete deletes player with their submissions and progress, and removes them from every plot.
func (c *Class) Delete(player world.PlayerID) error {
	return c.db.update(func() error {
		person, err := c.getPerson(player)
		if err != nil {
			return err
		}
		c.deletePerson(person)
		c.deleteSubmissions(player)
		c.removeFromPlots(player)
		c.redactOutcomes(player)
		c.deleteMarkChanges(player)
		c.db.store.ForgetPlayer(player)
		return nil
	})
}
