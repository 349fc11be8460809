package dialog

import (
	"fmt"
	"strconv"
	"strings"

	"gatecraft/client/desktop/ui"
)

// NumberField is a labeled text field for an integer in a range.
type NumberField struct {
	ui.Field
	label              string
	minValue, maxValue uint32
}

// NewNumberField returns a field that shows value, and accepts minValue to maxValue inclusive.
func NewNumberField(label string, value, minValue, maxValue uint32) *NumberField {
	return &NumberField{Field: ui.Field{Text: fmt.Sprint(value)}, label: label, minValue: minValue, maxValue: maxValue}
}

// LayOut adds the field to c.
func (f *NumberField) LayOut(c *ui.Column) { c.AddField(f.label, &f.Field) }

// ParseValue reads the text as decimal, as hexadecimal after 0x, or as binary after 0b.
func (f *NumberField) ParseValue() (uint32, error) {
	text := strings.ToLower(strings.TrimSpace(f.Text))
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0b") {
		base = 0
	}
	value, err := strconv.ParseUint(text, base, 32)
	if err != nil || uint32(value) < f.minValue || uint32(value) > f.maxValue {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d", f.label, f.minValue, f.maxValue)
	}
	return uint32(value), nil
}
