package scope

import (
	"context"
	"slices"

	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/world"
)

// speedControl is the circuit that the speed commands last acted on.
type speedControl struct {
	// parts identify its constructs, and current is the speed of the first.
	parts   []world.Pos
	current world.Speed
	// revision counts local changes, so that a reply requested before a change is discarded.
	revision int
}

func (c *speedControl) reset() { *c = speedControl{revision: c.revision + 1} }

func (c *speedControl) setParts(parts []world.Pos) {
	c.parts = parts[:min(len(parts), world.MaxBatchSpeedChanges)]
}

// Speed returns the speed of the circuit under control, which is 0 at normal speed.
func (s *Scope) Speed() world.Speed { return s.speed.current }

func (s *Scope) registerSpeedCommands() {
	register := func(action input.Action, stepCount uint8, change func(world.Speed) world.Speed) {
		s.Commands.Register(action, command.Command{Run: func() { s.changeSpeed(change, stepCount) }})
	}
	register(input.Pause, 0, togglePause)
	register(input.Step, 1, func(world.Speed) world.Speed { return world.Paused })
	register(input.Slower, 0, func(speed world.Speed) world.Speed { return speed - 1 })
	register(input.Faster, 0, func(speed world.Speed) world.Speed { return speed + 1 })
}

func togglePause(speed world.Speed) world.Speed {
	if speed == world.Paused {
		return 0
	}
	return world.Paused
}

// DetectSpeed takes control of the circuit of parts if it was left paused, slowed or accelerated.
func (s *Scope) DetectSpeed(parts []world.Pos) {
	if len(parts) == 0 || !s.canInspect(parts[0]) {
		return
	}
	revision := s.speed.revision
	s.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		traces, err := s.Client.Inspect(ctx, []world.ProbePoint{{Pos: parts[0]}})
		return func() {
			if err == nil && revision == s.speed.revision && traces[0].Speed != 0 {
				s.speed.setParts(parts)
				s.speed.current = traces[0].Speed
			}
		}
	})
}

// selectSpeedTarget takes control of the subject. Without one it keeps its circuit, or else takes the open lab.
func (s *Scope) selectSpeedTarget() {
	subject := s.Workspace.Subject()
	blocks := s.Editor.NewView()
	if box, isOpen := s.GetLabBounds(); isOpen && subject.IsEmpty() && len(s.speed.parts) == 0 {
		subject = blocks.Select(box)
	}
	if !subject.IsEmpty() {
		s.speed.setParts(slices.DeleteFunc(slices.Clone(subject.Parts), func(pos world.Pos) bool {
			return len(subject.Parts) > 1 && blocks.Block(pos).Kind.Role().Conducts()
		}))
	}
}

// changeSpeed applies change to the speed that the server reports, and then runs stepCount ticks.
func (s *Scope) changeSpeed(change func(world.Speed) world.Speed, stepCount uint8) {
	s.selectSpeedTarget()
	parts := s.speed.parts
	if len(parts) == 0 {
		s.Notices.ShowNotice("Point at a circuit or select one first.")
		return
	}
	s.speed.revision++
	s.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		// The client reports a refusal of either request as a notice.
		traces, err := s.Client.Inspect(ctx, []world.ProbePoint{{Pos: parts[0]}})
		if err != nil {
			return func() {}
		}
		speed := min(max(change(traces[0].Speed), world.Paused), world.TopSpeed)
		if err := s.Client.SetSpeed(parts, speed, stepCount).Wait(ctx); err != nil {
			return func() {}
		}
		return func() {
			s.speed.current = speed
			s.speed.revision++
		}
	})
}
