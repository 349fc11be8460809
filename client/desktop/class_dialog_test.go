package desktop

import (
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/desktoptest"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
)

func TestClassPanelDoubleClickKeepsFreeze(t *testing.T) {
	server := desktoptest.StartServer(t, "classroom")
	teacher, err := client.Join(t.Context(), client.Options{Link: server.TeacherLink(), Name: "Grace", Radius: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer teacher.Close()
	staff := newDriverForClient(t, teacher)
	staff.commands.RunActions(input.Class.Set())
	start := time.Now()
	clickAt := func(label string, elapsed time.Duration) {
		staff.updateUntilTrue(label, func() bool { return staff.showsText(label) })
		x, y, _ := staff.ui.FindText(label)
		click := input.State{Input: ui.Input{X: x, Y: y, Down: true, Pressed: true}, Focused: true}
		staff.update(click, start.Add(elapsed))
		staff.waitForTasks()
	}
	clickAt("Freeze", 0)
	clickAt("Thaw", 150*time.Millisecond)
	if !server.Class().Rules().Frozen {
		t.Fatal("the double click thawed the class")
	}
	clickAt("Thaw", time.Second)
	if server.Class().Rules().Frozen {
		t.Error("a later click did not thaw the class")
	}
}
