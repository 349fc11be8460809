package chip

// CompileParallelCode does at once what the first busy copies of p start in the background.
func (p *Program) CompileParallelCode() {
	p.code.parallel.isRequested.Store(true)
	p.code.parallel.compileProgram()
}

// DisablePacks keeps all copies in the machine.
func (c *Copies) DisablePacks() { c.packs = nil }

// IsParallel reports whether the copy at index runs in package bitparallel.
func (c *Copies) IsParallel(index int) bool { return c.packs.isParallel(index) }
