package tool

import (
	"cmp"
	"fmt"
	"strings"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// maxContentsTextBytes is the most that the field for a memory's contents holds.
const maxContentsTextBytes = 64 << 10

// byteOrderLabels is indexed by [hexfile.ByteOrder].
var byteOrderLabels = []string{"unset", "little", "big", "byte"}

// memoryForm holds the fields for the shape and the initial contents of a RAM or a ROM.
type memoryForm struct {
	original              *world.Design
	addressBits, dataBits *dialog.NumberField
	contents              ui.Field
	// isContentsShown is false if the original contents are too long for the field. An empty field then keeps them.
	isContentsShown bool
	byteOrderIndex  int
}

func newMemoryForm(design *world.Design) *memoryForm {
	memory := design.Memory
	f := &memoryForm{
		original:    design,
		addressBits: dialog.NewNumberField("Address bits", uint32(memory.AddressBits), 1, world.MaxAddressBits),
		dataBits:    dialog.NewNumberField("Data bits", uint32(memory.DataBits), 1, world.BusBits),
		contents:    ui.Field{Placeholder: "Words in hex, or a .hex file's path", MaxBytes: maxContentsTextBytes},
	}
	f.contents.Text, f.isContentsShown = hexfile.FormatCompact(memory, " ", maxContentsTextBytes)
	if !f.isContentsShown {
		f.contents.Placeholder = fmt.Sprintf("Leave empty to keep its %d KiB", memory.Contents.CountBytes()>>10)
	}
	return f
}

func (f *memoryForm) layOut(c *ui.Column) {
	f.addressBits.LayOut(c)
	f.dataBits.LayOut(c)
	c.AddField("Contents", &f.contents)
	text := f.getContentsText()
	dataBits, err := f.dataBits.ParseValue()
	if err == nil && dataBits > 8 && (isPath(text) || strings.HasPrefix(text, ":")) {
		c.AddText(ui.Small, ui.MutedColor, "Byte order, if this is Intel HEX:")
		c.AddChoice(&f.byteOrderIndex, byteOrderLabels...)
	}
}

func (f *memoryForm) getContentsText() string { return strings.Trim(f.contents.Text, ` "`) }

// parseDesign returns the design that the fields describe.
func (f *memoryForm) parseDesign() (*world.Design, error) {
	addressBits, addressErr := f.addressBits.ParseValue()
	dataBits, dataErr := f.dataBits.ParseValue()
	if err := cmp.Or(addressErr, dataErr); err != nil {
		return nil, err
	}
	shape := world.Memory{AddressBits: int(addressBits), DataBits: int(dataBits)}
	text := f.getContentsText()
	if text == "" && !f.isContentsShown {
		return world.NewFilledMemory(f.original.Kind, shape, f.original.Memory.NonzeroWords)
	}
	contents, err := parseMemoryContents(text)
	if err != nil {
		return nil, err
	}
	return contents.NewMemory(f.original.Kind, shape, hexfile.ByteOrder(f.byteOrderIndex))
}

// parseMemoryContents reads text as hexadecimal words or, if it looks like a path, loads that file.
func parseMemoryContents(text string) (*hexfile.File, error) {
	if isPath(text) {
		return hexfile.Load(text)
	}
	return hexfile.Parse("the contents", []byte(text))
}

func isPath(text string) bool { return strings.ContainsAny(text, `./\`) }
