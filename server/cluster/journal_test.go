package cluster_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"gatecraft/net/broker/brokertest"
	"gatecraft/server/cluster"
)

const journalID = "test"

// longPayload takes three messages.
var longPayload = strings.Repeat("0123456789", 60_000)

func (n *node) newReader(entries *[]string) *cluster.Reader {
	return n.openJournal().NewReader(journalID, 0, func(_ context.Context, _ uint64, entry []byte) error {
		*entries = append(*entries, string(entry))
		return nil
	})
}

func (n *node) takeOver() *cluster.Writer {
	n.Helper()
	w, err := n.newReader(new([]string)).TakeOver(n.ctx)
	n.requireNoError(err)
	return w
}

func (n *node) appendEntry(w *cluster.Writer, entry string) error {
	_, err := w.Append(n.ctx, []byte(entry))
	return err
}

func (n *node) waitForMessages(count uint64) {
	n.Helper()
	j := n.openJournal()
	n.waitUntil("the journal to grow", func() bool {
		_, extent, _ := j.FetchHead(n.ctx)
		return extent.Last >= count
	})
}

func (n *node) expectEntries(expected ...string) {
	n.Helper()
	var actual []string
	n.requireNoError(n.newReader(&actual).CatchUp(n.ctx))
	if !slices.Equal(actual, expected) {
		n.Errorf("the journal has %.12q, not %.12q", actual, expected)
	}
}

func TestTakeOverFencesOldWriter(t *testing.T) {
	t.Parallel()
	for _, trimmed := range []bool{false, true} {
		b := brokertest.Start(t)
		first := joinCluster(t, b)
		second := joinCluster(t, b)
		old := first.takeOver()
		first.requireNoError(first.appendEntry(old, "kept"))
		second.requireNoError(second.appendEntry(second.takeOver(), longPayload))
		second.expectEntries("", "kept", "", longPayload)
		if trimmed {
			second.requireNoError(second.openJournal().Trim(second.ctx, 4))
			if err := first.newReader(new([]string)).CatchUp(first.ctx); !errors.Is(err, cluster.ErrBehind) {
				t.Errorf("reading what is trimmed gave %v", err)
			}
		}
		if err := first.appendEntry(old, "late"); !errors.Is(err, cluster.ErrFenced) {
			t.Errorf("the old writer got %v", err)
		}
		if _, extent, err := second.openJournal().FetchHead(second.ctx); err != nil || extent.Last != 6 {
			t.Errorf("the journal ends at %d, or %v", extent.Last, err)
		}
	}
}

func TestReaderSkipsIncompleteEntry(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	first := joinCluster(t, b)
	second := joinCluster(t, b)
	old := first.takeOver()
	first.writeAllowance.Store(int64(len(longPayload) / 2))
	written := runInBackground(func() error { return first.appendEntry(old, longPayload) })
	second.waitForMessages(2)
	second.requireNoError(second.appendEntry(second.takeOver(), "new"+longPayload))
	first.clearFaults()
	if err := written(); !errors.Is(err, cluster.ErrFenced) {
		t.Errorf("the old writer got %v", err)
	}
	second.expectEntries("", "", "new"+longPayload)
}

func TestWriterStoresOnceAfterLostAck(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	first := joinCluster(t, b)
	second := joinCluster(t, b)
	w := first.takeOver()
	first.dropsReads.Store(true)
	written := runInBackground(func() error { return first.appendEntry(w, "once") })
	second.waitForMessages(2)
	first.clearFaults()
	first.requireNoError(written())
	first.requireNoError(first.appendEntry(w, "next"))
	second.expectEntries("", "once", "next")
}

func TestJournalDetectsTruncationAndReplacement(t *testing.T) {
	t.Parallel()
	n := joinCluster(t, brokertest.Start(t))
	n.takeOver()
	j := n.openJournal()
	watch := func(ctx context.Context, id string, seq uint64) func() error {
		return runInBackground(func() error { return j.WaitForLoss(ctx, func() (string, uint64) { return id, seq }) })
	}
	ctx, cancel := context.WithCancel(n.ctx)
	sound := watch(ctx, journalID, 1)
	shorter := watch(ctx, journalID, 2)
	other := watch(ctx, "other", 1)
	for _, err := range []error{shorter(), other()} {
		if !errors.Is(err, cluster.ErrLost) {
			t.Errorf("got %v", err)
		}
	}
	cancel()
	n.requireNoError(sound())
}
