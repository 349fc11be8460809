package yosys

import (
	"regexp"
	"strings"
)

const (
	rangeSyntax    = `\[[^\]]*\]\s*`
	variableSyntax = `([A-Za-z_]\w*)\s*((?:` + rangeSyntax + `)*)(?:=[^,;]*)?`
)

var (
	// declarationPattern matches variables with at most one packed range. Its first groups are that and the variables.
	declarationPattern = regexp.MustCompile(`\b(?:reg|logic|bit|integer|int|function(?:\s+automatic)?)\b\s*` +
		`(?:signed\b\s*)?(` + rangeSyntax + `)?(` + variableSyntax + `(?:,\s*` + variableSyntax + `)*)`)
	// variablePattern matches one of those variables. Its groups are the name and the unpacked ranges.
	variablePattern       = regexp.MustCompile(variableSyntax)
	ascendingRangePattern = regexp.MustCompile(`^\[\s*[01]\s*:\s*[^\s01\]]|^\[\s*0\s*:\s*1|^\[\s*1\s*:\s*1\d`)
)

// declaration describes a vector, or a memory of vectors.
type declaration struct {
	// dimensionCount is the number of indices that select a word.
	dimensionCount int
	// isAscending says that the highest bit of a word has the index 0 or 1.
	isAscending bool
}

// declarationReader finds the declarations of a source, in the order of its text.
type declarationReader struct {
	code []byte
	// matches has the matches of declarationPattern that are not yet in declarations.
	matches      [][]int
	declarations map[string]declaration
}

func newDeclarationReader(code []byte) *declarationReader {
	return &declarationReader{
		code: code, matches: declarationPattern.FindAllSubmatchIndex(code, -1), declarations: map[string]declaration{},
	}
}

// findDeclaration returns the last declaration of name before offset, which must not decrease between calls.
func (r *declarationReader) findDeclaration(name string, offset int) (found declaration, exists bool) {
	for len(r.matches) > 0 && r.matches[0][0] < offset {
		match := r.matches[0]
		r.matches = r.matches[1:]
		isAscending := match[2] >= 0 && ascendingRangePattern.Match(r.code[match[2]:match[3]])
		for _, variable := range variablePattern.FindAllStringSubmatch(string(r.code[match[4]:match[5]]), -1) {
			r.declarations[variable[1]] = declaration{strings.Count(variable[2], "["), isAscending}
		}
	}
	found, exists = r.declarations[name]
	return found, exists
}
