package engine

import (
	"slices"

	"gatecraft/engine/quota"
	"gatecraft/logic"
)

// commandQueue has the unfinished commands of one session, or a single internal command.
type commandQueue struct {
	commands []Command
	// job and settling are the progress of commands[0], which may take many steps.
	job      *Job
	settling *logic.Settling

	workLimit *quota.WorkLimit
	recording recording
}

// removeFirst removes commands[0], which has finished.
func (q *commandQueue) removeFirst() {
	q.commands[0] = Command{}
	q.commands = q.commands[1:]
	q.job = nil
	q.settling = nil
}

// commandQueues is the resource that holds all unfinished commands.
type commandQueues struct {
	bySession map[SessionID]*commandQueue
	// active lists the queues that have commands, longest waiting first.
	active     []*commandQueue
	workLimits quota.WorkLimitTable
	// servedLimit identifies the player whose edit or read has just started a task, or is nil.
	servedLimit *quota.WorkLimit
}

func newCommandQueues() *commandQueues {
	return &commandQueues{bySession: map[SessionID]*commandQueue{}}
}

func (t *commandQueues) addCommand(command Command) {
	queue := t.getQueue(command)
	if len(queue.commands) == 0 {
		t.active = append(t.active, queue)
	}
	queue.commands = append(queue.commands, command)
}

// getQueue returns the queue of command's session, or a new queue for an internal command.
func (t *commandQueues) getQueue(command Command) *commandQueue {
	if command.Internal {
		return &commandQueue{workLimit: &quota.WorkLimit{}}
	}
	queue := t.bySession[command.Session]
	if queue == nil {
		queue = &commandQueue{workLimit: t.workLimits.GetLimit(command.Player)}
		t.bySession[command.Session] = queue
	}
	return queue
}

// removeSession discards the unfinished commands of session, and stops its recording in simulator.
func (t *commandQueues) removeSession(session SessionID, simulator *simulator) {
	queue := t.bySession[session]
	if queue == nil {
		return
	}
	queue.recording.stop(simulator)
	*queue = commandQueue{}
	delete(t.bySession, session)
}

// moveServedToEnd puts the queues of servedLimit last in active, so that players take turns at tasks.
func (t *commandQueues) moveServedToEnd() {
	if t.servedLimit == nil {
		return
	}
	var served, others []*commandQueue
	for _, queue := range t.active {
		if queue.workLimit == t.servedLimit {
			served = append(served, queue)
		} else {
			others = append(others, queue)
		}
	}
	t.active = slices.Concat(others, served)
	t.servedLimit = nil
}

// deactivateEmpty removes the queues without commands from active.
func (t *commandQueues) deactivateEmpty() {
	t.active = slices.DeleteFunc(t.active, func(queue *commandQueue) bool { return len(queue.commands) == 0 })
}
