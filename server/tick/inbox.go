package tick

import (
	"sync"

	"gatecraft/engine"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// pendingInputs is what other goroutines have queued for the next tick. Sessions buffer their own input.
type pendingInputs struct {
	attaching, detaching []*attachment
	columns              []engine.LoadedColumn
	failedColumns        []world.ColumnPos
	finishedJobs         []*engine.Job
	speculationReplies   []speculation.Reply
	savedCheckpoint      *engine.Checkpoint
	calls                []func(*engine.Inputs)
}

// inbox guards the pending inputs.
type inbox struct {
	mu      sync.Mutex
	pending pendingInputs
}

func (b *inbox) update(modify func(*pendingInputs)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	modify(&b.pending)
}

func (b *inbox) takeAll() pendingInputs {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.pending
	b.pending = pendingInputs{}
	return taken
}

func (b *inbox) addColumn(column engine.LoadedColumn) {
	b.update(func(p *pendingInputs) { p.columns = append(p.columns, column) })
}

func (b *inbox) addFailedColumn(pos world.ColumnPos) {
	b.update(func(p *pendingInputs) { p.failedColumns = append(p.failedColumns, pos) })
}

func (b *inbox) addFinishedJob(job *engine.Job) {
	b.update(func(p *pendingInputs) { p.finishedJobs = append(p.finishedJobs, job) })
}

func (b *inbox) addSpeculationReply(reply speculation.Reply) {
	b.update(func(p *pendingInputs) { p.speculationReplies = append(p.speculationReplies, reply) })
}

func (b *inbox) setSavedCheckpoint(checkpoint *engine.Checkpoint) {
	b.update(func(p *pendingInputs) { p.savedCheckpoint = checkpoint })
}
