package server_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// Every third column of a bench is for gates and chips, which all face east. So there is no loop, and all comes to
// rest.
const benchColumns, benchRows = 18, 6

// randomPlayer is a client of a faultInjection. It performs random student actions.
type randomPlayer struct {
	*simulatedNetwork
	random  *rand.Rand
	options client.Options
	c       *client.Client
	editor  *editor.Editor
	// gate is where the actor stays near. Nobody else builds on bench, which held found when the editor was made.
	gate  world.Pos
	bench world.Box
	found *world.Batch
	clip  editor.Clip
	chip  *world.Design
	// lab is the box of the lab that the actor hands in, if any, and answer the place of its one gate.
	lab    world.Box
	answer world.Pos

	tags       map[string]*client.Receipt
	submitting sync.WaitGroup
	receiptsMu sync.Mutex
	// receipts are those that were given for submissions, and unsure counts the submissions that a clean stop cut short.
	receipts         []string
	unconfirmedCount int
}

func stopped(err error) bool {
	closeError, ok := errors.AsType[*protocol.CloseError](err)
	return ok && closeError.Reason == protocol.Stopping
}

// join joins, as a student does again after the server was stopped. It reports whether that worked.
func (a *randomPlayer) join() bool {
	c, err := client.Join(a.ctx, a.options)
	if err != nil {
		return false
	}
	a.Cleanup(c.Close)
	a.c, a.editor = c, editor.New(c)
	a.Cleanup(a.editor.Close)
	if a.found, err = c.Export(a.ctx, a.bench); err != nil && !stopped(err) {
		a.Errorf("%s cannot read the bench: %v", c.Name(), err)
	}
	return err == nil
}

func (a *randomPlayer) performAction(until time.Time) {
	var controls world.Controls
	for ; time.Now().Before(until) || a.c.Err() != nil && a.ctx.Err() == nil; time.Sleep(world.Tick) {
		if err := a.c.Err(); err != nil {
			if !stopped(err) {
				a.Errorf("%s was put out: %v", a.c.Name(), err)
				return
			}
			a.join()
			continue
		}
		if way := a.gate.Center().Sub(a.c.Body().Feet.Vec()); way.Length() > 12 {
			controls = world.Controls{Keys: world.KeyForward, Look: world.LookAlong(way)}
		} else if a.random.IntN(20) == 0 {
			controls = world.Controls{
				Keys: world.Keys(a.random.Uint32()) &^ world.KeyFly,
				Look: world.Look{Yaw: uint16(a.random.Uint32())},
			}
		}
		a.c.Move(controls)
		a.editor.Poll()
		operations := []func(){
			a.build,
			a.build,
			a.build,
			a.build,
			a.flip,
			a.flip,
			a.tag,
			a.tag,
			a.copy,
			a.paste,
			a.placeChip,
			a.undo,
			a.redo,
			a.submit,
		}
		if i := a.random.IntN(3 * len(operations)); i < len(operations) {
			operations[i]()
		}
	}
}

func (a *randomPlayer) pickPosition() world.Pos {
	return a.bench.Min.Add(world.Pos{X: a.random.Int32N(benchColumns), Z: a.random.Int32N(benchRows)})
}

func (a *randomPlayer) column(p world.Pos) int32 { return (p.X - a.bench.Min.X) % 3 }

// apply ignores the editor's refusals, which change nothing.
func (a *randomPlayer) apply(batch *world.Batch) {
	if box := batch.Bounds(); a.bench.Extend(box.Min).Extend(box.Max) == a.bench {
		_ = a.editor.Apply(batch)
	}
}

func (a *randomPlayer) build() {
	at := a.pickPosition()
	blocks := []world.Block{
		{},
		{Kind: world.Wire},
		{Kind: world.Wire},
		{Kind: world.Wire},
		{Kind: world.Switch},
		{Kind: world.Lamp},
	}
	if a.column(at) == 2 {
		blocks = []world.Block{
			{},
			{Kind: world.Not, Facing: world.East},
			{Kind: world.Xor, Facing: world.East},
			{Kind: world.Nand, Facing: world.East},
		}
	}
	a.apply(world.Place(at, blocks[a.random.IntN(len(blocks))]))
}

func (a *randomPlayer) flip() {
	for range 20 {
		if at := a.pickPosition(); a.c.Block(at).Kind == world.Switch {
			a.c.Flip(at)
			return
		}
	}
}

// tag makes an edit that can be found in the log, where others build too.
func (a *randomPlayer) tag() {
	label := fmt.Sprint("tag ", a.c.ID(), " ", len(a.tags))
	a.tags[label] = a.c.Place(
		a.gate.Add(world.Pos{X: a.random.Int32N(3), Y: benchHeight + 2, Z: -8}),
		world.Block{Kind: world.Lamp, Label: label},
	)
}

// copy takes some parts to paste, and packs them as a chip if they make one.
func (a *randomPlayer) copy() {
	s := a.editor.NewView().Select(world.BoxOf(a.pickPosition(), a.pickPosition()))
	if s.IsEmpty() || a.column(s.Box.Min) != 0 {
		return
	}
	a.editor.Copy(s, func(parts *world.Batch, err error) {
		if err != nil || a.column(parts.Bounds().Min) != 0 {
			return
		}
		a.clip = editor.NewClip(parts)
		if design, err := a.clip.Labelled().Plan("chip").Pack(); err == nil && design.Length() < benchRows {
			a.chip = design
		}
	})
}

func (a *randomPlayer) paste() {
	if at := a.pickPosition(); a.clip.Blocks != nil {
		a.apply(a.clip.BuildPasteBatch(at.Toward(world.West, int(a.column(at)))))
	}
}

func (a *randomPlayer) placeChip() {
	if at := a.pickPosition(); a.chip != nil {
		a.apply(world.Place(at.Toward(world.East, int(2-a.column(at))), a.chip.Block(world.East)))
	}
}

func (a *randomPlayer) undo() { a.revert(a.editor.Undo) }
func (a *randomPlayer) redo() { a.revert(a.editor.Redo) }

func (a *randomPlayer) revert(step func() (int, error)) {
	if kept, _ := step(); kept > 0 && a.c.Err() == nil {
		a.Errorf("%s is told that someone has changed %d blocks of the bench", a.c.Name(), kept)
	}
}

// submit submits a right or a wrong answer, and builds on without waiting.
func (a *randomPlayer) submit() {
	if a.lab == (world.Box{}) || a.random.IntN(2) == 0 {
		return
	}
	c := a.c
	right := a.random.IntN(2) == 0
	c.Place(
		a.answer,
		world.Block{Kind: map[bool]world.Kind{true: world.Not, false: world.Buffer}[right], Facing: world.East},
	)
	a.submitting.Go(func() {
		report, err := c.SubmitLab(a.ctx, "not", a.lab)
		a.recordSubmission(report, err, right)
	})
}

func (a *randomPlayer) recordSubmission(report labdata.Report, err error, right bool) {
	a.receiptsMu.Lock()
	defer a.receiptsMu.Unlock()
	switch {
	case stopped(err):
		a.unconfirmedCount++
	case err != nil && err.Error() == "that was not checked: wait a second between checks":
	case err != nil || report.Passed != right:
		a.Errorf("an answer that is right: %v was graded %+v: %v", right, report, err)
	default:
		a.receipts = append(a.receipts, report.Receipt.Code)
	}
}
