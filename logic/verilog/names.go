package verilog

import (
	"fmt"
	"regexp"
	"strings"

	"gatecraft/logic/chip"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// mayBeKeyword matches every keyword of Verilog and of SystemVerilog.
	mayBeKeyword = regexp.MustCompile(`^[a-z][a-z_]+[01]?$`)
)

// nameScope allocates unique identifiers.
type nameScope map[string]bool

// allocateName returns the identifier nearest to a name. An escaped one means the same as it would plain.
func (s nameScope) allocateName(name string) string {
	name = strings.Map(func(r rune) rune {
		// Some tools expand macros and comments even in an escaped name, or take a leading * for a wildcard.
		if r <= ' ' || r > '~' || strings.ContainsRune("`\"*/\\", r) {
			return '_'
		}
		return r
	}, name)
	unique := name
	for n := 2; s[unique] || unique == ""; n++ {
		unique = fmt.Sprint(name, "_", n)
	}
	s[unique] = true
	if !identifier.MatchString(unique) || mayBeKeyword.MatchString(unique) {
		return `\` + unique + " "
	}
	return unique
}

// formatComment returns name with only the characters that are safe in a comment.
func formatComment(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(nameScope{}.allocateName(name), `\`))
}

// formatExpression returns what a gate computes from nets with the given names.
func formatExpression(p *chip.Part, names []string) string {
	terms := make([]string, len(p.In))
	for i, net := range p.In {
		terms[i] = names[net]
	}
	var plain string
	switch p.Op {
	case chip.And, chip.Nand, chip.High:
		plain = joinTerms(terms, " & ", "1'b1")
	case chip.Or, chip.Nor, chip.Join:
		plain = joinTerms(terms, " | ", "1'b0")
	case chip.Xor, chip.Xnor:
		plain = joinTerms(terms, " ^ ", "1'b0")
	default:
		rows := make([]string, len(p.Rows))
		for r, row := range p.Rows {
			var factors []string
			for i, term := range terms {
				if row[i] != '-' {
					factors = append(factors, "~"[row[i]-'0':]+term)
				}
			}
			rows[r] = joinTerms(factors, " & ", "1'b1")
		}
		plain = joinTerms(rows, " | ", "1'b0")
	}
	if p.Op.Inverts() {
		return "~(" + plain + ")"
	}
	return plain
}

func joinTerms(terms []string, operator, empty string) string {
	if len(terms) == 0 {
		return empty
	}
	return strings.Join(terms, operator)
}

func formatBit(on bool) string {
	if on {
		return "1'b1"
	}
	return "1'b0"
}
