package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gatecraft/net/protocol"
	"gatecraft/server/erasure"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/history"
	"gatecraft/server/revocation"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// deleter removes all that a running world, and the copies in its directory, hold of a person.
type deleter struct {
	config Config
	// lifetime replaces the context of a command: a deletion that has begun continues even if its sender disconnects.
	lifetime context.Context
}

func (d deleter) deletePerson(_ context.Context, c command) (classrules.Outcome, error) {
	if err := d.config.Labs.CopySitesToPartners(c.target.Player); err != nil {
		return classrules.Outcome{}, err
	}
	plan, err := d.beginErasure(c.target.Player, c.transaction)
	if err != nil {
		return classrules.Outcome{}, err
	}
	if err := d.runErasure(plan); err != nil {
		err = fmt.Errorf("the deletion is not complete, and goes on when the server next starts: %w", err)
		return classrules.Outcome{}, err
	}
	return classrules.Outcome{Text: c.target.Name + " has been deleted."}, d.scrubCopies()
}

// beginErasure commits the plan of player's erasure together with its entry in the revocation list.
func (d deleter) beginErasure(player world.PlayerID, t *transaction) (history.Erasure, error) {
	file := d.config.Store
	if err := file.WriteError(); err != nil {
		return history.Erasure{}, err
	}
	copies, _ := worldcopy.ListCopies(d.config.Directory) // Scrubbing reports the error. The live file is erased anyway.
	if err := file.CheckScrubSpace(d.lifetime, copies.Files); err != nil {
		return history.Erasure{}, fmt.Errorf("nobody was deleted: %w", err)
	}
	person, err := d.config.Class.DescribeForRevocation(d.lifetime, player)
	if err != nil {
		return history.Erasure{}, err
	}
	teacherLabs := slices.DeleteFunc(slices.Clone(d.config.Labs.Course()), catalog.IsPublic)
	person.LabLabels = erasure.ListLabLabels(teacherLabs)
	plan := erasure.Plan(d.config.Class, player, person.LabLabels)
	// The recorded outcome must not contain the name.
	_, err = t.commitText("The person has been deleted.", func() error {
		if err := d.config.History.BeginErasure(plan); err != nil {
			return err
		}
		file.PutRecords(revocation.NewRecord(revocation.Entry{Person: &person}))
		return nil
	})
	return plan, err
}

func (d deleter) runErasure(plan history.Erasure) error {
	if err := erasure.ForgetPerson(d.config.Store, d.config.Class, plan.Player); err != nil {
		return err
	}
	disconnectPlayer(d.config.Sessions, plan.Player, protocol.Kicked, "the teacher has removed you from this class")
	return erasure.EraseWork(d.lifetime, d.config.History, d.config.Class, plan)
}

// finishErasures runs each erasure that has been committed and is not finished.
func (d deleter) finishErasures() error {
	plans, err := d.config.History.ListUnfinishedErasures(d.lifetime)
	for _, plan := range plans {
		err = errors.Join(err, d.runErasure(plan))
	}
	return err
}

// resumeDeletions completes the interrupted deletions, in the world and in its copies.
func (d deleter) resumeDeletions(ctx context.Context) error {
	if err := d.config.Store.SyncOrFail(ctx); err != nil {
		return err
	}
	if err := d.finishErasures(); err != nil {
		return err
	}
	return d.scrubCopies()
}

// scrubCopies returns once every finished deletion has been applied to the copies in the world's directory.
func (d deleter) scrubCopies() error {
	if _, err := d.config.ScrubCopies(d.lifetime); err != nil {
		return fmt.Errorf("the person is deleted, but not yet from every backup, so the server keeps trying: %w", err)
	}
	return nil
}
