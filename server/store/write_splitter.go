package store

import (
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/writequeue"
)

const (
	// maxBackgroundWriteBytes is the size of the memory pages in one transaction, which an edit may have to wait for.
	maxBackgroundWriteBytes = 512 << 10
	// bytesPerPageMutation is what a mutation of a memory page counts apart from its data.
	bytesPerPageMutation = 1 << 10
)

// writeSplitter divides a sequence of mutations into small writes. The zero value is empty.
type writeSplitter struct {
	writes []writequeue.Write
}

// addSeparately appends mutations of memory pages, between any two of which a transaction may end.
func (s *writeSplitter) addSeparately(mutations mutation.Transaction) {
	for _, m := range mutations {
		if len(s.writes) == 0 || s.getLastWrite().Size >= maxBackgroundWriteBytes {
			s.writes = append(s.writes, writequeue.Write{})
		}
		s.addTogether(mutation.Transaction{m})
		s.getLastWrite().Size += bytesPerPageMutation
		if row, isPut := m.(mutation.PutMemoryPage); isPut {
			s.getLastWrite().Size += len(row.Data)
		}
	}
}

// addTogether appends mutations to the last write.
func (s *writeSplitter) addTogether(mutations mutation.Transaction) {
	if len(s.writes) == 0 {
		s.writes = append(s.writes, writequeue.Write{})
	}
	last := s.getLastWrite()
	last.Mutations = append(last.Mutations, mutations...)
}

func (s *writeSplitter) getLastWrite() *writequeue.Write { return &s.writes[len(s.writes)-1] }
