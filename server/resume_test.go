package server_test

import (
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

func (n *simulatedNetwork) sendHome() {
	_, err := n.Do(n.ctx, consolePrincipal, classrules.Command{Action: classrules.SendHome})
	n.must(err)
}

func TestTeleportDuringDisconnectSurvivesResume(t *testing.T) {
	runSimulatedNetwork(t, server.Config{Terrain: "classroom"}, func(t *testing.T, n *simulatedNetwork) {
		c, host := n.player(n.Invite(), "student")
		home := c.Body().Feet
		for round := range 3 {
			walkForward(c, world.KeyLeft, 60)
			walkForward(c, 0, 20)
			n.setFaults(networkFaults{cut: host})
			n.sendHome()
			time.Sleep(20 * time.Second)
			n.setFaults(networkFaults{})
			time.Sleep(20 * time.Second)
			if c.Resumes() != round+1 || c.Body().Feet != home {
				t.Fatalf("after %d resumes the student is at %v, and home is %v", c.Resumes(), c.Body().Feet.Block(), home.Block())
			}
		}
	})
}

func TestTeleportSurvivesCrash(t *testing.T) {
	runSimulatedNetwork(t, server.Config{Terrain: "classroom"}, func(t *testing.T, n *simulatedNetwork) {
		c, _ := n.player(n.Invite(), "student")
		// The bodies are saved after five seconds, and not again before the crash.
		walkForward(c, world.KeyLeft, 110)
		n.sendHome()
		time.Sleep(time.Second)
		walkForward(c, world.KeyForward, 20)
		walkForward(c, 0, 20)
		expected := c.Body().Feet
		n.crash(time.Second)
		time.Sleep(30 * time.Second)
		if c.Resumes() != 1 || c.Body().Feet != expected {
			t.Errorf(
				"after %d resumes the student is at %v, and was at %v",
				c.Resumes(),
				c.Body().Feet.Block(),
				expected.Block(),
			)
		}
	})
}

func TestSubmissionWithLostReceiptCountsOnce(t *testing.T) {
	for name, outage := range map[string]func(*simulatedNetwork){
		"resuming": func(n *simulatedNetwork) { time.Sleep(20 * time.Second); n.setFaults(networkFaults{}) },
		"a crash":  func(n *simulatedNetwork) { n.crash(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			runSimulatedNetwork(t, server.Config{Terrain: "classroom"}, func(t *testing.T, n *simulatedNetwork) {
				class := &classFixture{fixture: n.fixture}
				class.runCommand(
					classrules.Command{Action: classrules.Assign, Lab: "not", Deadline: time.Now().Add(10 * time.Second)},
				)
				c, host := n.player(n.Invite(), "student")
				box, at := solveNotLab(class, c, world.Block{Kind: world.Not, Facing: world.East})
				n.setFaults(networkFaults{mute: host})
				reports := make(chan labdata.Report, 1)
				go func() {
					report, _ := c.SubmitLab(n.ctx, "not", box)
					reports <- report
				}()
				time.Sleep(time.Second)
				broken := c.Break(at)
				time.Sleep(time.Second)
				if c.Block(at).Kind != world.Air {
					t.Error("an edit does not show while a submission waits")
				}
				outage(n)
				n.must(broken.Wait(n.ctx))
				report := <-reports
				kept := n.Class().ListSubmissions(c.ID(), "not")
				if len(kept) != 1 || !report.Passed || report.Receipt.Code != kept[0].Receipt || report.Receipt.Late ||
					n.Class().GetProgress(c.ID(), "not").Attempts != 1 {
					t.Errorf("the student has %+v, and the server %+v", report, kept)
				}
			})
		})
	}
}

func TestUndoSurvivesRejectionCrashAndPendingEdits(t *testing.T) {
	runSimulatedNetwork(t, server.Config{}, func(t *testing.T, n *simulatedNetwork) {
		c, host := n.player(n.Invite(), "student")
		e := editor.New(c)
		at := world.Pos{X: 2, Y: 70}
		defer e.Close()
		undo := func() {
			kept, err := e.Undo()
			n.must(err)
			if kept > 0 {
				t.Fatal("the undo leaves a block alone")
			}
		}
		rest := func() { n.waitUntil(c, "the editor", func() bool { return !e.Poll() }) }
		time.Sleep(time.Second)
		n.must(e.Apply(world.Place(at, world.Block{Kind: world.Sand})))
		rest()

		// The freeze overtakes the undo.
		undo()
		(&classFixture{fixture: n.fixture}).runCommand(classrules.Command{Action: classrules.Freeze})
		rest()
		if c.Block(at).Kind != world.Sand || !e.CanUndo() || e.CanRedo() {
			t.Fatal("an undo that was refused cannot be tried again")
		}
		(&classFixture{fixture: n.fixture}).runCommand(classrules.Command{Action: classrules.Unfreeze})
		time.Sleep(time.Second)

		n.setFaults(networkFaults{cut: host})
		for i := range uint32(100) {
			n.must(e.Apply(world.Place(at, world.Block{Kind: world.Clock, Every: 100 + i})))
		}
		for range 100 {
			undo()
		}
		n.crash(time.Second)
		rest()
		if n.blockAt(c, at).Kind != world.Sand {
			t.Fatalf("with the clocks undone there is %+v", n.blockAt(c, at))
		}
		undo()
		if n.blockAt(c, at).Kind != world.Air {
			t.Error("the first edit was not undone")
		}
	})
}

func TestEditorWaitsForChunks(t *testing.T) {
	runSimulatedNetwork(t, server.Config{}, func(t *testing.T, n *simulatedNetwork) {
		c := n.joinWith(client.Options{Link: n.Invite(), Name: "student", Radius: 8, Dialer: n.dialer()})
		n.setFaults(networkFaults{cut: n.hosts})
		e := editor.New(c)
		ground := world.Pos{X: 50, Y: 63}
		defer e.Close()
		if c.Loaded(ground) || e.Apply(world.Place(ground, world.Block{Kind: world.Sand})) == nil {
			t.Error("an edit was made whose undoing would leave a hole in the ground")
		}
	})
}
