package editor_test

import (
	"testing"
	"time"

	"gatecraft/assets"
	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/server"
	"gatecraft/world"
)

// fixture is a student with an editor, on a real server.
type fixture struct {
	*testing.T
	*editor.Editor
	client *client.Client
	server *server.Server
	// corner is on the ground near the player.
	corner world.Pos
}

func (b *fixture) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	s, err := server.Start(t.Context(), server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", Terrain: "flat"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return (&fixture{T: t, server: s}).joinPlayer("first")
}

func (b *fixture) joinPlayer(name string) *fixture {
	c, err := client.Join(b.Context(), client.Options{Link: b.server.Invite(), Name: name, Radius: 4})
	b.must(err)
	e := editor.New(c)
	b.Cleanup(c.Close)
	b.Cleanup(e.Close)
	for _, offset := range world.GetColumnOffsets(4) {
		b.must(c.Await(b.Context(), func() bool { return c.Blocks(c.Body().Feet.Column().Add(offset).Chunk(0)) != nil }))
	}
	return &fixture{b.T, e, c, b.server, c.Body().Feet.Block().Add(world.Pos{X: 2, Z: -12})}
}

func (b *fixture) waitForTasks() {
	for b.Poll() {
		time.Sleep(time.Millisecond)
	}
}

func (b *fixture) getPos(x, z int32) world.Pos { return b.corner.Add(world.Pos{X: x, Z: z}) }

func (b *fixture) getArea() world.Box { return world.BoxOf(b.getPos(-10, -14), b.getPos(36, 36)) }

// copyAll returns a clip of every part in the fixture's area.
func (b *fixture) copyAll() (clip editor.Clip) {
	b.Copy(b.NewView().Select(b.getArea()), func(parts *world.Batch, err error) {
		b.must(err)
		clip = editor.NewClip(parts)
	})
	b.waitForTasks()
	return clip
}

func (b *fixture) dragWire(from, to world.Pos) error {
	batch, err := b.NewView().Route(editor.Endpoint{Pos: from}, editor.Endpoint{Pos: to}, world.Block{})
	if err != nil {
		return err
	}
	return b.Apply(batch)
}

func (b *fixture) passesTable(c editor.Clip, rows string) bool {
	device, err := c.Plan("built").Start()
	b.must(err)
	parsed, err := table.Parse("rows", []byte(rows), device.Pins(), table.Settle)
	b.must(err)
	result, err := parsed.Check(b.Context(), device)
	b.must(err)
	return result.Passed
}

func (b *fixture) loadExample(name string) (editor.Clip, string) {
	text, err := assets.Example(name)
	b.must(err)
	rows, err := assets.Example(name + ".csv")
	b.must(err)
	parsed, err := circuit.ParseBlueprint(name, text)
	b.must(err)
	clip, err := editor.NewClipFromBlueprint(parsed)
	b.must(err)
	return clip, string(rows)
}

// waitUntilSettled probes with the teacher's link until every construct in the area has settled.
func (b *fixture) waitUntilSettled() {
	b.waitForTasks()
	tool, err := client.Join(b.Context(), client.Options{Link: b.server.TeacherLink()})
	b.must(err)
	defer tool.Close()
	_, _, err = tool.Probe(b.NewView().Select(b.getArea()).Parts, nil).Wait(b.Context())
	b.must(err)
}
