package server_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/grading"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// secretLab has the number 3735928559, or 0xdeadbeef, only in its hidden test, and the word "secret" only in its
// solution.
const secretLab = `id = "copy"
title = "Copy"
instructions = "Show A on Y."
inputs = ["A:32"]
outputs = ["Y:32"]
tests = "A,Y\n1,1"
hidden = "A,Y\n3735928559,0xdeadbeef"
solution = '''
gatecraft blueprint 1
A = number label=A width=32
Y = display label=Y width=32
b = bus label=secret
layer 0
A b Y
'''
`

func (r *fixture) writeLab(text string) {
	r.must(os.MkdirAll(filepath.Join(r.config.World, "labs"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.config.World, "labs", "copy.toml"), []byte(text), 0o600))
}

func (r *fixture) fetchLabs(c *client.Client) []labdata.StudentView {
	r.Helper()
	briefs, err := c.Labs(r.ctx)
	r.must(err)
	return briefs
}

func getPositionNearSpawn(c *client.Client) world.Pos {
	return c.Body().Feet.Block().Add(world.Pos{X: 3, Y: 1, Z: 3})
}

func TestLabProgressSurvivesRestart(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.join("Ada")
	not := r.fetchLabs(c)[0]
	corner := getPositionNearSpawn(c)
	var plot world.BatchBuilder
	plot.SetAll(not.Start(), corner)
	c.Apply(plot.Batch())
	r.must(c.StartLab(r.ctx, not.ID, corner))
	check := func() labdata.Report {
		report, err := c.CheckLab(r.ctx, not.ID, not.Box(corner))
		r.must(err)
		return report
	}
	wire := corner.Add(world.Pos{X: 2, Y: labdata.PinLayer, Z: not.Size.Z / 2})
	r.paste(c, "layer 0\n"+strings.Repeat("+ ", int(not.Size.X)-4), wire)
	if report := check(); report.Passed || len(report.Failures) != 2 ||
		report.Failures[1].Wrong[0] != (labdata.Mismatch{Name: "Y", Expected: "0", Actual: "1"}) {
		t.Fatalf("a plain wire gives %+v", report)
	}
	c.Place(wire, world.Block{Kind: world.Not, Facing: world.East})
	if report := check(); !report.Passed || report.Gates != 1 || report.Delay != 1 {
		t.Fatalf("a NOT gate gives %+v", report)
	}
	if after, err := c.Export(r.ctx, not.Box(corner)); err != nil || after.At(wire.Step(world.West)).On {
		t.Errorf("the check flipped the student's own switch, or %v", err)
	}

	c.Close()
	r.must(r.Close())
	r.startServer()
	expected := labdata.Progress{Started: true, Corner: corner, Attempts: 2, Passed: true, Gates: 1, Delay: 1}
	if actual := r.fetchLabs(r.join("Ada")); actual[0].Progress != expected || actual[1].Progress != (labdata.Progress{}) {
		t.Errorf("after a restart the progress is %+v, then %+v", actual[0].Progress, actual[1].Progress)
	}
	if actual := r.fetchLabs(r.join("Bo"))[0].Progress; actual != (labdata.Progress{}) {
		t.Errorf("another player has the progress %+v", actual)
	}
}

func TestLabCheckEnforcesReachAndRate(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.join("Ada")
	near := getPositionNearSpawn(c)
	refused := func(id string, box world.Box) string {
		_, err := c.CheckLab(r.ctx, id, box)
		refusal, _ := errors.AsType[client.Refusal](err)
		return string(refusal)
	}
	far := near.Add(world.Pos{X: 200})
	for expected, actual := range map[string]string{
		"out of reach":      refused("not", world.BoxOf(far, far)),
		"at most 64 blocks": refused("not", world.BoxOf(near, far)),
		"has no lab":        refused("nothing", world.BoxOf(near, near)),
	} {
		if !strings.Contains(actual, expected) {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
	attempts := 0
	for ; !strings.Contains(refused("not", world.BoxOf(near, near)), "wait a second"); attempts++ {
		r.must(r.ctx.Err())
	}
	if actual := r.fetchLabs(c)[0].Progress; attempts < grading.CheckBurst-1 ||
		actual != (labdata.Progress{Attempts: attempts}) {
		t.Errorf("after %d checks the progress is %+v", attempts, actual)
	}
}

func TestHiddenTestsAndSolutionsAreNotSent(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	r.must(r.Close())
	r.writeLab(secretLab)
	r.startServer()
	at := getPositionNearSpawn(r.join("Bo"))
	r.paste(
		r.joinAsTool(),
		"A = number label=A width=32\nY = display label=Y width=32\nt = tap width=4 facing=east\nlayer 0\nA t Y",
		at,
	)

	c := r.dialAs("Ada", 1)
	var wire []byte
	ask := func(request *protocol.Request) {
		c.send(request)
		for {
			m, err := protocol.Read(c.stream, protocol.MaxServerMessage)
			r.must(err)
			wire = protocol.Append(wire, m)
			if _, done := m.(*protocol.Result); done {
				return
			}
		}
	}
	ask(&protocol.Request{Seq: 1, Verb: protocol.Labs})
	ask(
		&protocol.Request{
			Seq:  2,
			Verb: protocol.CheckLab,
			Data: protocol.PackLab("copy", world.BoxOf(at, at.Add(world.Pos{X: 2}))),
		},
	)
	for text, sent := range map[string]bool{
		"Show A on Y.": true, `"HiddenFailed":1,"HiddenRows":1`: true,
		"3735928559": false, "deadbeef": false, "secret": false, "blueprint": false, `"Given"`: false,
	} {
		if bytes.Contains(wire, []byte(text)) != sent {
			t.Errorf("%s is on the wire: %v", text, !sent)
		}
	}
}

func TestInvalidLabFailsStartWithLineNumber(t *testing.T) {
	t.Parallel()
	r := &fixture{TB: t, config: server.Config{World: t.TempDir(), Listen: "127.0.0.1:0"}}
	for expected, text := range map[string]string{
		"copy.toml:2: the key":            strings.Replace(secretLab, "title", "tilte", 1),
		"copy.toml:8: the solution fails": strings.Replace(secretLab, "A b Y", "A . b Y", 1),
	} {
		r.writeLab(text)
		if _, err := server.Start(t.Context(), r.config); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestWorldWithoutProgressTableStoresProgress(t *testing.T) {
	t.Parallel()
	r := &fixture{TB: t, ctx: t.Context(), config: server.Config{World: t.TempDir(), Listen: "127.0.0.1:0"}}
	r.must(os.CopyFS(r.config.World, os.DirFS("testdata/format-1-chips")))
	r.startServer()
	c := r.joinAsTool()
	corner := world.Pos{X: -5, Y: 80}
	r.must(c.StartLab(r.ctx, "not", corner))
	c.Close()
	r.must(r.Close())
	r.startServer()
	if actual := r.fetchLabs(r.joinAsTool())[0].Progress; actual != (labdata.Progress{Started: true, Corner: corner}) {
		t.Errorf("got %+v", actual)
	}
}
