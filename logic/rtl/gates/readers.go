package gates

// ReaderIndex finds the gates in use that read a gate. A register counts as a reader of its next value.
type ReaderIndex struct {
	// readers[offsets[id]:offsets[id+1]] belongs to the gate id.
	readers []ID
	offsets []int32
}

// GetSources returns the operands of the gate id, or the next value of a register. buffer may hold the result.
func (n *Network) GetSources(id ID, buffer *[1]Literal) []Literal {
	if gate := &n.Gates[id]; gate.Kind == Register {
		buffer[0] = n.GetNext(int(gate.Index))
		return buffer[:]
	}
	return n.GetOperands(id)
}

// NewReaderIndex indexes network, whose [Network.CountUses] is useCounts.
func NewReaderIndex(network *Network, useCounts []int32) ReaderIndex {
	var buffer [1]Literal
	forEachUse := func(visit func(source, reader ID)) {
		for id := ID(len(useCounts) - 1); id > 0; id-- {
			if useCounts[id] == 0 {
				continue
			}
			for _, source := range network.GetSources(id, &buffer) {
				visit(source.ID(), id)
			}
		}
	}
	index := ReaderIndex{offsets: make([]int32, len(useCounts)+1)}
	forEachUse(func(source, _ ID) { index.offsets[source]++ })
	for id := range useCounts {
		index.offsets[id+1] += index.offsets[id]
	}
	index.readers = make([]ID, index.offsets[len(useCounts)])
	forEachUse(func(source, reader ID) {
		index.offsets[source]--
		index.readers[index.offsets[source]] = reader
	})
	return index
}

// GetReaders returns the readers of the gate id in ascending order, each as often as it reads id.
func (r ReaderIndex) GetReaders(id ID) []ID { return r.readers[r.offsets[id]:r.offsets[id+1]] }
