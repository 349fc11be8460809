package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/engine"
	"gatecraft/internal/parallel"
	"gatecraft/logic"
	"gatecraft/logic/lab"
	"gatecraft/logic/layout"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var workloadScale = flag.Float64("everyday", 0.02, "the size of the everyday operations, where 1 is the usual")

func scaleCount(baseCount int) int { return int(float64(baseCount) * *workloadScale) }

var workloadKinds = []world.Kind{world.Wire, world.Wire, world.Wire, world.Not, world.Air, world.Xor, world.And}

// writeTermLog writes a term's single edits, which the students make thirty at a time, each on their own plot.
func writeTermLog(t *testing.T, directory string, grid classrules.Grid, students, edits int) {
	file, _, err := store.Open(t.Context(), directory, store.RequireExisting)
	must(t, err)
	must(t, file.StartWriting(t.Context()))
	random := rand.New(rand.NewPCG(1, 2))
	chunks := map[world.ChunkPos]*world.Chunk{}
	startTime := time.Now().Add(-time.Duration(edits) * time.Second)
	for n := range edits {
		lesson := n / 3000
		who := (lesson*30 + random.IntN(30)) % students
		pos := grid.Box(classrules.PlotNumber(who + 1)).Min.Add(world.Pos{X: random.Int32N(24), Y: 80, Z: random.Int32N(24)})
		block := world.Block{Kind: workloadKinds[n%len(workloadKinds)]}
		if chunks[pos.Chunk()] == nil {
			chunks[pos.Chunk()] = &world.Chunk{Version: 1}
		}
		chunks[pos.Chunk()].Set(pos.Cell(), block)
		author := engine.Author{
			Player:  world.PlayerID(who + 1),
			Session: engine.SessionID(uint64(lesson*students+who+1) * 0x9e3779b97f4a7c15),
		}
		edit := engine.Edit{Seq: uint32(n % 3000), Packed: world.Place(pos, block).Pack()}
		file.Append(engine.AcceptedEdit{Number: uint64(n + 1), Author: author, Edit: edit},
			startTime.Add(time.Duration(n)*time.Second/4), func() {})
	}
	point := &engine.Checkpoint{Batch: uint64(edits), Signals: logic.New(1).Snapshot()}
	for pos, chunk := range chunks {
		point.Chunks = append(point.Chunks, engine.SavedChunk{Pos: pos, Chunk: chunk, HasCircuits: layout.New(chunk) != nil})
	}
	file.Checkpoint(point, func() {})
	must(t, file.Close())
}

// It logs the times that docs/performance.md gives.
func TestEverydayTeaching(t *testing.T) {
	stopwatch := newStopwatch(t)
	students := scaleCount(200)
	text := []byte("ID,Name\n")
	for i := range students {
		text = fmt.Appendf(text, "%d,Student %x\n", i, i*7919%10007)
	}
	stopwatch.measureCommand("roster import", "roster", "import", writeTempFile(t, "roster.csv", string(text)))
	stopwatch.measureStart()
	for _, version := range stopwatch.Labs()[:5] {
		must(t, stopwatch.Class().Assign(classroom.Assignment{Lab: version.StudentView().ID}, false))
		submitAll(stopwatch, version)
	}
	grid := stopwatch.Class().Rules().Grid
	must(t, stopwatch.Close())
	writeTermLog(t, stopwatch.dir, grid, students, scaleCount(100_000))

	backup := filepath.Join(t.TempDir(), "backup.db")
	stopwatch.measureCommand("world hash", "world", "hash")
	stopwatch.measureCommand("world verify", "world", "verify")
	stopwatch.measureCommand("world backup", "world", "backup", "--out", backup)
	stopwatch.measureCommand("world restore", "world", "restore", backup)
	for _, description := range []string{"automatic backup", "the same, with nothing new"} {
		stopwatch.measure(
			description,
			func() error { _, err := worldcopy.BackUpIfChanged(t.Context(), stopwatch.dir, time.Now()); return err },
		)
	}
	stopwatch.measureStart()
	for _, path := range strings.Fields("class map join roster labs history history?player=2 backups programs health " +
		"marks.csv person?id=2 person.zip?id=2 rollback?player=2&before=1") {
		stopwatch.measurePage(path)
	}
	stopwatch.measureClassCommand(classrules.Command{Action: classrules.Regrade})
	runLesson(stopwatch, max(scaleCount(30), 1))
	stopwatch.measureClassCommand(classrules.Command{Action: classrules.Delete, People: []world.PlayerID{2}})
	stopwatch.measurePage("history")
	if _, err := stopwatch.Class().GetPerson(2); err == nil || len(stopwatch.Class().ListPeople()) != students-1 {
		t.Errorf("%d of %d students are left", len(stopwatch.Class().ListPeople()), students)
	}
	stopwatch.measure("stop", stopwatch.Close)
}

