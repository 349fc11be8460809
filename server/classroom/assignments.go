package classroom

import (
	"fmt"
	"slices"
	"time"
)

// Assignment is a lab that is marked.
type Assignment struct {
	Lab string `json:"Lab"`
	// Deadline is zero if there is none. Later submissions are accepted, and marked as late.
	Deadline time.Time `json:"Deadline,omitzero"`
}

// IsLate reports whether a submission at submittedAt is late.
func (a Assignment) IsLate(submittedAt time.Time) bool {
	return !a.Deadline.IsZero() && submittedAt.After(a.Deadline)
}

// AssignmentList owns the assigned labs and their deadlines.
type AssignmentList struct {
	db       *database
	settings *settings
}

// ListAssignments returns all assignments in order of creation, and the current lab's id or "".
func (l *AssignmentList) ListAssignments() (assignments []Assignment, current string) {
	l.db.mu.Lock()
	defer l.db.mu.Unlock()
	return l.listAssignments(), l.settings.Current
}

func (l *AssignmentList) listAssignments() []Assignment { return slices.Clone(l.settings.Assignments) }

// GetAssignment returns the assignment of labID, and whether that lab is assigned. An unassigned lab keeps its
// deadline.
func (l *AssignmentList) GetAssignment(labID string) (Assignment, bool) {
	l.db.mu.Lock()
	defer l.db.mu.Unlock()
	return l.findAssignment(labID)
}

func (l *AssignmentList) findAssignment(labID string) (Assignment, bool) {
	if i := l.findAssignmentIndex(labID); i >= 0 {
		return l.settings.Assignments[i], true
	}
	return Assignment{Lab: labID, Deadline: l.settings.KeptDeadlines[labID]}, false
}

// findAssignmentIndex returns the index of the assignment of labID, or -1.
func (l *AssignmentList) findAssignmentIndex(labID string) int {
	return slices.IndexFunc(l.settings.Assignments, func(assignment Assignment) bool { return assignment.Lab == labID })
}

// Assign adds assignment and makes it the current one. For a lab that is assigned
// already it changes only the deadline if setDeadline is true, and otherwise only makes it current.
// Without setDeadline, a lab that was unassigned gets its deadline back.
func (l *AssignmentList) Assign(assignment Assignment, setDeadline bool) error {
	if year := assignment.Deadline.Year(); !assignment.Deadline.IsZero() && (year < 2000 || year > 9000) {
		return fmt.Errorf("the deadline is in the year %d: give the year with four digits", year)
	}
	return l.db.update(func() error {
		switch i := l.findAssignmentIndex(assignment.Lab); {
		case i < 0:
			if !setDeadline {
				assignment.Deadline = l.settings.KeptDeadlines[assignment.Lab]
			}
			delete(l.settings.KeptDeadlines, assignment.Lab)
			l.settings.Assignments = append(l.settings.Assignments, assignment)
			l.settings.Current = assignment.Lab
		case setDeadline:
			l.settings.Assignments[i] = assignment
		default:
			l.settings.Current = assignment.Lab
		}
		l.db.putSettings(l.settings)
		return nil
	})
}

// Unassign removes labID from the assignments and the marks. Its submissions and its deadline
// count again if it is assigned again.
func (l *AssignmentList) Unassign(labID string) error {
	return l.db.update(func() error {
		shared := l.settings
		i := l.findAssignmentIndex(labID)
		if i < 0 {
			return fmt.Errorf("the lab %.64q is not assigned", labID)
		}
		if deadline := shared.Assignments[i].Deadline; !deadline.IsZero() {
			if shared.KeptDeadlines == nil {
				shared.KeptDeadlines = map[string]time.Time{}
			}
			shared.KeptDeadlines[labID] = deadline
		}
		shared.Assignments = slices.Delete(shared.Assignments, i, i+1)
		if len(shared.Assignments) == 0 {
			shared.Current = ""
		} else if shared.Current == labID {
			shared.Current = shared.Assignments[len(shared.Assignments)-1].Lab
		}
		l.db.putSettings(l.settings)
		return nil
	})
}
