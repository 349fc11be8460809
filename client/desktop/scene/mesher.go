package scene

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"gatecraft/client/desktop/mesh"
	"gatecraft/world"
)

// maxRunningJobs limits the jobs that are dispatched at once. The other chunks stay in the queue, which is sorted by
// distance.
const maxRunningJobs = 96

// job is a request to mesh one chunk, and its result.
type job struct {
	chunk        *Chunk
	version      int
	neighborhood mesh.Neighborhood
	mesh         *mesh.Mesh
}

// mesher distributes meshing over worker goroutines, which access only the jobs.
type mesher struct {
	scene        *Scene
	queue        []*Chunk
	jobs, done   chan *job
	workers      sync.WaitGroup
	runningCount int
	built        int
	builder      mesh.Builder
}

func newMesher(s *Scene) *mesher {
	m := &mesher{scene: s, jobs: make(chan *job, maxRunningJobs), done: make(chan *job, maxRunningJobs)}
	for range min(max(runtime.GOMAXPROCS(0)/2, 1), 4) {
		m.workers.Go(func() {
			builder := new(mesh.Builder)
			for j := range m.jobs {
				j.mesh = builder.Build(&j.neighborhood)
				m.done <- j
			}
		})
	}
	return m
}

func (m *mesher) close() {
	close(m.jobs)
	m.workers.Wait()
}

// requestMesh notes that a chunk's mesh is out of date.
func (m *mesher) requestMesh(c *Chunk) {
	if c.Blocks == world.UniformChunk(world.Air) && c.requestedVersion == 0 {
		return
	}
	c.requestedVersion++
	if !c.queued {
		c.queued = true
		m.queue = append(m.queue, c)
	}
}

// buildNow brings a chunk's mesh up to date on the caller's goroutine.
func (m *mesher) buildNow(c *Chunk) {
	if c.meshVersion < c.requestedVersion {
		neighborhood := m.scene.getNeighborhood(c.Pos)
		m.installMesh(c, c.requestedVersion, m.builder.Build(&neighborhood))
	}
}

// installMesh sets the mesh of c, unless c has a newer version or has been unloaded.
func (m *mesher) installMesh(c *Chunk, version int, built *mesh.Mesh) {
	if built != nil {
		m.built++
	}
	if version > c.meshVersion && c.Blocks != nil {
		c.meshVersion = version
		m.scene.setMesh(c, built)
	}
}

// dispatchJobs installs the finished meshes, and dispatches the queued chunks that are nearest to eye.
func (m *mesher) dispatchJobs(eye world.ChunkPos) {
	for range len(m.done) {
		j := <-m.done
		m.runningCount--
		m.installMesh(j.chunk, j.version, j.mesh)
	}
	if m.runningCount == maxRunningJobs {
		return
	}
	distance := func(c *Chunk) int64 {
		dy := int64(c.Pos.Y - eye.Y)
		return c.Pos.Column().DistanceSquared(eye.Column()) + dy*dy
	}
	slices.SortFunc(m.queue, func(a, b *Chunk) int { return cmp.Compare(distance(b), distance(a)) })
	for len(m.queue) > 0 && m.runningCount < maxRunningJobs {
		last := len(m.queue) - 1
		c := m.queue[last]
		m.queue[last] = nil
		c.queued = false
		m.queue = m.queue[:last]
		if c.Blocks == nil || c.meshVersion == c.requestedVersion {
			continue
		}
		if neighborhood := m.scene.getNeighborhood(c.Pos); neighborhood.IsInvisible() {
			m.installMesh(c, c.requestedVersion, nil)
		} else {
			m.runningCount++
			m.jobs <- &job{chunk: c, version: c.requestedVersion, neighborhood: neighborhood}
		}
	}
}
