package speculation

import (
	"errors"
	"fmt"

	"gatecraft/logic/kernel"
	"gatecraft/world/codec"
)

// Trajectory is a sequence of ticks of a construct: the changes in each, and keyframes that hold the whole state.
//
// Its encoding has varints for tickCount, loopTicks and work, a byte for settles, the length-prefixed changes, their
// padding, and loopOffset. Then comes each keyframe but the first: its length-prefixed state, and its offset.
type Trajectory struct {
	tickCount, keyframeInterval int
	// loopTicks, unless it is 0, is the number of ticks at the end that repeat for ever.
	// They start at loopOffset in changes.
	loopTicks, loopOffset int
	// settles is set if nothing changes after the last tick.
	settles bool
	work    int64
	changes []byte
	// keyframes has one entry for every multiple of keyframeInterval, and then one for the end.
	keyframes []keyframe
	// bytes is the memory that the Trajectory takes, and remote is that of its request.
	bytes  int
	remote bool

	cached cacheEntry
}

// keyframeOverheadBytes is about the memory that a keyframe takes, apart from its state.
const keyframeOverheadBytes = 96

type keyframe struct {
	state []byte
	// offset is where the changes of the next tick start.
	offset int
}

var errEmptyTrajectory = errors.New("tick count is 0, but the construct does not settle")

// DecodeTrajectory is the inverse of [Request.Simulate], for untrusted data, which it keeps. Any result is safe to
// replay. It does not validate the changes, which would double their cost: a replay stops at one that does not fit.
func (r *Request) DecodeTrajectory(data []byte) (*Trajectory, error) {
	reader := codec.NewReader(data)
	t := &Trajectory{keyframeInterval: r.KeyframeInterval, remote: r.Remote, keyframes: []keyframe{{state: r.State}}}
	t.tickCount = int(reader.UintBelow(uint64(r.Ticks + 1)))
	t.loopTicks = int(reader.UintBelow(uint64(t.tickCount + 1)))
	t.work = int64(reader.UintBelow(4 * MaxTrajectoryWork))
	t.settles = reader.Bool()
	size := reader.Count(1)
	t.changes = reader.Take(size + len(changePadding))
	t.loopOffset = int(reader.UintBelow(uint64(size + 1)))
	if t.tickCount == 0 && !t.settles {
		reader.Fail(errEmptyTrajectory)
	}
	for tick := 0; tick < t.tickCount && reader.Err() == nil; tick += t.keyframeInterval {
		state := reader.Bytes()
		offset := int(reader.UintBelow(uint64(size + 1)))
		_, err := r.Circuit.decoder.Decode(state)
		reader.Fail(err)
		t.keyframes = append(t.keyframes, keyframe{state, offset})
	}
	if err := reader.Close(); err != nil {
		return nil, fmt.Errorf("decode trajectory of %d bytes: %w", len(data), err)
	}
	t.bytes = cap(data) + len(r.State) + keyframeOverheadBytes*len(t.keyframes)
	return t, nil
}

func (t *Trajectory) finalState() []byte { return t.keyframes[len(t.keyframes)-1].state }

// seekTick returns the cursor at tick, which must be before the end of t unless t has a loop.
func (t *Trajectory) seekTick(tick int64) cursor {
	if loopStart := int64(t.tickCount - t.loopTicks); tick >= int64(t.tickCount) {
		tick = loopStart + (tick-loopStart)%int64(t.loopTicks)
	}
	start := t.keyframes[int(tick)/t.keyframeInterval]
	return cursor{t, int(tick), skipChanges(t.changes, start.offset, int(tick)%t.keyframeInterval)}
}

// cursor is a position in a trajectory. The zero cursor is in none.
type cursor struct {
	trajectory *Trajectory
	// offset is where the changes of the next tick start.
	tick, offset int
}

func (c *cursor) remainingTicks() int { return c.trajectory.tickCount - c.tick }

// lastKeyframe returns the state of the latest keyframe at or before c, and the ticks from there to c.
func (c *cursor) lastKeyframe() (state []byte, tickCount int) {
	t := c.trajectory
	if c.tick == t.tickCount {
		return t.finalState(), 0
	}
	return t.keyframes[c.tick/t.keyframeInterval].state, c.tick % t.keyframeInterval
}

// replayTicks applies tickCount ticks, at most remainingTicks, to words and changed, and returns the work of that.
// At the end of a trajectory with a loop, c moves to the start of the loop.
func (c *cursor) replayTicks(words []kernel.Word, changed []uint64, tickCount int) (work int64) {
	t := c.trajectory
	end := applyChanges(t.changes, c.offset, tickCount, words, changed)
	work = replayWork(end - c.offset)
	c.tick += tickCount
	c.offset = end
	if c.tick == t.tickCount && t.loopTicks > 0 {
		c.tick = t.tickCount - t.loopTicks
		c.offset = t.loopOffset
	}
	return work
}
