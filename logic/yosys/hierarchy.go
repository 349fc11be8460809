package yosys

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// moduleSize is the size of a module after flattening. Each count stops at one more than its limit.
type moduleSize struct{ depth, cellCount, bitCount int }

func (s *moduleSize) addCounts(cellCount, bitCount int) {
	s.cellCount = min(s.cellCount+cellCount, maxCellCount+1)
	s.bitCount = min(s.bitCount+bitCount, maxConnectionBits+1)
}

// hierarchy finds and measures the modules of a document.
type hierarchy struct {
	definitions members[module]
	modules     map[string]*module
	sizes       map[string]moduleSize
	// ancestors has the names of the modules that are being measured, outermost first.
	ancestors []string
}

func newHierarchy(parsed *document) *hierarchy {
	h := &hierarchy{definitions: parsed.Modules, modules: map[string]*module{}, sizes: map[string]moduleSize{}}
	for index := range parsed.Modules {
		h.modules[parsed.Modules[index].name] = &parsed.Modules[index].value
	}
	return h
}

// findSubmodule returns the module that a cell of the type typeName instantiates, or nil.
func (h *hierarchy) findSubmodule(typeName string) *module {
	if cellTypes[typeName] != nil {
		return nil
	}
	return h.modules[typeName]
}

// selectTop returns the name of the module to simulate, which is requestedName unless that is empty.
// It fails if that module is recursive or exceeds a limit.
func (h *hierarchy) selectTop(requestedName string) (name string, err error) {
	name = requestedName
	if name == "" {
		if name, err = h.findDefaultTop(); err != nil {
			return "", err
		}
	}
	if h.modules[name] == nil {
		return "", fmt.Errorf("there is no module %q: choose one of %s", name, h.listModules())
	}
	size, err := h.measureModule(name)
	switch {
	case err != nil:
		return "", err
	case h.modules[name].Attributes.BlackBox.isTrue():
		return "", fmt.Errorf("the module %s is a black box: give its implementation", name)
	case size.cellCount > maxCellCount:
		return "", fmt.Errorf("the module %s has more than the limit of %d cells", name, maxCellCount)
	case size.bitCount > maxConnectionBits:
		return "", fmt.Errorf("the module %s has more than the limit of %d connected bits", name, maxConnectionBits)
	}
	return name, nil
}

func (h *hierarchy) listModules() string {
	var names []string
	for _, definition := range h.definitions {
		if !isGeneratedName(definition.name) {
			names = append(names, definition.name)
		}
	}
	return fmt.Sprintf("%.*s", maxProblemLength, strings.Join(names, ", "))
}

// findDefaultTop returns the module with the top attribute, or else the largest of those with the deepest hierarchy.
func (h *hierarchy) findDefaultTop() (string, error) {
	for _, definition := range h.definitions {
		if definition.value.Attributes.Top.isTrue() {
			return definition.name, nil
		}
	}
	topName := h.definitions[0].name
	var topSize moduleSize
	for _, definition := range h.definitions {
		if definition.value.Attributes.BlackBox.isTrue() {
			continue
		}
		size, err := h.measureModule(definition.name)
		if err != nil {
			return "", err
		}
		if cmp.Or(size.depth-topSize.depth, size.cellCount-topSize.cellCount) > 0 {
			topName = definition.name
			topSize = size
		}
	}
	return topName, nil
}

func (h *hierarchy) measureModule(name string) (moduleSize, error) {
	size, isMeasured := h.sizes[name]
	if len(h.ancestors)+max(size.depth, 1) > maxHierarchyDepth {
		return size, fmt.Errorf("the module %s is nested deeper than the limit of %d levels", name, maxHierarchyDepth)
	}
	if isMeasured {
		return size, nil
	}
	if index := slices.Index(h.ancestors, name); index >= 0 {
		cycle := strings.Join(h.ancestors[index:], " > ")
		return size, fmt.Errorf("the module %s is recursive (%s > %s): remove an instance", name, cycle, name)
	}
	h.ancestors = append(h.ancestors, name)
	defer func() { h.ancestors = h.ancestors[:len(h.ancestors)-1] }()

	definition := h.modules[name]
	size.depth = 1
	size.addCounts(len(definition.Cells)+len(definition.Memories), len(definition.Wires))
	for _, modulePort := range definition.Ports {
		size.addCounts(0, len(modulePort.value.Bits)+1)
	}
	for index := range definition.Cells {
		child := &definition.Cells[index].value
		for _, connection := range child.Connections {
			size.addCounts(0, len(connection.value)+1)
		}
		if h.findSubmodule(child.Type) == nil {
			continue
		}
		childSize, err := h.measureModule(child.Type)
		if err != nil {
			return size, err
		}
		size.depth = max(size.depth, childSize.depth+1)
		size.addCounts(childSize.cellCount, childSize.bitCount)
	}
	h.sizes[name] = size
	return size, nil
}
