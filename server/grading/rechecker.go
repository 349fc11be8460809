package grading

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/world"
)

// rechecker tests the unsubmitted work that once passed, as it is built now. It records no attempt.
type rechecker struct {
	config    Config
	testSlots semaphore

	// mu is held for all of listWorkingLabs, so that concurrent page loads test each box once.
	mu sync.Mutex
	// cache holds the results of the latest call.
	cache map[recheckKey]recheckResult
}

// recheckKey identifies a box and the [lab.Lab.Version] that it is tested by. Partners share a key.
type recheckKey struct {
	box     world.Box
	version string
}

// recheckResult is valid while the chunks of the box have chunkVersions.
type recheckResult struct {
	chunkVersions []uint32
	passed        bool
}

func (r *rechecker) listWorkingLabs(ctx context.Context) (map[classroom.StudentLab]bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	course := r.config.Labs.Course()
	boxes := r.config.Labs.class.ListUnsubmittedPasses(course)
	chunkVersions, err := r.readChunkVersions(ctx, slices.Collect(maps.Values(boxes)))
	if err != nil {
		return nil, err
	}
	labsByKey := map[recheckKey]*lab.Lab{}
	for work, box := range boxes {
		version := course.Find(work.Lab)
		labsByKey[recheckKey{box, version.Version()}] = version
	}
	r.refreshCache(context.WithoutCancel(ctx), labsByKey, chunkVersions)
	working := map[classroom.StudentLab]bool{}
	for work, box := range boxes {
		working[work] = r.cache[recheckKey{box, course.Find(work.Lab).Version()}].passed
	}
	return working, nil
}

// refreshCache replaces r.cache with a result for each key in labsByKey whose box can be tested.
func (r *rechecker) refreshCache(
	ctx context.Context, labsByKey map[recheckKey]*lab.Lab, chunkVersions map[world.Box][]uint32,
) {
	results := map[recheckKey]recheckResult{}
	var resultsMutex sync.Mutex
	// Each read waits for a tick, so the boxes are read concurrently.
	var tests sync.WaitGroup
	for key, version := range labsByKey {
		tests.Go(func() {
			result := r.cache[key]
			if !slices.Equal(result.chunkVersions, chunkVersions[key.box]) {
				passed, err := r.testBox(ctx, version, key.box)
				if err != nil {
					r.config.Log.Debug("a lab could not be checked again", "box", key.box, "reason", err)
					return
				}
				result = recheckResult{chunkVersions[key.box], passed}
			}
			resultsMutex.Lock()
			defer resultsMutex.Unlock()
			results[key] = result
		})
	}
	tests.Wait()
	r.cache = results
}

// readChunkVersions returns, for each of boxes, the versions of the chunks that it intersects.
func (r *rechecker) readChunkVersions(ctx context.Context, boxes []world.Box) (map[world.Box][]uint32, error) {
	versionsByBox := map[world.Box][]uint32{}
	if len(boxes) == 0 {
		return versionsByBox, nil
	}
	regions, err := r.config.Loop.ReadRegions(ctx, boxes...)
	if err != nil {
		return nil, fmt.Errorf("read the %d boxes of unsubmitted labs: %w", len(boxes), err)
	}
	for boxIndex, box := range boxes {
		chunks, err := regions[boxIndex].Chunks(r.config.ReadChunk)
		if err != nil {
			return nil, fmt.Errorf("read the chunks of the unsubmitted lab in %v: %w", box, err)
		}
		versions := make([]uint32, len(chunks))
		for index, chunk := range chunks {
			versions[index] = chunk.Version
		}
		versionsByBox[box] = versions
	}
	return versionsByBox, nil
}

// testBox reports whether the present blocks of box pass the tests of version.
func (r *rechecker) testBox(ctx context.Context, version *lab.Lab, box world.Box) (bool, error) {
	regions, err := r.config.Loop.ReadRegions(ctx, box)
	if err != nil {
		return false, err
	}
	release := r.testSlots.acquire()
	defer release()
	blocks, err := regions[0].Blocks(r.config.ReadChunk)
	if err != nil {
		return false, err
	}
	report, err := version.Check(ctx, blocks)
	return report.Passed, err
}
