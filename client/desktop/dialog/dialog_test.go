package dialog_test

import (
	"errors"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
)

func newForm(title string, submit func() error) *dialog.Form {
	return &dialog.Form{Title: title, SubmitLabel: "OK", LayOutFields: func(*ui.Column) {}, Submit: submit}
}

func TestStackPushAndOpen(t *testing.T) {
	screen := desktoptest.NewScreen(t)
	stack := dialog.NewStack(screen.UI, func() {})
	emptiedCount := 0
	screen.LayOut = func() {
		if stack.LayOut() {
			emptiedCount++
		}
	}
	stack.Open(newForm("Replaced", nil), nil)
	stack.Open(newForm("Lower", nil), nil)
	stack.Push(newForm("Upper", nil), nil)
	for _, title := range []string{"Upper", "Lower"} {
		if !screen.ShowsText(title) || emptiedCount != 0 {
			t.Fatalf("expected the dialog %q, with the stack never emptied", title)
		}
		screen.TypeText("", ui.KeyEscape)
	}
	if stack.IsOpen() || emptiedCount != 1 {
		t.Errorf("IsOpen = %v and emptiedCount = %d, expected false and 1", stack.IsOpen(), emptiedCount)
	}
}

func TestFormShowsErrorThenOpensSuccessor(t *testing.T) {
	screen := desktoptest.NewScreen(t)
	stack := dialog.NewStack(screen.UI, func() {})
	screen.LayOut = func() { stack.LayOut() }
	submitErr := errors.New("disk full")
	stack.Open(newForm("First", func() error {
		if submitErr == nil {
			stack.Push(newForm("Second", nil), nil)
		}
		return submitErr
	}), nil)
	screen.ClickText("OK")
	screen.WaitForText("Disk full.")
	submitErr = nil
	screen.ClickText("OK")
	screen.WaitForText("Second")
	screen.ClickText("Close")
	if stack.IsOpen() {
		t.Error("the submitted form is still on the stack")
	}
}

func TestNumberFieldParseValue(t *testing.T) {
	field := dialog.NewNumberField("Bits", 1, 1, 32)
	// An expected value of 0 stands for an error.
	for text, expected := range map[string]uint32{
		" 010 ": 10, //nolint:gocritic // The spaces are part of the test.
		"0X1f":  31, "0b101": 5, "32": 32, "33": 0, "0": 0, "-1": 0, "": 0, "4294967297": 0,
	} {
		field.Text = text
		if actual, err := field.ParseValue(); actual != expected || (err != nil) != (expected == 0) {
			t.Errorf("ParseValue(%q) = %d, %v; expected %d", text, actual, err, expected)
		}
	}
}

func TestMatchesQuery(t *testing.T) {
	for query, expected := range map[string]bool{"": true, "ADD half": true, "half full": false} {
		if actual := dialog.MatchesQuery("Half adder", query); actual != expected {
			t.Errorf("MatchesQuery(%q) = %v, expected %v", query, actual, expected)
		}
	}
}
