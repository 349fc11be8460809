package tick

import (
	"context"
	"errors"

	"gatecraft/engine"
	"gatecraft/logic/compile"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// ErrStopped is the error of a call that waits for a tick while the server shuts down.
var ErrStopped = errors.New("the server has stopped")

// Schedule queues call for the next tick, which runs it on the tick goroutine just before the step.
func (l *Loop) Schedule(call func(*engine.Inputs)) {
	l.inbox.update(func(p *pendingInputs) { p.calls = append(p.calls, call) })
}

// RunOnTick is [Loop.Schedule], and blocks until call has returned. If it returns an error, call may still run.
func (l *Loop) RunOnTick(ctx context.Context, call func(*engine.Inputs)) error {
	done := make(chan struct{})
	l.Schedule(func(inputs *engine.Inputs) {
		call(inputs)
		close(done)
	})
	select {
	case <-done:
		return nil
	case <-l.lifetime.Done():
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// NewInternalCommand returns a command of the server itself, with the Teacher role. token may be nil.
func NewInternalCommand(action engine.Action, token engine.Token) engine.Command {
	author := engine.Author{Player: world.SystemPlayerID, Role: classrules.Teacher}
	return engine.Command{Author: author, Action: action, Token: token, Internal: true}
}

// Submit queues action as an internal command, and blocks until it completes or the server stops.
// An edit completes once it is durable. ctx is checked only before the command is queued.
func (l *Loop) Submit(ctx context.Context, action engine.Action) (engine.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	completed := make(chan engine.Completion, 1)
	command := NewInternalCommand(action, func(result engine.Result, err error) {
		completed <- engine.Completion{Result: result, Err: err}
	})
	l.Schedule(func(inputs *engine.Inputs) { inputs.Commands = append(inputs.Commands, command) })
	select {
	case completion := <-completed:
		return completion.Result, completion.Err
	case <-l.lifetime.Done():
		return nil, ErrStopped
	}
}

// ReadRegions returns a snapshot of each of boxes, all from the same step.
func (l *Loop) ReadRegions(ctx context.Context, boxes ...world.Box) ([]*engine.RegionSnapshot, error) {
	result, err := l.Submit(ctx, engine.Read{Boxes: boxes})
	if err != nil {
		return nil, err
	}
	return result.(engine.ReadResult).Regions, nil
}

// ApplyEdit validates edit.Batch, compiles its chips and submits it. It sets edit.Packed.
func (l *Loop) ApplyEdit(ctx context.Context, edit engine.Edit) error {
	if err := edit.Batch.Check(); err != nil {
		return err
	}
	if _, err := compile.PrepareBatch(edit.Batch, session.MaxStaffEditParts); err != nil {
		return err
	}
	edit.Packed = edit.Batch.Pack()
	_, err := l.Submit(ctx, edit)
	return err
}

// Teleport passes each of teleports to the engine in one tick, or forwards it to the node of its avatar.
// It ignores those of players who are offline.
func (l *Loop) Teleport(ctx context.Context, teleports ...engine.Teleport) error {
	return l.RunOnTick(ctx, func(inputs *engine.Inputs) {
		for _, teleport := range teleports {
			switch a := l.attachments.byPlayer[teleport.Player]; {
			case a == nil:
			case a.session.Remote != nil:
				a.session.TeleportRemote(teleport)
			default:
				inputs.Commands = append(inputs.Commands, NewInternalCommand(teleport, nil))
			}
		}
	})
}

// HoldEdits sets [engine.Inputs.EditBarrier] to isHeld from the next step on, until release is called.
func (l *Loop) HoldEdits(
	ctx context.Context, isHeld func(author world.PlayerID, batch *world.Batch) bool,
) (release func(), err error) {
	release = func() { l.Schedule(func(*engine.Inputs) { l.editBarrier = nil }) }
	err = l.RunOnTick(ctx, func(*engine.Inputs) { l.editBarrier = isHeld })
	if err != nil {
		release()
	}
	return release, err
}

// RequestCheckpoint has the next step take a checkpoint, unless an earlier one is still being written.
// It does not wait for the disk.
func (l *Loop) RequestCheckpoint(ctx context.Context) error {
	return l.RunOnTick(ctx, func(inputs *engine.Inputs) { l.saver.requestCheckpoint(inputs) })
}
