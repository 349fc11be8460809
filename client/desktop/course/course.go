// Package course guides a student: the tutorial, and opening, checking and submitting labs.
//
// [Labs] is the state, which other packages read. [Course] changes it on the player's commands and on the
// teacher's assignments.
package course

import (
	"gatecraft/client"
	"gatecraft/client/desktop/classroom"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// Dependencies are the collaborators of a [Course].
type Dependencies struct {
	Client    *client.Client
	Editor    *editor.Editor
	UI        *ui.UI
	View      *view.View
	Toolbox   *tool.Toolbox
	Workspace *tool.Workspace
	Commands  *command.Registry
	Dialogs   *dialog.Stack
	Notices   *notice.Log
	Scope     *scope.Scope
	Commander *classroom.Commander
	Labs      *Labs
	// TraceNet is [wiring.Analyzer.Trace].
	TraceNet func(pos world.Pos, face world.Dir) wiring.Net
	// OnInputChange is called when the course sets the inputs of a circuit.
	OnInputChange func()
}

// Course combines the tutorial, the labs and the assignments.
type Course struct {
	Tutorial *Tutorial
	Sites    *SiteFinder

	controller  *labController
	assignments assignmentTracker
	panel       labPanel
}

// New returns a course and registers its commands. home is the user directory.
func New(dependencies Dependencies, home string) *Course {
	sites := &SiteFinder{Dependencies: &dependencies}
	tutorial := &Tutorial{Dependencies: &dependencies, sites: sites, home: home}
	controller := &labController{Dependencies: &dependencies, sites: sites, tutorial: tutorial}
	controller.registerCommands()
	return &Course{
		Tutorial:    tutorial,
		Sites:       sites,
		controller:  controller,
		assignments: assignmentTracker{Dependencies: &dependencies, controller: controller, tutorial: tutorial},
		panel:       labPanel{Dependencies: &dependencies, controller: controller},
	}
}

// Update reacts to teleports and assignments. While isTyping is set, a new assignment waits to be opened.
func (c *Course) Update(isTyping bool) {
	c.controller.handleTeleport()
	c.assignments.detectChange()
	c.Sites.checkArrival()
	if !isTyping {
		c.assignments.openPending()
	}
}

// LayOut lays out the panels of the tutorial and the open lab, between the y coordinates top and bottom.
func (c *Course) LayOut(top, bottom float64) {
	tutorialBottom := c.Tutorial.layOut(top)
	c.panel.layOut(tutorialBottom, bottom)
}

// OpenAssignDialog pushes the dialog in which a teacher assigns a lab.
func (c *Course) OpenAssignDialog() { openAssignDialog(c.controller) }
