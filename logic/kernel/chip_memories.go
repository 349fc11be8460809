package kernel

// CountUnsavedBytes returns the size of the memory pages that [ChipSet.State] has yet to save, in all chips.
func (s *ChipSet) CountUnsavedBytes() (byteCount int) {
	for _, b := range s.banks {
		byteCount += b.copies.CountUnsavedBytes()
	}
	return byteCount
}

// MemoryBytes returns the capacity of the writable memories of all chips.
func (s *ChipSet) MemoryBytes() (byteCount int64) {
	for _, b := range s.banks {
		byteCount += b.copies.MemoryBytes()
	}
	return byteCount
}
