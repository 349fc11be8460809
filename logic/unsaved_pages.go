package logic

// unsavedBytesPerCost is the size of the written memory pages that take as long to save as one device takes to compile.
const unsavedBytesPerCost = 128

// estimatePageSaveCost returns the time that saving the written memory pages of c takes, in the unit of
// [compile.Wiring.CompileCost]. It takes time in proportion to the chips of c, unless a task has locked it.
func (c *construct) estimatePageSaveCost() int {
	if c.chipCount == 0 || c.isLocked {
		return 0
	}
	return c.eventDriven.kernel.Chips().CountUnsavedBytes() / unsavedBytesPerCost
}

// pageSaveBudget bounds the written memory pages that one snapshot saves on the tick.
type pageSaveBudget struct {
	// remainingChips is the time that is left, as the number of small chips that could be saved in it.
	remainingChips int
}

// tryReserve reports whether the pages of c fit the budget, and if so deducts them.
func (b *pageSaveBudget) tryReserve(c *construct) bool {
	cost := c.estimatePageSaveCost() / costPerSavedChip
	if cost > b.remainingChips {
		return false
	}
	b.remainingChips -= cost
	return true
}
