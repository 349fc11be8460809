package rtl

// FindWritableMemories reports for each memory whether it has a write port.
func (d *Design) FindWritableMemories() []bool {
	isWritable := make([]bool, len(d.Memories))
	for _, write := range d.MemoryWrites {
		isWritable[write.Memory] = true
	}
	return isWritable
}
