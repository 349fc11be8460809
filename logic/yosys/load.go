// Package yosys reads Verilog and Yosys's JSON netlists into the word-level form of package rtl.
//
// [Load] works in stages. For Verilog, it first runs the user's Yosys, which writes JSON. It then parses the JSON,
// flattens the hierarchy into one netlist, replaces the nets that have several drivers with logic, sorts the cells,
// and lowers each cell to nodes.
//
// Signals have two levels. An x, and a z that nothing else drives, read as 0.
package yosys

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gatecraft/logic/rtl"
)

// The limits of a design. Counts apply to the flattened design.
const (
	maxFileBytes      = 256 << 20
	maxHierarchyDepth = 100
	// maxCellCount counts instances of modules too.
	maxCellCount = 2_000_000
	// maxConnectionBits bounds the sum of the widths of all ports, of cells and of modules.
	maxConnectionBits = 32_000_000
	maxSignalBits     = 1 << 20
	// maxPinCount bounds the sum of the widths of the top module's ports.
	maxPinCount  = 1 << 16
	maxNodeCount = 8_000_000
	// maxProductBits bounds multiplication, division and powers, whose cost grows faster than their width.
	maxProductBits = 1024
	maxMemoryDepth = 1 << 24
	maxMemoryWidth = 4096
	// maxTotalMemoryWords bounds all memories together. A word counts once for each 64 bits of its width.
	maxTotalMemoryWords = 1 << 25
)

// NeedsYosys reports whether path has the extension of Verilog, which only the program yosys can read.
func NeedsYosys(path string) bool { return getExtension(path) == ".v" || getExtension(path) == ".sv" }

func getExtension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsSource reports whether path has an extension that [Load] reads: .v, .sv or .json, in any letter case.
func IsSource(path string) bool {
	return NeedsYosys(path) || getExtension(path) == ".json"
}

// Load reads the module named top from the file at path. If top is empty, it takes the module that has the top
// attribute, or else the one with the deepest hierarchy. The design has the name of the module.
//
// A .v or .sv file needs the program yosys on PATH.
func Load(ctx context.Context, path, top string) (*rtl.Design, error) {
	if !IsSource(path) {
		return nil, fmt.Errorf("%s: expected the extension .v, .sv or .json", path)
	}
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(ctx, path, content, top)
}

// Parse is [Load] for content that is already in memory. No file need exist at path, which gives the format, the
// name in errors, and the directory of included files.
func Parse(ctx context.Context, path string, content []byte, top string) (*rtl.Design, error) {
	design, err := loadContent(ctx, path, content, top)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return design, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, maxFileBytes>>20)
	}
	return content, err
}

func loadContent(ctx context.Context, path string, content []byte, top string) (*rtl.Design, error) {
	var parsed *document
	var err error
	if getExtension(path) == ".json" {
		parsed, err = parseDocument(content)
	} else {
		parsed, err = elaborateVerilog(ctx, path, content, top)
	}
	if err != nil {
		return nil, err
	}
	return lowerDocument(ctx, parsed, top)
}

func lowerDocument(ctx context.Context, parsed *document, top string) (*rtl.Design, error) {
	flat, err := flattenDocument(ctx, parsed, top)
	if err != nil {
		return nil, err
	}
	resolveDrivers(flat)
	if err := flat.problems.toError(flat.name); err != nil {
		return nil, err
	}
	return lowerNetlist(ctx, flat)
}
