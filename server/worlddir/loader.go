package worlddir

import (
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"gatecraft/engine"
	"gatecraft/world"
)

const (
	// maxRequestDistance is the greatest Distance of an [engine.ColumnRequest].
	maxRequestDistance = world.MaxViewRadius * (world.MaxViewRadius + 1)
	// loadErrorLogInterval is the minimum time between two log lines about columns that cannot be read.
	loadErrorLogInterval = 10 * time.Second
)

// LoaderOptions configures a [Loader]. The callbacks are called concurrently, on the loader's goroutines.
type LoaderOptions struct {
	WorkerCount int
	Log         *slog.Logger
	// OnLoaded receives each column that has been read.
	OnLoaded func(engine.LoadedColumn)
	// OnFailed receives the position of each column that could not be read.
	OnFailed func(world.ColumnPos)
}

// Loader generates and reads the columns that the engine requests, nearest first, on its own goroutines.
type Loader struct {
	world      *World
	options    LoaderOptions
	workers    sync.WaitGroup
	logLimiter rate.Sometimes

	mu        sync.Mutex
	changed   *sync.Cond
	isStopped bool
	// queues has a queue for each distance. A queue may hold columns that are no longer in pending.
	queues  [maxRequestDistance + 1][]world.ColumnPos
	pending map[world.ColumnPos]struct{}
}

// StartLoader starts options.WorkerCount goroutines that read columns of w until [Loader.Stop].
func StartLoader(w *World, options LoaderOptions) *Loader {
	l := &Loader{
		world: w, options: options, pending: map[world.ColumnPos]struct{}{},
		logLimiter: rate.Sometimes{Interval: loadErrorLogInterval},
	}
	l.changed = sync.NewCond(&l.mu)
	for range options.WorkerCount {
		l.workers.Go(func() {
			for pos, ok := l.takeNearest(); ok; pos, ok = l.takeNearest() {
				l.loadColumn(pos)
			}
		})
	}
	return l
}

// Update queues the columns that changes requests, and cancels the requests for those that it drops.
func (l *Loader) Update(changes *engine.Changes) {
	if len(changes.DroppedColumns)+len(changes.ColumnRequests) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pos := range changes.DroppedColumns {
		delete(l.pending, pos)
	}
	for _, request := range changes.ColumnRequests {
		l.pending[request.Pos] = struct{}{}
		l.queues[request.Distance] = append(l.queues[request.Distance], request.Pos)
	}
	l.changed.Broadcast()
}

// Stop discards the pending requests, and returns once no callback is running.
func (l *Loader) Stop() {
	l.mu.Lock()
	l.isStopped = true
	l.mu.Unlock()
	l.changed.Broadcast()
	l.workers.Wait()
}

func (l *Loader) loadColumn(pos world.ColumnPos) {
	column, err := l.world.ReadColumn(pos)
	if err != nil {
		// The column stays unloaded until a retry succeeds. Serving generated terrain would overwrite its edits.
		l.options.OnFailed(pos)
		l.logLimiter.Do(func() { l.options.Log.Error("a column cannot be read, and will be retried", "error", err) })
		return
	}
	l.options.OnLoaded(engine.LoadedColumn{Pos: pos, Chunks: column, Terrain: l.world.GetBareTerrain(pos, column)})
}

// takeNearest blocks until a column is pending and dequeues it. It returns false once the loader is stopped.
func (l *Loader) takeNearest() (world.ColumnPos, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; !l.isStopped; l.changed.Wait() {
		for distance := range l.queues {
			for queue := &l.queues[distance]; len(*queue) > 0; {
				pos := (*queue)[0]
				*queue = (*queue)[1:]
				if _, isPending := l.pending[pos]; isPending {
					delete(l.pending, pos)
					return pos, true
				}
			}
		}
	}
	return world.ColumnPos{}, false
}