// runLesson has some students join, and sends commands about them.
func runLesson(stopwatch *stopwatch, present int) {
	command := classrules.Command{Action: classrules.NewCodes}
	for _, person := range stopwatch.Class().ListPeople()[:present] {
		command.People = append(command.People, person.Player)
	}
	cards := stopwatch.measureClassCommand(command).Cards
	clients := make([]*client.Client, present)
	stopwatch.measure("students join", func() error {
		errs := make([]error, present)
		parallel.For(30, present, func(i int) {
			link := stopwatch.Invite()
			link.Code = cards[i].Code
			clients[i], errs[i] = client.Join(stopwatch.Context(), client.Options{Link: link, Radius: 3})
			if errs[i] == nil {
				errs[i] = clients[i].Await(stopwatch.Context(), func() bool { return clients[i].Status().LabRevision > 0 })
			}
		})
		return errors.Join(errs...)
	})
	stopwatch.measureClassCommand(classrules.Command{Action: classrules.Assign, Lab: stopwatch.Labs()[5].StudentView().ID})
	for _, action := range []classrules.Action{classrules.Gather, classrules.Freeze, classrules.Unfreeze,
		classrules.SendHome} {
		stopwatch.measureClassCommand(classrules.Command{Action: action})
	}
	stopwatch.measurePage("class")
	stopwatch.measurePage("health")
	for _, gameClient := range clients {
		gameClient.Close()
	}
}

// submitAll has every student hand in a lab's solution.
func submitAll(stopwatch *stopwatch, version *lab.Lab) {
	var work world.BatchBuilder
	work.SetAll(version.Solution(), world.Pos{Y: 64})
	blocks := work.Batch()
	report, err := version.Check(stopwatch.Context(), blocks)
	must(stopwatch.T, err)
	for _, person := range stopwatch.Class().ListPeople() {
		_, _, err := stopwatch.Class().
			Submit(person.Player, classroom.Request{Seq: uint32(len(stopwatch.Class().ListSubmissions(person.Player, "")))},
				version, time.Now(), blocks, report)
		must(stopwatch.T, err)
	}
}

// It logs the times that docs/performance.md gives.
func TestEverydayBuilding(t *testing.T) {
	stopwatch := newStopwatch(t)
	stopwatch.measureStart()
	var gameClient *client.Client
	stopwatch.measure("join", func() (err error) {
		gameClient, err = client.Join(t.Context(), client.Options{Link: stopwatch.TeacherLink(), Name: "builder", Radius: 8})
		if err != nil {
			return err
		}
		return gameClient.Await(t.Context(), func() bool {
			return gameClient.Loaded(world.Pos{X: 64, Y: 100, Z: 64}) && gameClient.Loaded(world.Pos{X: -64, Y: 100, Z: -64})
		})
	})
	defer gameClient.Close()
	// Rows of wires and gates, with a space around each.
	var rows world.BatchBuilder
	for i := range int32(scaleCount(20_000)) {
		block := world.Block{Kind: world.Wire}
		if i%4 == 3 {
			block = world.Block{Kind: world.Not, Facing: world.East}
		}
		rows.Set(world.Pos{X: i%100 - 50, Y: 100 + i/5000*2, Z: i/100%50*2 - 50}, block)
	}
	blocks := rows.Batch()
	e := editor.New(gameClient)
	defer e.Close()
	box := editor.SelectPlacedParts(blocks).Box
	edit := func(description string, left int, do func() error) {
		stopwatch.measure(description, func() error {
			err := do()
			for e.Poll() || len(gameClient.Unshown()) > 0 {
				time.Sleep(10 * time.Millisecond)
			}
			return err
		})
		found, err := gameClient.Export(t.Context(), box)
		must(t, err)
		if found.Size() != left {
			t.Fatalf("%s leaves %d blocks, not %d", description, found.Size(), left)
		}
	}
	edit("paste", blocks.Size(), func() error { return e.Apply(blocks) })
	edit("undo", 0, func() error { _, err := e.Undo(); return err })
	edit("redo", blocks.Size(), func() error { _, err := e.Redo(); return err })
	edit("select and copy", blocks.Size(), func() error {
		e.Copy(e.NewView().Select(box), func(_ *world.Batch, err error) { must(t, err) })
		return nil
	})
	corner := func(pos world.Pos) string { return fmt.Sprintf("%d,%d,%d", pos.X, pos.Y, pos.Z) }
	stopwatch.measureCommand("export", "export", "--from="+corner(box.Min), "--to="+corner(box.Max))
	stopwatch.measurePage(fmt.Sprintf("rollback?player=%d&before=1", gameClient.ID()))
	edit("roll back", 0, func() error {
		_, err := stopwatch.History().RollBack(t.Context(), history.Target{Player: gameClient.ID(), Before: 1})
		return err
	})
	stopwatch.measure("stop", stopwatch.Close)
}
