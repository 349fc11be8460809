package circuit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"gatecraft/logic/table"
	"gatecraft/logic/yosys"
)

// BenchOptions says what [Bench] runs.
type BenchOptions struct {
	// Cycles must be at least 1.
	Cycles int64
	Seed   uint64
	Pace   table.Pace
	// Copies, unless it is 0, packs the circuit and places so many chips of it, as [Copies] does.
	Copies int
	// Top is as for [Open].
	Top string
}

// BenchResult is what [Bench] measured. The times are those on the wall clock.
type BenchResult struct {
	Cycles      int64   `json:"cycles"`
	Gates       int     `json:"gates"`
	LoadSeconds float64 `json:"load_seconds"`
	RunSeconds  float64 `json:"run_seconds"`
	// Checksum is 16 hexadecimal digits that depend on every output in every cycle.
	Checksum string `json:"checksum"`
	// Module is the result of [Circuit.Module].
	Module string `json:"module,omitempty"`
}

// Print writes the result for people.
func (r BenchResult) Print(w io.Writer) error {
	_, err := fmt.Fprintf(
		w,
		"gates     %d\nload      %.3f s\nrun       %.3f s\ncycles    %d (%.0f a second)\nchecksum  %s\n",
		r.Gates,
		r.LoadSeconds,
		r.RunSeconds,
		r.Cycles,
		float64(r.Cycles)/r.RunSeconds,
		r.Checksum,
	)
	return err
}

// Bench loads a circuit's file and times it on random inputs. If the circuit oscillates, the
// error wraps [table.ErrUnsettled].
func Bench(ctx context.Context, path string, o BenchOptions) (BenchResult, error) {
	if o.Cycles < 1 {
		return BenchResult{}, fmt.Errorf("the number of cycles must be 1 or more, not %d", o.Cycles)
	}
	start := time.Now()
	c, err := o.loadCircuit(ctx, path)
	if err != nil {
		return BenchResult{}, err
	}
	loaded := time.Now()
	sum, err := runCycles(ctx, c.Device, c.Pins(), o)
	if err != nil {
		return BenchResult{}, fmt.Errorf("%s: %w", path, err)
	}
	return BenchResult{
		Module: c.Module(), Cycles: o.Cycles, Gates: c.Gates(), Checksum: fmt.Sprintf("%016x", sum),
		LoadSeconds: loaded.Sub(start).Seconds(), RunSeconds: time.Since(loaded).Seconds(),
	}, nil
}

func (o BenchOptions) loadCircuit(ctx context.Context, path string) (*Circuit, error) {
	if o.Copies == 0 {
		return Open(ctx, path, o.Top)
	}
	design, err := LoadChip(ctx, path, o.Top)
	if err != nil {
		return nil, err
	}
	copies, err := Copies(design, o.Copies).Start()
	if err == nil && yosys.IsSource(path) {
		copies.module = design.Name
	}
	return copies, err
}

const (
	// maxBatchCycles is the most cycles that a device gets in one call.
	maxBatchCycles = 1024
	// wideBatchCycles is their number for a circuit with over widePinCount pins. It keeps the levels in the processor's
	// cache, and still fills the lanes of package bitparallel.
	wideBatchCycles = 256
	widePinCount    = 1024
)

// runCycles runs the cycles of o on device, and returns the checksum of the outputs.
func runCycles(ctx context.Context, device table.Device, pins table.Pins, o BenchOptions) (uint64, error) {
	batchSize := min(o.Cycles, maxBatchCycles)
	if len(pins.Inputs)+len(pins.Outputs) > widePinCount {
		batchSize = min(o.Cycles, wideBatchCycles)
	}
	inputs := newStimulus(pins, o.Seed)
	batch := inputs.makeCycles(int(batchSize), o.Pace)
	sum := checksumStart
	var lastOutputs []uint64
	for cycle := int64(0); cycle < o.Cycles; cycle += batchSize {
		if o.Cycles-cycle < batchSize {
			batch = batch.Slice(0, int(o.Cycles-cycle))
		}
		sum = inputs.drawInputs(batch, sum, lastOutputs)
		done, err := table.RunCycles(ctx, device, batch)
		if errors.Is(err, table.ErrUnsettled) {
			return 0, fmt.Errorf("%w in cycle %d", err, cycle+int64(done)+1)
		} else if err != nil {
			return 0, err
		}
		lastOutputs = batch.Outputs
	}
	return sum.addWords(lastOutputs).getHash(), nil
}
