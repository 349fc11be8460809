package ui

import (
	"strings"
	"unicode/utf8"
)

// FormatSentence capitalizes text, and appends a period unless text already ends with ".", "?", "!" or "…".
func FormatSentence(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	lastRune, _ := utf8.DecodeLastRuneInString(text)
	if strings.ContainsRune(".?!…", lastRune) {
		return text
	}
	return text + "."
}
