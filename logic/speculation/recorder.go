package speculation

import (
	"slices"
	"sync"

	"gatecraft/logic/kernel"
	"gatecraft/world/codec"
)

// tickAllowance is about the most work between two checks for cancellation.
const tickAllowance = 1 << 24

// recorder runs a construct and encodes its ticks as a [Trajectory].
type recorder struct {
	request   *Request
	construct *kernel.EventDriven
	encoder   changeEncoder
	// These four are those of the Trajectory.
	tickCount, loopTicks, loopOffset int
	settles                          bool
	// work is that of the ticks, and overhead that of recording them.
	work, overhead int64
	// keyframes holds the encoded keyframes, and stateBuffer is scratch space for one.
	keyframes, stateBuffer []byte
	// checkpoints has the states of ticks 2, 16, 128 and so on. A loop is found when one of them recurs.
	checkpoints []loopCheckpoint
	buffers     *recorderBuffers
}

type loopCheckpoint struct {
	memo kernel.Memo
	// offset is where the changes of the tick after tick start.
	tick, offset int
}

type recorderBuffers struct{ changes, keyframes []byte }

var recorderBufferPool = sync.Pool{New: func() any { return new(recorderBuffers) }}

// newRecorder starts the circuit of request in state. The caller must close the result.
func newRecorder(request *Request, state kernel.State) *recorder {
	buffers := recorderBufferPool.Get().(*recorderBuffers)
	r := &recorder{
		request:   request,
		construct: request.Circuit.acquireConstruct(),
		encoder:   changeEncoder{changes: buffers.changes[:0]},
		keyframes: buffers.keyframes[:0],
		buffers:   buffers,
	}
	r.construct.RestoreState(state, 0)
	r.encoder.setLevels(r.construct.Words())
	return r
}

func (r *recorder) close() {
	*r.buffers = recorderBuffers{r.encoder.changes, r.keyframes}
	recorderBufferPool.Put(r.buffers)
	r.request.Circuit.releaseConstruct(r.construct)
}

// isDone reports whether the trajectory is complete or has reached a limit.
func (r *recorder) isDone() bool {
	if r.tickCount >= r.request.Ticks || r.loopTicks != 0 || r.settles {
		return true
	}
	work := r.work + r.overhead
	size := len(r.encoder.changes) + len(r.keyframes)
	if work >= 2*MaxTrajectoryWork || size >= maxTrajectoryBytes {
		return true
	}
	return (work >= r.request.Work || size >= softTrajectoryBytes) && r.tickCount > 0 && r.isAtKeyframe()
}

func (r *recorder) isAtKeyframe() bool { return r.tickCount%r.request.KeyframeInterval == 0 }

// recordTick runs and records one tick or, if chips are slow to settle, does part of its work.
func (r *recorder) recordTick() {
	result := r.construct.RunTicks(kernel.RunOptions{Ticks: 1, Allowance: tickAllowance})
	r.work += result.Work
	r.settles = result.Settled
	if result.Ticks == 0 {
		return
	}
	words := r.construct.Words()
	r.encoder.appendTick(words)
	r.tickCount++
	r.overhead += int64(len(words) + len(r.construct.Timers()))
	if r.isAtKeyframe() {
		r.recordKeyframe()
	}
	r.detectLoop()
}

func (r *recorder) detectLoop() {
	for i := 0; i < len(r.checkpoints) && r.loopTicks == 0; i++ {
		checkpoint := &r.checkpoints[i]
		same, work := checkpoint.memo.Matches(r.construct)
		r.overhead += work
		if same {
			r.loopTicks = r.tickCount - checkpoint.tick
			r.loopOffset = checkpoint.offset
		}
	}
	if r.tickCount == 2<<(3*len(r.checkpoints)) {
		checkpoint := loopCheckpoint{kernel.NewMemo(r.construct), r.tickCount, len(r.encoder.changes)}
		r.checkpoints = append(r.checkpoints, checkpoint)
	}
}

func (r *recorder) recordKeyframe() {
	r.stateBuffer = r.construct.AppendState(r.stateBuffer[:0])
	r.keyframes = codec.AppendBytes(r.keyframes, r.stateBuffer)
	r.keyframes = codec.AppendUint(r.keyframes, len(r.encoder.changes))
	r.overhead += r.request.Circuit.stateWork(len(r.stateBuffer))
}

// appendTrajectory records the final keyframe, and appends the encoding that [Trajectory] describes to data.
func (r *recorder) appendTrajectory(data []byte) []byte {
	if !r.isAtKeyframe() {
		r.recordKeyframe()
	}
	const spareBytes = 64 // For the varints, and for what the caller appends.
	data = slices.Grow(data, len(r.encoder.changes)+len(r.keyframes)+spareBytes)
	data = codec.AppendUint(data, r.tickCount)
	data = codec.AppendUint(data, r.loopTicks)
	data = codec.AppendUint(data, r.work)
	data = codec.AppendBool(data, r.settles)
	data = codec.AppendBytes(data, r.encoder.changes)
	data = append(data, changePadding[:]...)
	data = codec.AppendUint(data, r.loopOffset)
	return append(data, r.keyframes...)
}
