package chat_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/chat"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/ui"
)

func TestPanelKeepsLineUntilSent(t *testing.T) {
	screen := desktoptest.NewScreen(t)
	var sentLines []string
	sendErr := errors.New("chat is off")
	panel := chat.NewPanel(screen.UI, &notice.Log{}, func(line string) error {
		sentLines = append(sentLines, line)
		return sendErr
	})
	screen.LayOut = func() { panel.LayOut(500) }
	panel.OpenInput()
	screen.TypeText(" hello ", ui.KeyEnter)
	if !panel.IsTyping() || !screen.ShowsText("Chat is off.") {
		t.Fatal("a failed send closed the field or showed no error")
	}
	sendErr = nil
	screen.TypeText("", ui.KeyEnter)
	if panel.IsTyping() || !slices.Equal(sentLines, []string{"hello", "hello"}) {
		t.Errorf("IsTyping = %v after sending %q, expected false after two attempts", panel.IsTyping(), sentLines)
	}
}

func TestPanelHidesExpiredEntries(t *testing.T) {
	screen := desktoptest.NewScreen(t)
	var log notice.Log
	panel := chat.NewPanel(screen.UI, &log, nil)
	screen.LayOut = func() { panel.LayOut(500) }
	startTime := time.Now()
	log.Update([]client.Message{{From: "Ada", Text: "hi"}, {Text: "saved"}}, startTime)
	log.Update(nil, startTime.Add(8*time.Second))
	if !screen.ShowsText("Ada: hi") || screen.ShowsText("Saved.") {
		t.Error("after 8 s, expected the message and not the notice")
	}
	panel.OpenInput()
	if !screen.ShowsText("Saved.") {
		t.Error("the history is hidden while typing")
	}
}
