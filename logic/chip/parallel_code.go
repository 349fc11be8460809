package chip

import (
	"sync/atomic"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/bitparallel"
	"gatecraft/logic/rtl/machine"
)

// parallelCode is the bit-parallel program of a design. It is compiled once some copies are busy together.
type parallelCode struct {
	// design is an earlier stage of the passes than the design of machine.
	design      *rtl.Design
	machine     *machine.Program
	isRequested atomic.Bool
	program     atomic.Pointer[bitparallel.Program]
}

// requestProgram returns the program, or nil while it is being compiled on a background goroutine. It stays nil if the
// machine is faster.
func (c *parallelCode) requestProgram() *bitparallel.Program {
	if !c.isRequested.Load() && c.isRequested.CompareAndSwap(false, true) {
		go c.compileProgram()
	}
	return c.program.Load()
}

func (c *parallelCode) compileProgram() {
	if program, isFaster := bitparallel.Compile(c.design, c.machine); isFaster {
		c.program.Store(program)
	}
}

// convertFromMachine converts a snapshot of the machine to one of design.
func (c *parallelCode) convertFromMachine(snapshot rtl.Snapshot) rtl.Snapshot {
	return c.design.ImportSnapshot(c.machine.Design().ExportSnapshot(snapshot))
}

// convertToMachine is the inverse of [parallelCode.convertFromMachine].
func (c *parallelCode) convertToMachine(snapshot rtl.Snapshot) rtl.Snapshot {
	return c.machine.Design().ImportSnapshot(c.design.ExportSnapshot(snapshot))
}
