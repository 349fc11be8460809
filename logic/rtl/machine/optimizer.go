package machine

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/activity"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
)

// All of these are amounts of work, in the unit of [Machine.TakeWork].
const (
	// Making machine code takes about compileBaseWork, and compileNodeWork for each node.
	compileBaseWork = 1_000_000
	compileNodeWork = 8000
	// searchNodeWork is the work that a design must have done for each node that the schedule may visit in its search.
	searchNodeWork = 700
	// maxCompileInterval is about a minute. It bounds how long code stays specialized for a phase that has ended.
	maxCompileInterval = 30_000_000_000
)

const (
	// maxSearchEffort takes about half a second.
	maxSearchEffort = 1_500_000
	// The work until the next compilation is a multiple of that so far: a small one while more effort would help.
	shortIntervalFactor = 3
	longIntervalFactor  = 15
	// minIntervalInCompilations is the least work between two compilations, as a multiple of the work of one.
	minIntervalInCompilations = 6
	// A program from [CompileEagerly] is compiled after every eagerRecordingCount recordings, with eagerSearchEffort.
	eagerRecordingCount = 3
	eagerSearchEffort   = maxSearchEffort / 100
	// firstSampleCount is the size of the first profile.
	firstSampleCount = 256
	// guardOverhead makes up for the copies of values around guards, which the estimate of a cycle's cost leaves out.
	guardOverhead = 2
	// maxRecordings is the number of stretches of cycles in one profile.
	maxRecordings = 16
)

// compileSlot lets one compilation run at a time, so that many busy designs do not take every core from the tick.
var compileSlot = make(chan struct{}, 1)

// pendingCompileCount counts the compilations that are running or waiting.
var pendingCompileCount atomic.Int32

// optimizer makes machine code for one program and one shape of cycles, in the background. It does so again at
// growing intervals, each time with a fresh profile and more effort, so compiling stays a small share of the time.
type optimizer struct {
	program *Program
	// shape is nil for a program that runs only steps, which is compiled once and without a profile.
	shape  *schedule.Shape
	module atomic.Pointer[wasm.Module]

	mutex sync.Mutex
	// work is that of all copies so far. The next recording and the next compilation are due at the other two.
	work, recordingWork, compileWork int64
	recordings                       []profile.Recording
	isCompiling                      bool
}

func newOptimizer(program *Program, shape *schedule.Shape) *optimizer {
	o := &optimizer{program: program, shape: shape}
	// The interpreter is so much slower than machine code that a part of the time to compile is soon repaid.
	o.compileWork = o.estimateCompileWork() / 8
	return o
}

func (o *optimizer) estimateCompileWork() int64 {
	return compileBaseWork + compileNodeWork*int64(len(o.program.Design().Nodes))
}

// record keeps the start of cycles for the next profile, if a recording is due. save returns the state before them.
func (o *optimizer) record(cycles *table.Cycles, save func() rtl.Snapshot) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.work < o.recordingWork && !o.program.isEager {
		return
	}
	recording := profile.Recording{Start: save(), Cycles: cycles.Slice(0, min(cycles.Count, profile.MaxSamples))}
	recording.Cycles.Set = slices.Clone(cycles.Set)
	recording.Cycles.Clocks = o.shape.Clocks
	recording.Cycles.Inputs = slices.Clone(recording.Cycles.Inputs)
	recording.Cycles.Outputs = nil
	images, byteCount := truncateImages(recording.Start.Memories)
	recording.Start.Memories = images
	limit := min(maxRecordings, MaxRecordedBytes/max(byteCount, 1))
	o.recordings = append(slices.Delete(o.recordings, 0, max(len(o.recordings)+1-limit, 0)), recording)
	o.recordingWork = o.work + (o.compileWork-o.work)/int64(max(limit-len(o.recordings), 1))
	if o.isCompiling {
		o.recordingWork = max(o.recordingWork, o.work+o.estimateCompileWork())
	}
}

