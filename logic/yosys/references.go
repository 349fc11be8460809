package yosys

import (
	"fmt"
	"regexp"
	"slices"
)

// unresolvedNamePattern matches Yosys's warning that it has made an unconnected wire of a name with a dot in it.
// Its group is that name.
var unresolvedNamePattern = regexp.MustCompile("Identifier `\\\\(\\S+\\.\\S+)' is implicitly declared")

// findUnresolvedNames returns the hierarchical names that Yosys has not resolved, according to its log.
func findUnresolvedNames(log string) map[string]bool {
	names := map[string]bool{}
	for _, match := range unresolvedNamePattern.FindAllStringSubmatch(log, -1) {
		names[match[1]] = true
	}
	return names
}

// refuseUnresolvedNames adds a problem for each wire of definition that is one of f.unresolvedNames and has an effect.
func (f *flattener) refuseUnresolvedNames(definition *module) {
	for _, named := range definition.Wires {
		if f.unresolvedNames[named.name] && slices.ContainsFunc(named.value.Bits, definition.usesNet) {
			f.problems.addProblem(fmt.Sprintf("the name %q%s is one that Yosys does not resolve: "+
				"pass the signal through a port, or declare it before its use",
				named.name, f.formatPosition(named.value.Attributes.Source)))
		}
	}
}

// usesNet reports whether bit is connected to a port of m, or to a cell that is not ignored.
func (m *module) usesNet(bit net) bool {
	for _, modulePort := range m.Ports {
		if slices.Contains(modulePort.value.Bits, bit) {
			return true
		}
	}
	for _, child := range m.Cells {
		if childType := cellTypes[child.value.Type]; childType != nil && childType.role == roleIgnored {
			continue
		}
		for _, connection := range child.value.Connections {
			if slices.Contains(connection.value, bit) {
				return true
			}
		}
	}
	return false
}
