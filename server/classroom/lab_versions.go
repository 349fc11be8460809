package classroom

import (
	"errors"
	"maps"
	"slices"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/world"
)

// ErrVersionConflict means that work was graded by another version of a lab than its other submissions.
// Nothing was changed, and the caller grades again.
var ErrVersionConflict = errors.New("the lab's submissions were graded by another version of its tests")

// labPin is the version of a lab that graded all of its submissions. It is stored with the first submission and
// replaced by a regrade, each time in the same transaction as the reports.
type labPin struct {
	Key    int64  `json:"key"`
	Lab    string `json:"lab"`
	Source string `json:"source"`
	// Regraded is the time of the latest regrade that changed a mark, and Changes lists what it changed.
	Regraded time.Time    `json:"regraded,omitzero"`
	Changes  []MarkChange `json:"changes,omitempty"`
	// Unconfirmed is set if Changes were made without a command, until the teacher regrades the lab.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// parsed is nil if this release cannot parse Source. The lab then counts as not pinned.
	parsed *lab.Lab
}

// LabVersions owns the pinned version of each lab, by which all of the lab's submissions were graded.
type LabVersions struct {
	db          *database
	assignments *AssignmentList
	submissions *SubmissionRegistry
	// pins has an entry, by lab id, for each lab that has been submitted.
	pins map[string]labPin
}

func newLabVersions(db *database, assignments *AssignmentList, submissions *SubmissionRegistry) *LabVersions {
	return &LabVersions{db: db, assignments: assignments, submissions: submissions, pins: map[string]labPin{}}
}

func (v *LabVersions) indexPin(pin *labPin) {
	pin.parsed, _ = lab.Parse(pin.Lab, []byte(pin.Source)) // See labPin.parsed.
	v.pins[pin.Lab] = *pin
}

// putPin stores pin with version as the lab's version in force.
func (v *LabVersions) putPin(pin labPin, version *lab.Lab) {
	if pin.Key == 0 {
		pin.Key = int64(len(v.pins) + 1)
	}
	pin.Lab = version.StudentView().ID
	pin.Source = version.Source()
	pin.parsed = version
	v.pins[pin.Lab] = pin
	putJSON(v.db, kindLabPin, pin.Key, &pin)
}

// ApplyPins returns the labs of files, each in the version that graded its submissions.
// A file with other tests takes effect only through a [Regrade].
func (v *LabVersions) ApplyPins(files lab.Course) lab.Course {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	course := slices.Clone(files)
	for index, file := range files {
		if pinned := v.pins[file.StudentView().ID].parsed; pinned != nil && pinned.Version() != file.Version() {
			course[index] = pinned
		}
	}
	return course
}

// pinForSubmission pins version before its lab's first submission. It returns [ErrVersionConflict]
// if the lab's submissions were graded by another version, or by an unknown one.
func (v *LabVersions) pinForSubmission(version *lab.Lab) error {
	labID := version.StudentView().ID
	pin := v.pins[labID]
	switch {
	case pin.parsed != nil && pin.parsed.Version() == version.Version():
		return nil
	case pin.parsed != nil || v.submissions.hasSubmissions(labID):
		return ErrVersionConflict
	}
	v.putPin(pin, version)
	return nil
}

// ListMarkChanges returns the time of the latest regrade that changed a mark of labID, and its changes.
func (v *LabVersions) ListMarkChanges(labID string) (time.Time, []MarkChange) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	pin := v.pins[labID]
	return pin.Regraded, slices.Clone(pin.Changes)
}

// ListUnconfirmedRegrades returns the ids of the assigned labs whose marks [LabVersions.RegradeUnpinned]
// has changed, and that the teacher has not regraded since.
func (v *LabVersions) ListUnconfirmedRegrades() (labIDs []string) {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	for _, assignment := range v.assignments.listAssignments() {
		if pin := v.pins[assignment.Lab]; pin.Unconfirmed && len(pin.Changes) > 0 {
			labIDs = append(labIDs, assignment.Lab)
		}
	}
	return labIDs
}

// deleteMarkChanges removes player from the stored results of regrades.
func (v *LabVersions) deleteMarkChanges(player world.PlayerID) {
	isOwn := func(change MarkChange) bool { return change.Player == player }
	for labID, pin := range v.pins {
		if slices.ContainsFunc(pin.Changes, isOwn) {
			pin.Changes = slices.DeleteFunc(pin.Changes, isOwn)
			v.pins[labID] = pin
			putJSON(v.db, kindLabPin, pin.Key, &pin)
		}
	}
}

// ListMissingLabs returns the sorted ids of the labs that are assigned or have submissions, and are not in course.
func (v *LabVersions) ListMissingLabs(course lab.Course) []string {
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	used := map[string]bool{}
	for _, assignment := range v.assignments.listAssignments() {
		used[assignment.Lab] = true
	}
	for submission := range v.submissions.iterateSubmissions() {
		used[submission.Lab] = true
	}
	labIDs := slices.Sorted(maps.Keys(used))
	return slices.DeleteFunc(labIDs, func(labID string) bool { return course.Find(labID) != nil })
}
