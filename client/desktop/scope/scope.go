// Package scope is the logic analyzer: probes, their timing diagram, and the speed controls of a circuit.
package scope

import (
	"context"
	"slices"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// pollInterval is the minimum time between two inspection requests.
const pollInterval = 80 * time.Millisecond

// Dependencies are the collaborators of a [Scope].
type Dependencies struct {
	Client    *client.Client
	Editor    *editor.Editor
	UI        *ui.UI
	View      *view.View
	Workspace *tool.Workspace
	Commands  *command.Registry
	Notices   *notice.Log
	// GetNetDrivers returns the parts that drive the net under the pointer.
	GetNetDrivers func() []world.Pos
	// GetLabBounds returns the box of the open lab, which is the default target of a speed change.
	GetLabBounds func() (box world.Box, isOpen bool)
}

// Scope owns the probes and the speed control, and polls the server for their values.
type Scope struct {
	Dependencies
	probes  []*Probe
	speed   speedControl
	diagram diagram

	isPolling    bool
	lastPollTime time.Time
	// isRecording is set while the server records probe points for this player.
	isRecording bool
}

// New returns a scope with no probes, and registers its commands.
func New(dependencies Dependencies) *Scope {
	s := &Scope{Dependencies: dependencies}
	isOnPart := func() bool { return s.View.Pointer.IsOnPart() }
	s.Commands.Register(input.Probe, command.Command{
		Run:            s.toggleProbe,
		DisabledReason: command.Require(isOnPart, "Point at a wire or a part first."),
	})
	s.registerSpeedCommands()
	return s
}

// Reset removes all probes and releases the circuit under speed control, which keeps its speed.
func (s *Scope) Reset() {
	s.probes = nil
	s.diagram.heldProbes = nil
	s.speed.reset()
}

func (s *Scope) isVisible() bool { return len(s.probes) > 0 || s.speed.current != 0 }

// canInspect reports whether the server would accept a probe point at pos.
func (s *Scope) canInspect(pos world.Pos) bool {
	const margin = 4
	return s.Client.Teacher() || pos.Center().Sub(s.View.Avatar.Eye()).Length() < world.Reach-margin
}

// Update requests new samples and the current speed, at most once per pollInterval.
func (s *Scope) Update(now time.Time) {
	if s.isPolling || now.Sub(s.lastPollTime) < pollInterval || !s.isRecording && !s.isVisible() {
		return
	}
	s.removeHiddenTargets()
	probes := slices.DeleteFunc(slices.Clone(s.probes), func(p *Probe) bool { return !s.canInspect(p.point.Pos) })
	var points []world.ProbePoint
	for _, probe := range probes {
		points = append(points, probe.point)
	}
	// After the last probe is removed, one request without points stops the recording.
	if len(s.speed.parts) > 0 && s.canInspect(s.speed.parts[0]) && (len(probes) > 0 || !s.isRecording) {
		points = append(points, world.ProbePoint{Pos: s.speed.parts[0]})
	}
	s.isPolling = true
	s.lastPollTime = now
	s.isRecording = len(probes) > 0
	revision := s.speed.revision
	s.Editor.Tasks.RunInBackground(func(ctx context.Context) func() {
		// The client reports a refusal as a notice, and the next poll retries after any other error.
		traces, _ := s.Client.Inspect(ctx, points)
		return func() {
			s.isPolling = false
			for i, trace := range traces {
				if i < len(probes) {
					probes[i].appendTrace(trace)
				} else if revision == s.speed.revision {
					s.speed.current = trace.Speed
				}
			}
		}
	})
}

// removeHiddenTargets discards the probes, the traces and the speed control on plots that have become private.
func (s *Scope) removeHiddenTargets() {
	probeCount := len(s.probes)
	s.probes = slices.DeleteFunc(s.probes, func(p *Probe) bool { return plots.IsHidden(s.Client, p.point.Pos) })
	if len(s.probes) < probeCount {
		s.diagram.heldProbes = nil
	}
	if len(s.speed.parts) > 0 && plots.IsHidden(s.Client, s.speed.parts[0]) {
		s.speed.reset()
	}
}
