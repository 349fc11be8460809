// Package wording formats the phrases that several panels show to the player.
package wording

import (
	"fmt"
	"strings"

	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// TextIf returns text if condition is true, and otherwise the empty string.
func TextIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// FormatCount returns count followed by noun, which is pluralized unless count is 1.
func FormatCount(count int, noun string) string {
	return fmt.Sprint(count, " ", noun, TextIf(count != 1, "s"))
}

// FormatBlockName returns the name of block, capitalized as a heading.
func FormatBlockName(block world.Block) string {
	name := block.Kind.String()
	role := block.Kind.Role()
	switch {
	case block.Design != nil:
		return block.Design.Name
	case role.IsGate(), role == world.RoleChip && block.Kind != world.Chip:
		return strings.ToUpper(name)
	case block.Color != world.Plain:
		name = block.Color.String() + " " + name
	}
	return strings.TrimSuffix(ui.FormatSentence(name), ".")
}
