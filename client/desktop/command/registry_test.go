package command_test

import (
	"testing"

	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
)

func TestRegistryDisablesKeyAndButton(t *testing.T) {
	var notices notice.Log
	registry := command.NewRegistry(&input.KeyLabels{input.Paste: "Ctrl+V"}, &notices)
	runCount := 0
	isEnabled := false
	registry.Register(input.Paste, command.Command{
		Run:            func() { runCount++ },
		DisabledReason: command.Require(func() bool { return isEnabled }, "Copy first."),
	})
	registry.RunActions(input.Paste.Set() | input.Jump.Set())
	entries := notices.Entries()
	if runCount != 0 || !registry.NewButton(input.Paste).Disabled || len(entries) != 1 ||
		entries[0].Text != "Copy first." {
		t.Fatalf("a disabled command ran %d times, with the notices %v", runCount, entries)
	}
	isEnabled = true
	button := registry.NewButton(input.Paste)
	button.OnClick()
	registry.RunActions(input.Paste.Set())
	if runCount != 2 || button.Disabled || button.Key != "Ctrl+V" {
		t.Errorf("an enabled command ran %d times, expected 2; its button is %+v", runCount, button)
	}
}

func TestRegistryRejectsDuplicate(t *testing.T) {
	registry := command.NewRegistry(&input.KeyLabels{}, &notice.Log{})
	registry.Register(input.Copy, command.Command{Run: func() {}})
	defer func() {
		if recover() == nil {
			t.Error("the second Register did not panic")
		}
	}()
	registry.Register(input.Copy, command.Command{Run: func() {}})
}
