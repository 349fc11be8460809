package engine

import (
	"errors"
	"fmt"

	"gatecraft/ecs"
)

// maxCommandsPerStep is the number of commands that one session may finish in a step.
const maxCommandsPerStep = 256

// errRetryNextStep is returned for a command that cannot finish in this step. It stays at the head of its queue.
var errRetryNextStep = errors.New("command is not finished")

// commandSystem authorizes and executes the commands of each queue in order, as far as they can run in this step.
type commandSystem struct {
	step       *stepContext
	queues     *commandQueues
	authorizer *authorizer
	edits      *editHandler
	reads      *readHandler
	probes     *probeHandler
	teleports  *teleportHandler
}

func newCommandSystem(w *ecs.World) *commandSystem {
	return &commandSystem{
		step:       ecs.GetResource[stepContext](w),
		queues:     ecs.GetResource[commandQueues](w),
		authorizer: newAuthorizer(w),
		edits:      newEditHandler(w),
		reads:      newReadHandler(w),
		probes:     newProbeHandler(w),
		teleports:  newTeleportHandler(w),
	}
}

// Update implements [ecs.System].
func (s *commandSystem) Update() {
	for _, job := range s.step.inputs.FinishedJobs {
		job.isOutstanding = false
	}
	// Probes share a budget of their own, which is half that of the logic ticks.
	s.probes.remainingBudget = s.step.inputs.LogicBudget / 2
	s.queues.moveServedToEnd()
	for _, queue := range s.queues.active {
		s.drainQueue(queue)
	}
	s.queues.deactivateEmpty()
}

func (s *commandSystem) drainQueue(queue *commandQueue) {
	changes := &s.step.changes
	for range min(len(queue.commands), maxCommandsPerStep) {
		command := queue.commands[0]
		result, err := s.executeCommand(queue, command)
		if errors.Is(err, errRetryNextStep) {
			return
		}
		if applied, isEdit := result.(EditResult); isEdit {
			accepted := AcceptedEdit{applied.Number, command.Author, command.Action.(Edit), command.Token}
			changes.Accepted = append(changes.Accepted, accepted)
		} else {
			changes.Completions = append(changes.Completions, Completion{command.Token, result, err})
		}
		queue.removeFirst()
	}
}

// executeCommand runs command, which is the head of queue. The result is nil if there is an error.
func (s *commandSystem) executeCommand(queue *commandQueue, command Command) (Result, error) {
	if err := s.authorizer.authorizeCommand(command); err != nil {
		return nil, err
	}
	switch action := command.Action.(type) {
	case Edit:
		return s.edits.executeEdit(queue, command.Author, action)
	case Read:
		return s.reads.executeRead(queue, action)
	case Probe:
		return s.probes.executeProbe(queue, action)
	case Inspect:
		return s.probes.executeInspect(queue, command.Author, action)
	case Teleport:
		return s.teleports.executeTeleport(action, command.Scene != nil)
	default:
		panic(fmt.Sprintf("execute command: unknown action type %T", action))
	}
}
