package yosys

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Yosys evaluates the value for a part of a memory word without the width of that part, so it loses a sign or a carry.
// Version 0.23 evaluates the value for an indexed part-select of a vector as unsigned, and in the width of the vector.
// An expression that states the width of its target gives the result of the standard in both cases.

var (
	// declarationWords precede an equals sign that is not a procedural assignment.
	declarationWords = strings.Fields("assign wire tri wand wor reg logic bit int integer parameter localparam")
	// nonExpressionTokens show that the text up to the next semicolon is not one expression.
	nonExpressionTokens = strings.Fields("= , '{ @ begin end else `ifdef `ifndef `elsif `else `endif")
)

// partSelectEditor collects the edits for the assignments of one file.
type partSelectEditor struct {
	// code is source after blankAllButCode.
	source, code []byte
	declarations *declarationReader
	edits        []textEdit
	// mirroredWrite is the name in the first assignment to a part of a memory word with an ascending range, if any.
	mirroredWrite *token
}

// sizePartSelectValues returns source with the width of the target stated in each assignment to a part of a memory
// word or to an indexed part-select. Lines keep their numbers. It fails for an assignment that no edit can correct.
func sizePartSelectValues(fileName string, source []byte) ([]byte, error) {
	code := blankAllButCode(source)
	e := &partSelectEditor{source: source, code: code, declarations: newDeclarationReader(code)}
	tokens := splitTokens(code)
	start := 0
	for end, last := range tokens {
		if last.text == ";" {
			e.visitStatement(tokens[start:end], last.start)
			start = end + 1
		}
	}
	if name := e.mirroredWrite; name != nil {
		return nil, fmt.Errorf("the memory %q has words with an ascending range, and Yosys would write the wrong bits "+
			"of one at %s: declare the words as [7:0] rather than [0:7], or write whole words",
			name.text, formatOffset(fileName, source, name.start))
	}
	return applyEdits(source, e.edits), nil
}

// visitStatement adds the edits for statement, which are the tokens before the semicolon at the offset end.
func (e *partSelectEditor) visitStatement(statement []token, end int) {
	operatorIndex := slices.IndexFunc(statement, func(t token) bool { return t.text == "=" || t.text == "<=" })
	if operatorIndex < 0 {
		return
	}
	target := findSelectedTarget(statement[:operatorIndex])
	valueStart := statement[operatorIndex].end
	value := statement[operatorIndex+1:]
	for len(value) > 2 && (value[0].text == "#" || value[0].text == ".") {
		// A delay stays in front of the value.
		valueStart = value[1].end
		value = value[2:]
	}
	if target == nil || !isOneExpression(value) {
		return
	}
	declared, isDeclared := e.declarations.findDeclaration(target[0].text, target[0].start)
	isPartOfWord := declared.dimensionCount > 0 && len(target) == declared.dimensionCount+2
	if isPartOfWord && declared.isAscending && e.mirroredWrite == nil {
		e.mirroredWrite = &target[0]
	}
	part := target[len(target)-1]
	isVectorRange := part.separator == ":" && len(target) == 2
	// An escaped name in the range is blank in e.code, so it could not be copied.
	hasEscapedName := bytes.Contains(e.source[part.start:part.end], []byte(`\`))
	if part.separator == "" || isVectorRange || hasEscapedName {
		return
	}
	// The conditional operator extends the value as an assignment does, and keeps a z. Braces keep out a wider context.
	// They need the exact width, which is unknown for a variable that may be a packed array.
	prefix := " 1'b1 ? ("
	suffix := fmt.Sprintf(") : $signed({(%s){1'b0}})", e.formatWidth(part))
	if isDeclared {
		prefix = " {" + prefix
		suffix += "}"
	}
	if joinLines(e.code[valueStart:end]) == "'1" {
		// Yosys gives this constant a single bit inside an expression.
		prefix += "$signed("
		suffix = ")" + suffix
	}
	e.edits = append(e.edits,
		textEdit{start: valueStart, end: valueStart, replacement: prefix},
		textEdit{start: end, end: end, replacement: suffix})
}

// formatWidth returns a constant expression for the number of elements that the range part selects.
func (e *partSelectEditor) formatWidth(part token) string {
	left := joinLines(e.code[part.start+1 : part.separatorStart])
	right := joinLines(e.code[part.separatorStart+len(part.separator) : part.end-1])
	if part.separator != ":" {
		return right
	}
	return fmt.Sprintf("(%[1]s) > (%[2]s) ? (%[1]s) - (%[2]s) + 1 : (%[2]s) - (%[1]s) + 1", left, right)
}

// findSelectedTarget returns the name and the selects at the end of tokens, or nil unless they are the target of a
// procedural assignment with at least one select.
func findSelectedTarget(tokens []token) []token {
	nameIndex := len(tokens) - 1
	for nameIndex >= 0 && tokens[nameIndex].text == "[" {
		nameIndex--
	}
	isMember := nameIndex > 0 && tokens[nameIndex-1].text == "."
	if nameIndex < 0 || nameIndex == len(tokens)-1 || isMember || containsAnyText(tokens, declarationWords) {
		return nil
	}
	return tokens[nameIndex:]
}

// isOneExpression reports whether tokens are an expression, and not the rest of a case label and a statement.
func isOneExpression(tokens []token) bool {
	conditionalCount := 0
	for _, t := range tokens {
		switch t.text {
		case "?":
			conditionalCount++
		case ":":
			conditionalCount--
		}
		if conditionalCount < 0 {
			return false
		}
	}
	return len(tokens) > 0 && !containsAnyText(tokens, nonExpressionTokens)
}
