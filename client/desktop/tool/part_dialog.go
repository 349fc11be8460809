package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

var errPartChanged = errors.New("that part has been changed meanwhile")

// openPartDialog edits the label and the settings of the subject, which must be one part.
func openPartDialog(w *Workspace) {
	if w.SubjectBlock().Kind == world.Air {
		w.Notices.ShowNotice("Select or point at just one part to label it.")
		return
	}
	subject := w.Subject()
	firstPos := slices.MinFunc(subject.Parts, func(a, b world.Pos) int {
		return cmp.Compare(w.Client.Block(a).Piece, w.Client.Block(b).Piece)
	})
	form := newPartForm(w.Client.Block(firstPos))
	applyWithState := func(parts *world.Batch) {
		form.block.State = parts.At(firstPos).State
		block, err := form.parseBlock()
		if err != nil {
			w.Notices.ShowError(err)
			return
		}
		w.ApplyBatch(world.Place(firstPos, block))
	}
	w.Dialogs.Open(&dialog.Form{
		Title:        wording.FormatBlockName(form.block),
		SubmitLabel:  "Apply",
		LayOutFields: func(c *ui.Column) { form.layOut(c, w.Client.LogicInterval()) },
		Submit: func() error {
			if _, err := form.parseBlock(); err != nil {
				return err
			}
			if w.Client.Block(firstPos) != form.block {
				return errPartChanged
			}
			w.FetchParts(subject, applyWithState)
			return nil
		},
	}, &form.label)
}

// partForm holds the fields for the settings of block. Those that do not apply to its kind are nil.
type partForm struct {
	block                   world.Block
	label                   ui.Field
	colorIndex              int
	ticks, width, lowestBit *dialog.NumberField
	memory                  *memoryForm
}

func newPartForm(block world.Block) *partForm {
	f := &partForm{block: block, colorIndex: int(block.Color)}
	f.label = ui.Field{Text: block.Label, MaxBytes: world.MaxLabelBytes}
	if block.Kind.Role().IsTimed() {
		f.ticks = dialog.NewNumberField("Ticks", block.Every, 1, world.MaxEvery)
	}
	if block.Kind.HasWidth() {
		f.width = dialog.NewNumberField("Bits", uint32(block.Width), 1, world.BusBits)
	}
	if block.Kind == world.Tap {
		f.lowestBit = dialog.NewNumberField("Lowest bit", uint32(block.Bit), 0, world.BusBits-1)
	}
	if block.Design != nil && block.Design.Memory != nil {
		f.memory = newMemoryForm(block.Design)
	}
	return f
}

func (f *partForm) layOut(c *ui.Column, logicInterval time.Duration) {
	c.AddField("Label", &f.label)
	if role := f.block.Kind.Role(); role.IsInput() || role.IsOutput() {
		c.AddText(ui.Small, ui.MutedColor,
			"A label makes it a pin of a chip or a truth table. Pins such as A[0] and A[1] share one bus.")
	} else if role.HasColor() {
		c.AddChoice(&f.colorIndex, append([]string{world.Plain.String()}, strings.Split(world.ColorNames(), ", ")...)...)
	}
	for _, field := range []*dialog.NumberField{f.ticks, f.lowestBit, f.width} {
		if field != nil {
			field.LayOut(c)
		}
	}
	if f.memory != nil {
		f.memory.layOut(c)
	}
	if f.ticks == nil || logicInterval <= 0 {
		return
	}
	if ticks, err := f.ticks.ParseValue(); err == nil {
		seconds := float64(ticks) * logicInterval.Seconds()
		c.AddText(ui.Small, ui.MutedColor, fmt.Sprintf("It stays on for %.3g s at a time.", seconds))
	}
}

// parseBlock returns the block with the entered settings, and as much of its state as remains valid.
func (f *partForm) parseBlock() (world.Block, error) {
	var firstErr error
	parseField := func(field *dialog.NumberField) uint32 {
		value, err := field.ParseValue()
		firstErr = cmp.Or(firstErr, err)
		return value
	}
	block := f.block
	block.Label = strings.TrimSpace(f.label.Text)
	block.Color = world.Color(f.colorIndex)
	if f.ticks != nil {
		block.Every = parseField(f.ticks)
		block.Elapsed = 0
	}
	if f.width != nil {
		block.Width = uint8(parseField(f.width))
		block.Value &= 1<<block.Width - 1
	}
	if f.lowestBit != nil {
		block.Bit = uint16(parseField(f.lowestBit))
	}
	if f.memory != nil {
		block.Design, firstErr = f.memory.parseDesign()
		if block.Design != f.block.Design {
			block.ChipState = world.ChipState{}
		}
	}
	if firstErr != nil {
		return block, firstErr
	}
	return block, block.Check()
}
