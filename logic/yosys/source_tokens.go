package yosys

import (
	"regexp"
	"slices"
	"strings"
)

var (
	macroDefinitionPattern = regexp.MustCompile("`define\\b(?:\\\\\r?\n|[^\n])*")
	tokenPattern           = regexp.MustCompile("`?[\\w$]+|[=!<>]=+|[+-]:|::|'\\{|\\S")
)

// token is a word or an operator of Verilog, or a whole group in brackets. The text of a group is its opening bracket.
type token struct {
	text       string
	start, end int
	// separator is the ":", "+:" or "-:" that makes a group in square brackets a range. It is at separatorStart.
	separator      string
	separatorStart int
}

// blankAllButCode returns source with spaces in place of comments, strings, escaped names and macro definitions.
func blankAllButCode(source []byte) []byte {
	return macroDefinitionPattern.ReplaceAllFunc(commentOrStringPattern.ReplaceAllFunc(source, blankText), blankText)
}

// splitTokens returns the tokens of code that are outside all brackets.
func splitTokens(code []byte) (tokens []token) {
	depth := 0
	conditionalCount := 0
	for _, match := range tokenPattern.FindAllIndex(code, -1) {
		text := string(code[match[0]:match[1]])
		if depth == 0 {
			tokens = append(tokens, token{text: text, start: match[0]})
			conditionalCount = 0
		}
		last := &tokens[len(tokens)-1]
		last.end = match[1]
		switch {
		case text == "(" || text == "[" || text == "{" || text == "'{":
			depth++
		case text == ")" || text == "]" || text == "}":
			depth = max(depth-1, 0)
		case depth != 1:
		case text == "?":
			conditionalCount++
		case text == ":" && conditionalCount > 0:
			conditionalCount--
		case strings.HasSuffix(text, ":") && text != "::":
			last.separator = text
			last.separatorStart = match[0]
		}
	}
	return tokens
}

// joinLines returns code as one line.
func joinLines(code []byte) string { return strings.Join(strings.Fields(string(code)), " ") }

func containsAnyText(tokens []token, texts []string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(texts, t.text) })
}