// addWork counts work that a copy has done, and starts a compilation if one is due.
func (o *optimizer) addWork(work int64) {
	o.mutex.Lock()
	o.work += work
	if !o.isCompilationDue() {
		o.mutex.Unlock()
		return
	}
	recordings, searchEffort := o.beginCompilation()
	o.mutex.Unlock()
	if o.program.isEager {
		o.compile(recordings, eagerSearchEffort)
	} else {
		go o.compile(recordings, searchEffort)
	}
}

// isCompilationDue reports whether to start a compilation now. The caller holds the mutex.
func (o *optimizer) isCompilationDue() bool {
	hasFinalCode := o.shape == nil && o.module.Load() != nil
	if !wasm.IsSupported || o.isCompiling || hasFinalCode {
		return false
	}
	return o.work >= o.compileWork || o.program.isEager && len(o.recordings)%eagerRecordingCount == 0
}

// beginCompilation returns the arguments of [optimizer.compile], and sets when the next compilation is due.
// The caller holds the mutex.
func (o *optimizer) beginCompilation() (recordings []profile.Recording, searchEffort int) {
	o.isCompiling = true
	pendingCompileCount.Add(1)
	recordings = o.recordings
	o.recordings = nil
	if o.module.Load() == nil && !o.program.isEager && len(recordings) > 0 {
		// The first code is needed soon, and the start of a run says little about the rest.
		recordings = recordings[len(recordings)-1:]
		recordings[0].Cycles.Count = min(recordings[0].Cycles.Count, firstSampleCount)
	}
	interval := min(shortIntervalFactor*o.work, maxCompileInterval)
	o.compileWork = o.work + max(interval, minIntervalInCompilations*o.estimateCompileWork())
	o.recordingWork = o.work
	return recordings, int(min(o.work/searchNodeWork, maxSearchEffort))
}

// compile waits for [compileSlot], and then replaces the module of o.
func (o *optimizer) compile(recordings []profile.Recording, searchEffort int) {
	compileSlot <- struct{}{}
	defer func() { <-compileSlot }()
	defer pendingCompileCount.Add(-1)
	module, err := o.buildModule(recordings, searchEffort)
	if err != nil && o.program.isEager {
		panic(err)
	}
	if err != nil {
		// The present back ends give the same results. isCompiling stays set, which prevents further attempts.
		slog.Warn("cannot compile a design to machine code, so it runs slower", "design", o.program.Design().Name,
			"error", err)
		return
	}
	o.module.Store(module)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.isCompiling = false
	if len(recordings) > 1 && !module.Program().NeedsMoreEffort {
		o.compileWork = max(o.compileWork, o.work+min(longIntervalFactor*o.work, maxCompileInterval))
	}
}

// buildModule returns machine code that suits recordings. It returns a panic as an error: wazero panics at its own
// limits, and on a background goroutine that would end the process.
func (o *optimizer) buildModule(recordings []profile.Recording, searchEffort int) (module *wasm.Module, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the compiler panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return wasm.Compile(context.Background(), o.chooseSchedule(recordings, searchEffort))
}

// chooseSchedule returns the cheaper of two ways to leave out logic that recordings do not need: a tree of cases, and
// guards on idle groups.
func (o *optimizer) chooseSchedule(recordings []profile.Recording, searchEffort int) *schedule.Program {
	design := o.program.Design()
	options := schedule.Options{Shape: o.shape, SearchEffort: searchEffort, MaxRepeats: o.program.scheduled.MaxRepeats}
	if len(recordings) == 0 {
		return schedule.Compile(design, options)
	}
	options.Profile = profile.Collect(design, recordings...)
	withTree := schedule.Compile(design, options)
	guardedDesign := activity.SkipIdleGroups(design, options.Profile)
	if guardedDesign == design {
		return withTree
	}
	options.Profile = profile.Collect(guardedDesign, recordings...)
	options.SearchEffort = 0
	withGuards := schedule.Compile(guardedDesign, options)
	if guardOverhead*withGuards.CycleCost < withTree.CycleCost {
		return withGuards
	}
	return withTree
}
