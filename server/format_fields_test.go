package server_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/labdata"
)

// fieldDump prints every stored field of a world under a fixed label. It uses no reflection, so a
// field that is renamed in Go and then loads as zero changes the output, and a safe rename does not.
type fieldDump struct {
	*fixture
	text strings.Builder
}

func (d *fieldDump) printLine(format string, values ...any) {
	fmt.Fprintf(&d.text, format+"\n", values...)
}

func (d *fieldDump) printBlocks(blocks *world.Batch) {
	if blocks.Size() == 0 {
		return
	}
	d.printLine("blocks in %v", blocks.Bounds())
	d.must(blueprint.Write(&d.text, blocks, blocks.Bounds()))
}

// printFile prints what the store holds of a world that no server has open.
func (d *fieldDump) printFile(lastPlayer world.PlayerID) {
	file, _, err := store.Open(d.ctx, d.config.World, nil)
	d.must(err)
	s := file.Settings()
	d.printLine(
		"settings: generator %d, terrain %q, preset of %d bytes, seed %d",
		s.Generator,
		s.Terrain,
		len(s.Preset),
		s.Seed,
	)
	d.printLine("  circuits %d by %d in %d layers", s.CircuitsX, s.CircuitsZ, s.CircuitLayers)
	d.printLine("  fingerprint %s, join code %s, teacher code %s", s.Identity.Fingerprint(), s.JoinCode, s.TeacherCode)
	for id := world.SystemPlayerID + 1; id <= lastPlayer; id++ {
		b, isStored := file.GetBody(id)
		d.printLine("body %d: stored %v, feet %d %d %d, rise %d", id, isStored, b.Feet.X, b.Feet.Y, b.Feet.Z, b.Rise)
		d.printLine("  yaw %d, pitch %d, on ground %v, flying %v", b.Look.Yaw, b.Look.Pitch, b.OnGround, b.Flying)
	}
	d.must(file.ScanBatchRange(d.ctx, 1, 1000, d.printLogged))
	d.must(file.Close())
}

func (d *fieldDump) printLogged(e store.LoggedBatch) {
	d.printLine("batch %d at %v by %d, seq %d: %d blocks", e.Number, e.Time.UTC(), e.Player, e.Seq, e.Batch.Size())
	for _, flip := range e.Batch.Flips {
		d.printLine("  flip %v: on %v, value %d", flip.Pos, flip.On, flip.Value)
	}
	for _, change := range e.Batch.SpeedChanges {
		d.printLine("  speed %v: %d, steps %d", change.Pos, change.Speed, change.Steps)
	}
}

// printServer prints what a running server has loaded.
func (d *fieldDump) printServer() {
	class := d.Class()
	rules := class.Rules()
	assignments, current := class.ListAssignments()
	d.printLine(
		"class: frozen %v, chat off %v, roster %v, current %q",
		rules.Frozen,
		rules.ChatOff,
		class.HasRoster(),
		current,
	)
	for _, a := range assignments {
		d.printLine("assignment %s: deadline %v", a.Lab, a.Deadline.UTC())
	}
	d.printLine("presence: key %s, shared %v", d.Presence().Key, d.Presence().Shared)
	for _, p := range class.ListPeople() {
		d.printPerson(p, assignments)
	}
	tool := d.joinAsTool()
	for _, n := range slices.Sorted(maps.Keys(rules.Plots)) {
		p := rules.Plots[n]
		d.printLine("plot %d: name %q, owners %v, guests %v, public %v", p.Number, p.Name, p.Owners, p.Guests, p.Public)
		box := rules.Grid.Box(n)
		box.Min.Y = rules.Grid.Ground + 1
		box.Max.Y = rules.Grid.Ground + 8
		blocks, err := tool.Export(d.ctx, box)
		d.must(err)
		d.printBlocks(blocks)
	}
	chips, err := tool.Export(d.ctx, world.Box{Min: world.Pos{X: -20, Y: 72, Z: -20}, Max: world.Pos{X: 20, Y: 72, Z: 20}})
	d.must(err)
	d.printBlocks(chips)
	d.printRollbacks()
}

func (d *fieldDump) printPerson(p classroom.Person, assignments []classroom.Assignment) {
	d.printLine(
		"person %d: name %q, id %q, role %v, banned %v, muted %v",
		p.Player,
		p.Name,
		p.ID,
		p.Role,
		p.Banned,
		p.Muted,
	)
	d.printLine("  code %q, device %q", p.Code, p.Device)
	d.printLine("  joined %v, hand %v, question %q", p.Joined.UTC(), p.Hand.UTC(), p.Question)
	for _, a := range assignments {
		status, best := d.Class().FindBestSubmission(p.Player, a)
		progress := d.Class().GetProgress(p.Player, a.Lab)
		d.printLine("  lab %s: status %q, receipt %q", a.Lab, status, best.Receipt)
		d.printLine("    started %v, corner %v, attempts %d", progress.Started, progress.Corner, progress.Attempts)
		d.printLine("    passed %v, gates %d, delay %d", progress.Passed, progress.Gates, progress.Delay)
	}
	for _, s := range d.Class().ListSubmissions(p.Player, "") {
		d.printLine(
			"submission %d: player %d, lab %s, time %v, receipt %s",
			s.Number,
			s.Player,
			s.Lab,
			s.Time.UTC(),
			s.Receipt,
		)
		d.printLine("  session %d, seq %d", s.Request.Session, s.Request.Seq)
		d.printReport(s.Report)
		work, err := d.Class().LoadWork(d.ctx, s.Number)
		d.must(err)
		d.printBlocks(work)
	}
}

func (d *fieldDump) printReport(r labdata.Report) {
	d.printLine("  passed %v, problem %q, gates %d, delay %d", r.Passed, r.Problem, r.Gates, r.Delay)
	d.printLine("  hidden rows %d, of which failed %d", r.HiddenRows, r.HiddenFailed)
	for _, failure := range r.Failures {
		d.printLine("  failed row %d", failure.Row)
		for _, input := range failure.Inputs {
			d.printLine("    input %s: text %q, number %d", input.Name, input.Text, input.Number)
		}
		for _, output := range failure.Wrong {
			d.printLine("    output %s: expected %s, actual %s", output.Name, output.Expected, output.Actual)
		}
	}
}

func (d *fieldDump) printRollbacks() {
	page, err := d.History().List(d.ctx, history.Filter{})
	d.must(err)
	for _, entry := range page.Entries {
		if r := entry.Rollback; r != nil {
			d.printLine("rollback %d: player %d, plot %d, after %d, to %v", r.ID, r.Player, r.Plot, r.After, r.To.UTC())
			d.printLine("  undoes %d, undone %v", r.Undoes, r.Undone)
		}
	}
}

// openAndDumpFields starts the server of a stored world, and returns all that it loaded.
func (r *fixture) openAndDumpFields(lastPlayer world.PlayerID) string {
	dump := &fieldDump{fixture: r}
	dump.printFile(lastPlayer)
	r.startServer()
	r.waitUntil(nil, "the stored erasure to finish", func() bool {
		unfinished, err := r.History().ListUnfinishedErasures(r.ctx)
		r.must(err)
		return len(unfinished) == 0
	})
	dump.printServer()
	return dump.text.String()
}
