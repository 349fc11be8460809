package writequeue_test

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/writequeue"
)

// recordingSink records the pages of the transactions that it gets.
type recordingSink struct {
	mu                      sync.Mutex
	replicateErr, commitErr error
	replicated, committed   [][]int64
}

func listPages(transaction mutation.Transaction) (pages []int64) {
	for _, m := range transaction {
		pages = append(pages, m.(mutation.DeleteSignals).Page)
	}
	return pages
}

func (s *recordingSink) Replicate(_ context.Context, t mutation.Transaction) (mutation.Transaction, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replicated = append(s.replicated, listPages(t))
	return t, s.replicateErr
}

func (s *recordingSink) Commit(t mutation.Transaction) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.commitErr == nil {
		s.committed = append(s.committed, listPages(t))
	}
	return s.commitErr
}

func (s *recordingSink) assertCommitted(t *testing.T, expected ...[]int64) {
	t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reflect.DeepEqual(s.committed, expected) {
		t.Errorf("committed %v, expected %v", s.committed, expected)
	}
}

func newWrite(page int64) writequeue.Write {
	return writequeue.Write{Mutations: mutation.Transaction{mutation.DeleteSignals{Page: page}}}
}

func TestQueueRetriesSameTransactionAndReplicatesOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		errDiskFull := errors.New("disk full")
		sink := &recordingSink{commitErr: errDiskFull}
		queue := writequeue.New()
		queue.Start(sink)
		queue.Add(newWrite(1))
		synctest.Wait()
		queue.Add(newWrite(2))
		time.Sleep(time.Minute + time.Millisecond)
		if err := queue.CommitError(); !errors.Is(err, errDiskFull) {
			t.Errorf("CommitError() = %v, expected %v", err, errDiskFull)
		}
		sink.mu.Lock()
		sink.commitErr = nil
		sink.mu.Unlock()
		if err := queue.Close(); err != nil {
			t.Error(err)
		}
		sink.assertCommitted(t, []int64{1}, []int64{2})
		if !reflect.DeepEqual(sink.replicated, sink.committed) {
			t.Errorf("replicated %v, expected %v", sink.replicated, sink.committed)
		}
	})
}

func TestQueueIsFencedByReplicationError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink := &recordingSink{replicateErr: errors.New("fenced")}
		queue := writequeue.New()
		queue.Start(sink)
		queue.Add(newWrite(1))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := queue.Sync(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Sync() = %v, expected a timeout", err)
		}
		if err := queue.Close(); err != nil || len(sink.replicated) != 1 {
			t.Errorf("Close() = %v after replicating %v, expected nil after one attempt", err, sink.replicated)
		}
		sink.assertCommitted(t)
	})
}

func TestQueueBatchesLazyWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink := &recordingSink{}
		queue := writequeue.New()
		queue.Start(sink)
		queue.AddLazily(newWrite(1))
		time.Sleep(900 * time.Millisecond)
		queue.AddLazily(newWrite(2))
		sink.assertCommitted(t)
		time.Sleep(100 * time.Millisecond)
		sink.assertCommitted(t, []int64{1, 2})
		if err := queue.Close(); err != nil {
			t.Error(err)
		}
	})
}
