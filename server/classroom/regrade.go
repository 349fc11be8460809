package classroom

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"gatecraft/internal/parallel"
	"gatecraft/logic/lab"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// MarkChange is a student's status in a lab before and after a regrade.
type MarkChange struct {
	Player world.PlayerID `json:"player"`
	Lab    string         `json:"lab"`
	Before Status         `json:"before"`
	After  Status         `json:"after"`
}

// RegradeResult is what a regrade did.
type RegradeResult struct {
	// GradedCount counts the submissions, and FlippedCount those that went from pass to fail or back.
	GradedCount, FlippedCount int
	// Changes is sorted by the course's order and then by player.
	Changes []MarkChange
}

// Regrade moves all submissions of some labs to new versions of those labs. [Regrade.Grade] changes nothing and
// [Regrade.Apply] is one write, so a crash leaves all marks with the old versions or all with the new.
type Regrade struct {
	versions *LabVersions
	course   lab.Course
	// unpinnedOnly leaves out each lab that has a version in force.
	unpinnedOnly bool
	// reports has the new report of each graded submission, by its number.
	reports map[int64]labdata.Report
}

// NewRegrade returns a regrade by the labs of course.
func (v *LabVersions) NewRegrade(course lab.Course) *Regrade {
	return &Regrade{versions: v, course: course, reports: map[int64]labdata.Report{}}
}

// RegradeUnpinned regrades and pins the labs of course whose submissions have no recorded version,
// because an earlier release stored them.
func (v *LabVersions) RegradeUnpinned(ctx context.Context, course lab.Course, workerCount int) (RegradeResult, error) {
	regrade := v.NewRegrade(course)
	regrade.unpinnedOnly = true
	for {
		if err := regrade.Grade(ctx, workerCount); err != nil {
			return RegradeResult{}, err
		}
		result, err := regrade.Apply(time.Now())
		if !errors.Is(err, ErrVersionConflict) {
			return result, err
		}
	}
}

// includesLab reports whether the regrade covers labID.
func (r *Regrade) includesLab(labID string) bool {
	return r.course.Find(labID) != nil && (!r.unpinnedOnly || r.versions.pins[labID].parsed == nil)
}

// listUngraded returns the included submissions that have no new report.
func (r *Regrade) listUngraded() (ungraded []Submission) {
	for submission := range r.versions.submissions.iterateSubmissions() {
		_, isGraded := r.reports[submission.Number]
		if !isGraded && r.includesLab(submission.Lab) {
			ungraded = append(ungraded, submission)
		}
	}
	return ungraded
}

// Grade tests the submissions that it has not tested yet, on at most workerCount goroutines.
func (r *Regrade) Grade(ctx context.Context, workerCount int) error {
	r.versions.db.mu.Lock()
	ungraded := r.listUngraded()
	r.versions.db.mu.Unlock()
	if len(ungraded) == 0 {
		return nil
	}
	// Work is read from the file.
	if err := r.versions.db.store.SyncOrFail(ctx); err != nil {
		return err
	}
	errs := make([]error, len(ungraded))
	parallel.For(workerCount, len(ungraded), func(index int) {
		submission := &ungraded[index]
		work, err := r.versions.submissions.LoadWork(ctx, submission.Number)
		if err == nil {
			submission.Report, err = r.course.Find(submission.Lab).Check(ctx, work)
		}
		errs[index] = err
	})
	for index, submission := range ungraded {
		if errs[index] == nil {
			r.reports[submission.Number] = submission.Report
			continue
		}
		// A person who was deleted meanwhile has no submissions, and their work cannot be read.
		if len(r.versions.submissions.ListSubmissions(submission.Player, submission.Lab)) > 0 {
			return fmt.Errorf("no mark was changed: grade submission %d of the lab %q: %w",
				submission.Number, submission.Lab, errs[index])
		}
	}
	return nil
}

// Apply stores the new reports and versions. It returns [ErrVersionConflict] if work was submitted since
// [Regrade.Grade], which must then be called again.
func (r *Regrade) Apply(now time.Time) (result RegradeResult, err error) {
	err = r.versions.db.update(func() error {
		if len(r.listUngraded()) > 0 {
			return ErrVersionConflict
		}
		for _, version := range r.course {
			if r.includesLab(version.StudentView().ID) {
				r.applyLab(version, now, &result)
			}
		}
		return nil
	})
	return result, err
}

func (r *Regrade) applyLab(version *lab.Lab, now time.Time, result *RegradeResult) {
	submissions := r.versions.submissions
	labID := version.StudentView().ID
	pin, pinned := r.versions.pins[labID]
	if !pinned && !submissions.hasSubmissions(labID) {
		return
	}
	assignment, _ := r.versions.assignments.findAssignment(labID)
	var changes []MarkChange
	for _, player := range submissions.listSubmitters() {
		before, _ := assignment.findBest(submissions.listSubmissions(player, labID))
		for _, submission := range submissions.listSubmissions(player, labID) {
			r.replaceReport(submission, result)
		}
		if after, _ := assignment.findBest(submissions.listSubmissions(player, labID)); after != before {
			changes = append(changes, MarkChange{Player: player, Lab: labID, Before: before, After: after})
		}
	}
	if len(changes) > 0 {
		pin.Regraded = now.UTC()
		pin.Changes = changes
	}
	pin.Unconfirmed = r.unpinnedOnly && len(changes) > 0
	r.versions.putPin(pin, version)
	result.Changes = append(result.Changes, changes...)
}

func (r *Regrade) replaceReport(submission Submission, result *RegradeResult) {
	report := r.reports[submission.Number]
	result.GradedCount++
	if report.Passed != submission.Report.Passed {
		result.FlippedCount++
	}
	if !reflect.DeepEqual(report, submission.Report) {
		submission.Report = report
		r.versions.submissions.replaceSubmission(submission)
	}
}
