package course

import (
	"fmt"
	"slices"
	"strings"

	"gatecraft/client/desktop/analysis"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

const timeLayout = "Mon 2 Jan 15:04"

// labPanel shows the open lab: its instructions, its table, and the result of the last check.
type labPanel struct {
	*Dependencies
	controller *labController
}

func (p *labPanel) layOut(top, bottom float64) {
	lab := p.Labs.current
	if lab == nil {
		return
	}
	window := ui.Window{
		ID: "lab " + lab.ID, Anchor: ui.TopRight, X: p.UI.Width - ui.ScreenMargin, Y: top,
		Width: ui.SidePanelWidth, MaxHeight: bottom - top,
	}
	p.UI.LayOutWindow(window, func(c *ui.Column) { p.layOutBody(c, lab) })
}

func (p *labPanel) layOutBody(c *ui.Column, lab *labdata.StudentView) {
	state := &p.Labs.attempt
	c.AddText(ui.Strong, ui.AccentColor, lab.Title)
	check := p.Commands.NewButton(input.Check)
	check.Highlighted = !p.Labs.hasPassed()
	check.Disabled = state.isChecking
	c.AddButtons(check, ui.Button{
		Label: "Hint", Disabled: state.shownHintCount == len(lab.Hints), OnClick: func() { state.shownHintCount++ },
	})
	if lab.Assignment != nil {
		p.layOutAssignment(c, lab)
	}
	// The hints precede the report, which can fill the panel.
	for _, hint := range lab.Hints[:state.shownHintCount] {
		c.AddText(ui.Small, ui.SelectionColor, hint)
	}
	if state.report != nil {
		p.layOutReport(c, state.report)
	}
	layOutInstructions(c, lab)
	c.AddButtons(
		ui.Button{Label: "Show the plot", OnClick: func() { p.controller.showLab(lab) }},
		ui.Button{Label: "New plot", OnClick: func() { p.controller.startLab(lab) }},
		ui.Button{Label: "Close", OnClick: p.Labs.closeCurrent})
}

func layOutInstructions(c *ui.Column, lab *labdata.StudentView) {
	c.AddText(ui.Small, ui.TextColor, lab.Instructions)
	var allowed []string
	for _, kind := range lab.Allowed {
		allowed = append(allowed, strings.ToUpper(kind.String()))
	}
	c.AddText(ui.Small, ui.MutedColor, "You may use: "+strings.Join(append(allowed, "and chips made of those."), ", "))
	expected := analysis.TruthTable{Heading: lab.Heading, InputCount: lab.InputColumns, Rows: lab.Rows}
	expected.LayOut(c)
	if slices.ContainsFunc(lab.Rows, hasPulse) {
		c.AddText(ui.Small, ui.MutedColor, "C means: turn it on and then off.")
	}
}

// layOutAssignment adds the submit button, the deadline and the receipts of lab.
func (p *labPanel) layOutAssignment(c *ui.Column, lab *labdata.StudentView) {
	state := &p.Labs.attempt
	submit := p.Commands.NewButton(input.HandIn)
	submit.Highlighted = p.Labs.hasPassed() && state.report.Receipt == nil
	submit.Disabled = state.isChecking
	c.AddButtons(submit)
	c.AddText(ui.Small, ui.AccentColor, ui.FormatSentence(describeStatus(lab, p.Client.Role())))
	receipt := state.receipt
	if receipt != nil {
		c.AddText(ui.Strong, ui.SelectionColor, "Receipt "+receipt.Code)
		c.AddText(ui.Small, ui.TextColor, fmt.Sprintf("Handed in %s%s. You can hand in again, and the best counts.",
			receipt.Time.Local().Format(timeLayout), wording.TextIf(receipt.Late, ", late")))
	}
	if bestCode := lab.Assignment.Receipt; bestCode != "" && (receipt == nil || receipt.Code != bestCode) {
		c.AddText(ui.Small, ui.MutedColor, "The receipt that counts is "+bestCode+".")
	}
}

// describeStatus returns the deadline and the submission status of an assigned lab, and otherwise the progress.
func describeStatus(lab *labdata.StudentView, role classrules.Role) string {
	assignment := lab.Assignment
	switch {
	case assignment != nil:
		deadline := "assigned"
		if !assignment.Deadline.IsZero() {
			deadline = "due " + assignment.Deadline.Local().Format(timeLayout)
		}
		return deadline + wording.TextIf(role == classrules.Student, ", "+assignment.Status)
	case lab.Progress.Passed:
		return "passed with " + wording.FormatCount(lab.Progress.Gates, "gate")
	default:
		return wording.TextIf(lab.Progress.Started, "started")
	}
}

func (p *labPanel) layOutReport(c *ui.Column, report *labdata.Report) {
	isChanged := p.Labs.attempt.isChanged
	if isChanged {
		c.AddText(ui.Small, ui.AccentColor, "The plot has changed since the last check.")
	}
	if !report.Passed {
		p.layOutFailedReport(c, report)
	} else if !isChanged {
		p.layOutPassedReport(c, report)
	}
}

func (p *labPanel) layOutPassedReport(c *ui.Column, report *labdata.Report) {
	c.AddText(ui.Strong, ui.SuccessColor, "It works!")
	c.AddText(ui.Small, ui.SuccessColor,
		fmt.Sprintf("%s, with a delay of %d.", wording.FormatCount(report.Gates, "gate"), report.Delay))
	pack := ui.Button{Label: "Keep as a chip", Key: p.Commands.KeyLabel(input.Pack), Highlighted: true, OnClick: p.packLab}
	next := p.Commands.NewButton(input.Labs)
	next.Label = "Next lab"
	c.AddButtons(pack, next)
}

// packLab runs the Pack command without a selection, so that it packs the whole lab.
func (p *labPanel) packLab() {
	p.Toolbox.ClearSelection()
	p.Commands.RunActions(input.Pack.Set())
}

func (p *labPanel) layOutFailedReport(c *ui.Column, report *labdata.Report) {
	c.AddText(ui.Strong, ui.ErrorColor, "Not yet")
	if p.Labs.attempt.crossesBounds {
		c.AddText(ui.Small, ui.ErrorColor, "Your circuit crosses the edge of the plot, and only what is inside is checked.")
	}
	if report.Problem != "" {
		c.AddText(ui.Small, ui.ErrorColor, ui.FormatSentence(report.Problem))
	}
	if len(report.Failures) > 0 {
		effect := "set the inputs to it"
		if isSequential(p.Labs.current) {
			effect = "play the table as far as that row"
		}
		c.AddText(ui.Small, ui.MutedColor, "These rows are wrong. Click one to "+effect+".")
	}
	for _, failure := range report.Failures {
		area := layOutFailure(c, failure)
		if c.TakeClick(area) {
			p.controller.replayToRow(failure.Row)
		}
	}
	if report.HiddenFailed > 0 {
		c.AddText(ui.Small, ui.ErrorColor,
			fmt.Sprintf("%d of the %d hidden rows are wrong.", report.HiddenFailed, report.HiddenRows))
	}
}

// layOutFailure adds the inputs and the wrong outputs of one row, and returns their area.
func layOutFailure(c *ui.Column, failure labdata.Failure) ui.Rect {
	const padding = 6
	textWidth := c.ContentWidth - 2*padding
	var inputs []string
	for _, value := range failure.Inputs {
		inputs = append(inputs, value.Name+"="+value.Text)
	}
	heading := fmt.Sprintf("Row %d:  %s", failure.Row+1, strings.Join(inputs, "  "))
	lines := c.WrapLines(ui.Small, ui.TextColor, heading, textWidth)
	for _, mismatch := range failure.Wrong {
		text := fmt.Sprintf("%s should be %s, but is %s", mismatch.Name, mismatch.Expected, mismatch.Actual)
		lines = append(lines, c.WrapLines(ui.Small, ui.ErrorColor, text, textWidth)...)
	}
	area := c.AddRow(float64(len(lines))*ui.Small.Height() + padding)
	fill := ui.SlotColor
	if c.IsHovered(area) {
		fill = ui.ButtonColor
	}
	c.DrawPanel(area, fill)
	for i, line := range lines {
		c.DrawLine(line, area.X+padding, area.Y+padding/2+float64(i)*ui.Small.Height())
	}
	return area
}
