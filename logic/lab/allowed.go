package lab

import (
	"slices"

	"gatecraft/world"
)

// findForbiddenPart returns the name of a part that the lab does not allow, if block is one or contains one at any
// depth. container is the chip that directly contains it, or nil.
func (l *Lab) findForbiddenPart(block world.Block) (name string, container *world.Design) {
	if name := l.getForbiddenName(block); name != "" {
		return name, nil
	}
	for _, design := range world.ListNestedDesigns(block.Design) {
		if design.Circuit == nil {
			continue
		}
		for _, inner := range design.Circuit.Blocks.Palette {
			if name := l.getForbiddenName(inner); name != "" {
				return name, design
			}
		}
	}
	return "", nil
}

func (l *Lab) getForbiddenName(block world.Block) string {
	switch {
	case block.Design != nil && block.Design.Netlist != nil && !l.view.Netlists:
		return netlistName
	case isRestricted(block.Kind) && !slices.Contains(l.view.Allowed, block.Kind):
		return block.Kind.String()
	}
	return ""
}

// netlistName stands for netlist chips among the allowed parts.
const netlistName = "netlist"

// isRestricted reports whether an answer may use k only if the lab lists it.
func isRestricted(k world.Kind) bool {
	return k.Role().IsGate() || k.Role().IsTimed() || k == world.RAM || k == world.ROM
}
