package blueprint

import (
	"bufio"
	"fmt"
	"strings"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// sectionWriter writes the sections for the designs that a blueprint uses.
type sectionWriter struct {
	// designs are those that have a section, each after all that it holds.
	designs []*world.Design
	sources map[*world.Design]designSource
	bodies  map[*world.Design]*Blueprint
}

func newSectionWriter(main *Blueprint) (*sectionWriter, error) {
	var placed []*world.Design
	for _, entry := range main.legend {
		placed = append(placed, entry.Design)
	}
	sections := &sectionWriter{sources: map[*world.Design]designSource{}, bodies: map[*world.Design]*Blueprint{}}
	blocks := main.countExpandedBlocks()
	isUsed := map[string]bool{}
	copies := map[string]int{}
	for _, design := range world.ListNestedDesigns(placed...) {
		if err := design.CheckUnsealed(); err != nil {
			return nil, err
		}
		source := getDesignSource(design)
		if design.Memory != nil && needsContentsSection(design.Memory) {
			source.section = design.Kind.String()
		}
		if name := source.section; name != "" {
			for isUsed[source.section] {
				copies[name]++
				source.section = fmt.Sprintf("%s~%d", name, copies[name]+1)
			}
			isUsed[source.section] = true
			sections.designs = append(sections.designs, design)
		}
		sections.sources[design] = source
		var err error
		if circuit := design.Circuit; circuit != nil {
			blocks += circuit.Blocks.Size()
			sections.bodies[design], err = layOutBlocks(circuit.Blocks, world.Box{Max: circuit.Blocks.Bounds().Max}, circuit)
		} else if design.Netlist != nil {
			err = world.CheckText("a netlist's format", design.Netlist.Format, world.MaxChipNameBytes)
		}
		switch {
		case err != nil:
			return nil, err
		case blocks > MaxBlocks:
			return nil, errTooManyBlocks
		case len(sections.designs) > MaxSections:
			return nil, errTooManySections
		}
	}
	return sections, nil
}

// countExpandedBlocks is the [Blueprint.Size] that a laid-out blueprint has once it is read back.
func (b *Blueprint) countExpandedBlocks() (count int) {
	for _, row := range b.rows {
		for _, cell := range row.cells {
			if entry := &b.legend[cell.legendIndex]; entry.Design != nil && entry.piece == wholeRow {
				count += entry.Design.Length() - 1
			}
		}
	}
	return count + b.Size()
}

func (s *sectionWriter) writeSections(out *bufio.Writer) {
	for _, design := range s.designs {
		header := formatValue(s.sources[design].section)
		if header == "=" {
			header = `"="`
		}
		if design.Memory == nil && s.sources[design].section != design.Name {
			header += " called=" + formatValue(design.Name)
		}
		switch {
		case design.Circuit != nil:
			fmt.Fprintf(out, "\n%s %s\n", chipKeyword, header)
			s.bodies[design].writeBody(out, s.sources)
		case design.Netlist != nil:
			fmt.Fprintf(out, "\n%s %s format=%s\n", netlistKeyword, header,
				formatValue(strings.TrimPrefix(design.Netlist.Format, ".")))
			writeNetlist(out, design.Netlist.Text)
		default:
			fmt.Fprintf(out, "\n%s %s\n", contentsKeyword, header)
			for line := range hexfile.FormatLines(design.Memory) {
				fmt.Fprintln(out, line)
			}
		}
		fmt.Fprintln(out, endKeyword)
	}
	if len(s.designs) > 0 {
		fmt.Fprintln(out)
	}
}

func writeNetlist(out *bufio.Writer, text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		line = strings.TrimSuffix(line, "\n")
		if isEndLine([]byte(line)) || strings.HasPrefix(line, escapePrefix) {
			line = escapePrefix + line
		}
		fmt.Fprintln(out, line)
	}
}
