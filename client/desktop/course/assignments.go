package course

import (
	"gatecraft/client/desktop/tool"
	"gatecraft/world/classrules"
)

// assignmentTracker opens a lab when the teacher assigns it.
type assignmentTracker struct {
	*Dependencies
	controller *labController
	tutorial   *Tutorial

	lastFetched   labListVersion
	lastAnnounced assignmentKey
	// pendingPanelID is an assigned lab whose panel has yet to open, and pendingCameraID one that has yet to be shown.
	pendingPanelID, pendingCameraID string
}

type assignmentKey struct {
	labID string
	plot  classrules.PlotNumber
}

// labListVersion changes whenever the list of labs must be fetched again.
type labListVersion struct {
	assignment  assignmentKey
	revision    uint32
	resumeCount int
}

func (t *assignmentTracker) detectChange() {
	status := t.Client.Status()
	assignment := assignmentKey{status.Lab, status.Plot}
	version := labListVersion{assignment, status.LabRevision, t.Client.Resumes()}
	if version == t.lastFetched || version.revision == 0 {
		return
	}
	t.lastFetched = version
	t.controller.fetchLabs(func(err error) {
		if err == nil {
			t.announceAssignment(assignment)
		}
	})
}

func (t *assignmentTracker) announceAssignment(assignment assignmentKey) {
	lab := t.Labs.findLab(assignment.labID)
	if lab == nil || !lab.Progress.Started || assignment == t.lastAnnounced || t.Client.Role() != classrules.Student {
		return
	}
	t.lastAnnounced = assignment
	t.pendingPanelID = lab.ID
	t.Notices.ShowNotice(lab.Title + " is assigned, and laid out on your plot.")
	t.tutorial.releaseEmptySite()
}

// openPending waits for a drag, a paste or a dialog to end, and then opens the panel of the assigned lab.
// The camera also waits for the tutorial and for a freeze.
func (t *assignmentTracker) openPending() {
	if t.Toolbox.IsDragging() || t.Toolbox.Active() == tool.Paste || t.Dialogs.IsOpen() {
		return
	}
	if lab := t.Labs.findLab(t.pendingPanelID); lab != nil && lab.Progress.Started {
		t.pendingCameraID = lab.ID
		t.controller.openPanel(lab)
	}
	t.pendingPanelID = ""
	if t.pendingCameraID == "" || t.tutorial.isActive || t.Client.Rules().IsFrozen(t.Client.Role()) {
		return
	}
	if lab := t.Labs.current; lab != nil && lab.ID == t.pendingCameraID {
		t.controller.showLab(lab)
	}
	t.pendingCameraID = ""
}
