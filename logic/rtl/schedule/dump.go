package schedule

import (
	"bufio"
	"fmt"
	"io"

	"gatecraft/logic/rtl"
)

// Dump writes the routines of p, with a line for each statement.
func (p *Program) Dump(destination io.Writer) error {
	out := bufio.NewWriter(destination)
	routines := [][]Statement{p.Round, p.Outputs, p.Adopt, p.Cycle, p.Fallback}
	for index, name := range []string{"round", "outputs", "adopt", "cycle", "fallback"} {
		if len(routines[index]) > 0 {
			fmt.Fprintf(out, "%s:\n", name)
			p.dumpCode(out, routines[index], "  ")
		}
	}
	return out.Flush()
}

func (p *Program) dumpCode(out *bufio.Writer, code []Statement, indent string) {
	for index := range code {
		s := &code[index]
		fmt.Fprintf(out, "%s", indent)
		if s.HasResult() {
			fmt.Fprintf(out, "%s = ", p.formatVariable(s.Result))
		}
		fmt.Fprintf(out, "%s", s.formatOperation())
		operands, count := s.Operands()
		for _, operand := range operands[:count] {
			fmt.Fprintf(out, " %s", p.formatVariable(*operand))
		}
		fmt.Fprintln(out)
		if s.Branch == nil {
			continue
		}
		p.dumpCode(out, s.Branch.Then, indent+"  ")
		if len(s.Branch.Else) > 0 {
			fmt.Fprintf(out, "%selse\n", indent)
			p.dumpCode(out, s.Branch.Else, indent+"  ")
		}
	}
}

func (s *Statement) formatOperation() string {
	switch s.Opcode {
	case Move:
		return "move"
	case ReadMemory:
		return fmt.Sprintf("read memory%d", s.Index)
	case WriteMemory:
		return fmt.Sprintf("write port%d", s.Index)
	case If:
		return "if"
	case CallSettle:
		return "settle"
	case CallFallback:
		return "fallback"
	}
	return rtl.Op(s.Opcode).String()
}

func (p *Program) formatVariable(variable Variable) string {
	index := int(variable)
	switch {
	case p.Variables[index].IsConstant:
		return fmt.Sprintf("%#x", p.Variables[index].Mask)
	case index < p.InputWords:
		return fmt.Sprint("input", index)
	case variable < p.RepeatSlot():
		return fmt.Sprint("output", index-p.InputWords)
	case variable == p.RepeatSlot():
		return "repeat"
	case variable == p.StopSlot():
		return "stop"
	case variable < p.getRegisterSlot(p.RegisterCount):
		return fmt.Sprint("register", variable-p.getRegisterSlot(0))
	case p.IsSlot(variable):
		return fmt.Sprint("slot", index)
	}
	return fmt.Sprint("t", index)
}
