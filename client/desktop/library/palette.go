package library

import (
	"fmt"
	"strings"

	"gatecraft/client/desktop/analysis"
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

const (
	paletteRowCount = 13
	// maxListedPorts and maxChipTableRows limit the description of a chip.
	maxListedPorts   = 24
	maxChipTableRows = 8
)

// palette is the dialog that lists every block, and describes the selected one.
type palette struct {
	library                      *Library
	query                        ui.Field
	selectedIndex, firstRowIndex int
	chipTables                   map[*world.Design]*analysis.TruthTable
	isDone                       bool
}

func (l *Library) openPalette() {
	p := &palette{
		library:    l,
		query:      ui.Field{Placeholder: "Search for a part or one of your chips"},
		chipTables: map[*world.Design]*analysis.TruthTable{},
	}
	l.Dialogs.Open(p, &p.query)
}

func (p *palette) LayOut(u *ui.UI) (closed bool) {
	dismissed := u.LayOutDialog("Parts", 660, p.layOutBody)
	return dismissed || p.isDone
}

func (p *palette) layOutBody(c *ui.Column) {
	if c.AddField("", &p.query) {
		p.selectedIndex = 0
	}
	blocks := SearchBlocks(p.query.Text, p.library.Chips.Designs(), p.library.Client.LogicInterval())
	if len(blocks) == 0 {
		c.AddText(ui.Body, ui.MutedColor, "Nothing has that name.")
		return
	}
	p.selectedIndex = min(max(p.selectedIndex+c.TakeListSteps(), 0), len(blocks)-1)
	p.firstRowIndex = min(max(p.firstRowIndex, p.selectedIndex+1-paletteRowCount), p.selectedIndex)
	enterPressed := c.TakeKey(ui.KeyEnter)
	var clickedAgain, submitted bool
	c.AddColumns(250,
		func(c *ui.Column) { clickedAgain = p.layOutList(c, blocks) },
		func(c *ui.Column) { submitted = p.layOutDetails(c, blocks[p.selectedIndex]) })
	if enterPressed || clickedAgain || submitted {
		p.library.Toolbox.SelectBlock(blocks[p.selectedIndex])
		p.isDone = true
	}
}

// layOutList reports whether the row that was already selected has been clicked.
func (p *palette) layOutList(c *ui.Column, blocks []world.Block) (clickedAgain bool) {
	endIndex := min(p.firstRowIndex+paletteRowCount, len(blocks))
	for i := p.firstRowIndex; i < endIndex; i++ {
		row := c.AddItem(ui.Item{
			Icon:     atlas.Get().Icon(blocks[i]),
			Title:    wording.FormatBlockName(blocks[i]),
			Note:     wording.TextIf(blocks[i].Kind == world.Chip, "your chip"),
			Selected: i == p.selectedIndex,
		})
		if c.TakeClick(row) {
			clickedAgain = i == p.selectedIndex
			p.selectedIndex = i
		}
	}
	if endIndex < len(blocks) {
		c.AddText(ui.Small, ui.MutedColor, fmt.Sprintf("Scroll or search for %d more", len(blocks)-endIndex))
	}
	return clickedAgain
}

func (p *palette) layOutDetails(c *ui.Column, block world.Block) (submitted bool) {
	c.AddText(ui.Strong, ui.TextColor, wording.FormatBlockName(block))
	c.AddText(ui.Body, ui.MutedColor, block.Kind.Spec().Help)
	submitted = c.AddSubmitButton("Take it")
	if block.Kind.Role() != world.RoleChip {
		gateTable := analysis.NewGateTable(block.Kind)
		gateTable.LayOut(c)
		return submitted
	}
	c.AddText(ui.Small, ui.TextColor, "Inputs: "+formatPorts(block.Design.Back))
	c.AddText(ui.Small, ui.TextColor, "Outputs: "+formatPorts(block.Design.Front))
	if block.Design.Kind == world.Chip {
		p.layOutChipDetails(c, block.Design)
	}
	return submitted
}

func formatPorts(ports []world.Port) string {
	var titles []string
	for _, port := range ports[:min(len(ports), maxListedPorts)] {
		titles = append(titles, port.Title())
	}
	return strings.Join(titles, ", ") + wording.TextIf(len(titles) < len(ports), ", …")
}

func (p *palette) layOutChipDetails(c *ui.Column, design *world.Design) {
	l := p.library
	c.AddButtons(
		ui.Button{Label: "Unpack", Disabled: design.Circuit == nil, OnClick: func() {
			l.unpackDesign(design)
			p.isDone = true
		}},
		ui.Button{Label: "Remove from the library", OnClick: func() { l.Notices.ShowError(l.Chips.RemoveDesign(design)) }})
	if p.isDone {
		return
	}
	c.AddText(ui.Small, ui.MutedColor,
		"To share it, place it: anyone can pick it from there. Or send them "+l.Chips.getPath(design))
	if p.chipTables[design] == nil {
		p.chipTables[design] = analysis.StartChipTable(l.Editor.Tasks, design)
	}
	if chipTable := p.chipTables[design]; chipTable.Err == nil && len(chipTable.Rows) <= maxChipTableRows {
		chipTable.LayOut(c)
	}
}
