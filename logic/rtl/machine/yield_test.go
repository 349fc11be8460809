package machine_test

import (
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
)

// Machine code cannot be preempted, so a design that oscillates would stall the garbage collector and all it stops.
func TestOscillatingMachineCodeLetsOtherGoroutinesRun(t *testing.T) {
	if !wasm.IsSupported {
		t.Skip("this processor gets no machine code")
	}
	const minTurnCount = 6
	b := rtl.NewBuilder("rings")
	enable := b.AddInput(make([]string, 64)...)
	for range 200 {
		ring := b.AddRegister("ring", rtl.Feedback, 64, new(big.Int))
		b.ConnectRegister(ring, b.ApplyBitwise(rtl.And, enable, b.InvertWord(ring.Value)), rtl.One)
	}
	program, err := machine.CompileEagerly(b.Finish())
	if err != nil {
		t.Fatal(err)
	}
	runner := program.NewMachine(1)
	// This step moves the copy to machine code.
	runner.Step(0, table.Bits{0}, nil)

	previousProcessorCount := runtime.GOMAXPROCS(1)
	defer runtime.GOMAXPROCS(previousProcessorCount)
	var isDone atomic.Bool
	var group sync.WaitGroup
	turnCount := 0
	group.Go(func() {
		for !isDone.Load() {
			turnCount++
			runtime.Gosched()
		}
	})
	hasSettled := runner.Step(0, table.Bits{1}, nil)
	isDone.Store(true)
	group.Wait()
	if hasSettled || turnCount < minTurnCount {
		t.Errorf("settled %v, and another goroutine ran %d times; expected false and at least %d",
			hasSettled, turnCount, minTurnCount)
	}
}
