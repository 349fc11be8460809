package profile

// nodeHistory is the last value of a node, and its bits for up to 64 consecutive samples.
type nodeHistory struct{ value, changes, nonZero uint64 }

// recorder accumulates samples in blocks of 64, so that adding a sample reads memory sequentially.
type recorder struct {
	nodeCount, sampleCount int
	blocks                 [][]nodeHistory
	// hasPredecessor is false for the first sample of a recording, in which no node counts as changed.
	hasPredecessor bool
}

func newRecorder(nodeCount int) *recorder { return &recorder{nodeCount: nodeCount} }

func (r *recorder) beginRecording() { r.hasPredecessor = false }

// addSample records values, which has the value of each node.
func (r *recorder) addSample(values []uint64) {
	if r.sampleCount%64 == 0 {
		r.addBlock()
	}
	block := r.blocks[len(r.blocks)-1][:len(values)]
	if !r.hasPredecessor {
		for id, value := range values {
			block[id].value = value
		}
	}
	shift := r.sampleCount & 63
	for id, value := range values {
		history := &block[id]
		history.changes |= reduceOr(value^history.value) << shift
		history.nonZero |= reduceOr(value) << shift
		history.value = value
	}
	r.hasPredecessor = true
	r.sampleCount++
}

// reduceOr returns 1 if value is not zero, and 0 otherwise, without a branch.
func reduceOr(value uint64) uint64 { return (value | -value) >> 63 }

func (r *recorder) addBlock() {
	block := make([]nodeHistory, r.nodeCount)
	if len(r.blocks) > 0 {
		for id, history := range r.blocks[len(r.blocks)-1] {
			block[id].value = history.value
		}
	}
	r.blocks = append(r.blocks, block)
}

func (r *recorder) finish() *Profile {
	wordCount := len(r.blocks)
	result := &Profile{
		SampleCount: r.sampleCount, wordCount: wordCount,
		changes: make([]uint64, r.nodeCount*wordCount), nonZero: make([]uint64, r.nodeCount*wordCount),
	}
	for wordIndex, block := range r.blocks {
		for id, history := range block {
			result.changes[id*wordCount+wordIndex] = history.changes
			result.nonZero[id*wordCount+wordIndex] = history.nonZero
		}
	}
	return result
}
