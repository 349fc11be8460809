package ui_test

import (
	"testing"

	"gatecraft/client/desktop/ui"
)

func TestFormatSentenceEndsWithOnePunctuationMark(t *testing.T) {
	for text, expected := range map[string]string{
		"the plot is full":       "The plot is full.",
		"The plot is full.":      "The plot is full.",
		"Trying to get it back…": "Trying to get it back…",
		"is the server running?": "Is the server running?",
		"Stop!":                  "Stop!",
	} {
		actual := ui.FormatSentence(text)
		if actual != expected {
			t.Errorf("FormatSentence(%q) = %q, expected %q", text, actual, expected)
		}
	}
}
