package blueprint

import (
	"errors"
	"strconv"
	"strings"
)

func isSpace(character byte) bool { return character == ' ' || character == '\t' }

// cutWord splits off the first word, which is empty at the end of the line.
func cutWord[T string | []byte](line T) (word, rest T) {
	start := 0
	for start < len(line) && isSpace(line[start]) {
		start++
	}
	end := start
	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	return line[start:end], line[end:]
}

// cutValue splits off an attribute's value: a word, or text in double quotes in which "" stands
// for one quote. There are no other escapes, so a backslash always means itself.
func cutValue(text string) (value, rest string, err error) {
	if text == "" || isSpace(text[0]) {
		return "", text, nil
	}
	if text[0] != '"' {
		value, rest = cutWord(text)
		return value, rest, nil
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != '"':
		case i+1 == len(text) || isSpace(text[i+1]):
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], nil
		case text[i+1] == '"':
			i++
		default:
			return "", "", errors.New(
				`text follows a closing quote: put a space after it, or write "" for a quote inside quotes`,
			)
		}
	}
	return "", "", errors.New(`a quote is never closed: add " at the end of the value`)
}

// formatValue is the inverse of cutValue.
func formatValue(value string) string {
	if !strings.ContainsAny(value, ` "`) {
		return value
	}
	return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
}

// quoteTruncated quotes word for an error message. It truncates it, because a file of the wrong type can be one huge
// word.
func quoteTruncated[T string | []byte](word T) string {
	const maxBytes = 40
	if len(word) > maxBytes {
		return strconv.Quote(strings.ToValidUTF8(string(word[:maxBytes]), "") + "…")
	}
	return strconv.Quote(string(word))
}
