package engine_test

import (
	"crypto/sha256"
	"sync"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/world"
)

// runWithDelayedJobs edits, reads and saves a large construct and a small one beside it. It passes the background work
// to startWork, which must add it to the group, and returns the jobs every third step. The digest covers the reads,
// the checkpoints and the final state.
func runWithDelayedJobs(t *testing.T, startWork func(*sync.WaitGroup, func())) (digests [][sha256.Size]byte) {
	f, construct := newLargeChipFixture(t)
	editor := engine.Author{Session: 8, Player: 8, Role: teacher.Role}
	neighbor := engine.Author{Session: 9, Player: 9, Role: teacher.Role}
	smallClock := construct.Input.Add(world.Pos{X: 4, Y: -2})
	chip := construct.Blocks.At(construct.Spare.Add(world.Pos{X: 2}))
	f.mustApply(neighbor, world.Place(smallClock, world.Block{Kind: world.Clock, Every: 2}))

	const stepCount = 45
	digests = make([][sha256.Size]byte, 2*stepCount)
	var group sync.WaitGroup
	var jobs []*engine.Job
	for stepIndex := range stepCount {
		inputs := &f.next
		inputs.LogicTicks = 1
		inputs.LogicBudget = logic.Unlimited
		inputs.Checkpoint = stepIndex%12 == 0
		if stepIndex%3 == 0 {
			group.Wait()
			inputs.FinishedJobs = jobs
			jobs = nil
		}
		if stepIndex%15 == 0 {
			f.send(editor, world.Place(construct.Spare, world.Block{Kind: world.DFF, Facing: world.Dirs[stepIndex/15]}))
			read := engine.Read{Boxes: []world.Box{largeBox}}
			inputs.Commands = append(inputs.Commands, engine.Command{Author: teacher, Action: read})
		}
		f.send(neighbor, world.Place(smallClock.Step(world.East), []world.Block{chip, {}}[stepIndex/2%2]))
		inspect := engine.Inspect{Points: []world.ProbePoint{{Pos: smallClock, Record: true}}}
		inputs.Commands = append(inputs.Commands, engine.Command{Author: neighbor, Action: inspect})

		changes := f.Step(inputs)
		f.next = engine.Inputs{}
		f.Loads()
		jobs = append(jobs, changes.Jobs...)
		for _, job := range changes.Jobs {
			startWork(&group, func() { job.Run(f.readChunk, 1) })
		}
		if checkpoint := changes.Checkpoint; checkpoint != nil {
			startWork(&group, func() { digests[2*stepIndex] = hashSignals(checkpoint.Signals) })
		}
		for _, completion := range changes.Completions {
			if read, isRead := completion.Result.(engine.ReadResult); isRead {
				startWork(&group, func() { digests[2*stepIndex+1] = sha256.Sum256(f.packRegion(read.Regions[0])) })
			}
		}
	}
	// Hash takes over any task that is still running, as a server does when it stops.
	finalHash := f.Hash()
	group.Wait()
	return append(digests, finalHash)
}

func hashSignals(snapshot *logic.Snapshot) [sha256.Size]byte {
	var signals []byte
	for _, data := range snapshot.Chunks {
		signals = append(signals, data...)
	}
	return sha256.Sum256(signals)
}

// The race detector finds the state that a task shares with the steps.
func TestConcurrentJobsMatchSequentialJobs(t *testing.T) {
	expected := runWithDelayedJobs(t, func(_ *sync.WaitGroup, run func()) { run() })
	actual := runWithDelayedJobs(t, (*sync.WaitGroup).Go)
	var digestCounts [2]int
	for index, digest := range expected {
		if actual[index] != digest {
			t.Errorf("digest %d differs from that with sequential jobs", index)
		}
		if digest != [sha256.Size]byte{} {
			digestCounts[index%2]++
		}
	}
	if min(digestCounts[0], digestCounts[1]) < 2 {
		t.Errorf("the counts of checkpoints and reads are %v, expected at least 2 of each", digestCounts)
	}
}
