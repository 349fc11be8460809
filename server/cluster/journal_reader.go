package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"gatecraft/internal/syncutil"

	"github.com/nats-io/nats.go"
)

const (
	// readerPollInterval is how long a reader waits without a message before it checks for missed ones.
	readerPollInterval = 500 * time.Millisecond
	// readerBacklog is the most messages that are buffered for a reader. It fetches any later ones by sequence number.
	readerBacklog = 256
)

var (
	// ErrBehind means that the journal no longer has what a reader needs next.
	ErrBehind = errors.New("the node is further behind than the cluster's journal reaches")
	// ErrOtherJournal means that the cluster has been created again.
	ErrOtherJournal = errors.New("the cluster's journal is not the one that this node was following")
)

// Reader delivers each entry of a journal, once and in order. It is for one goroutine at a time.
//
// It subscribes to the copies that JetStream republishes of what it has stored, and fetches missed messages by sequence
// number. So it has no JetStream consumer that a broker's failure could delete.
type Reader struct {
	journal *Journal
	id      string
	handle  func(ctx context.Context, seq uint64, entry []byte) error
	// lastSeq is the sequence number of the last message read.
	lastSeq   uint64
	assembler partAssembler
}

// NewReader returns a reader of the journal with the given id, which starts after the message numbered after. handle
// gets each entry with the sequence number of its last message, and may retain it. An owner's first entry is empty.
func (j *Journal) NewReader(
	id string,
	after uint64,
	handle func(ctx context.Context, seq uint64, entry []byte) error,
) *Reader {
	return &Reader{journal: j, id: id, lastSeq: after, handle: handle}
}

func (r *Reader) handleMessage(ctx context.Context, header nats.Header, data []byte) error {
	if header.Get(headerJournal) != r.id {
		return ErrOtherJournal
	}
	entry, isComplete, err := r.assembler.addPart(labelledPart{header.Get(headerPart), data})
	if err != nil {
		return fmt.Errorf("%w: message %d: %w", ErrOtherJournal, r.lastSeq+1, err)
	}
	r.lastSeq++
	if !isComplete {
		return nil
	}
	return r.handle(ctx, r.lastSeq, entry)
}

// CatchUp reads to the journal's present end. It waits for JetStream.
func (r *Reader) CatchUp(ctx context.Context) error {
	for {
		extent, err := r.journal.fetchExtent(ctx)
		if err == nil && extent.First > r.lastSeq+1 {
			return ErrBehind
		}
		for err == nil && r.lastSeq < extent.Last {
			m, failed := r.journal.fetchMessage(ctx, r.lastSeq+1)
			if err = failed; err == nil {
				if err := r.handleMessage(ctx, m.Header, m.Data); err != nil {
					return err
				}
			}
		}
		if err == nil {
			return nil
		}
		if !syncutil.Sleep(ctx, retryDelay) {
			return ctx.Err()
		}
	}
}

// Follow reads until ctx ends or something fails.
func (r *Reader) Follow(ctx context.Context) error {
	stored := make(chan *nats.Msg, readerBacklog)
	subscription, err := r.journal.link.conn.ChanSubscribe(r.journal.link.formatSubject("saved"), stored)
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }() // It fails only on a connection that is closed.
	for err = r.CatchUp(ctx); err == nil; {
		select {
		case m := <-stored:
			if seq, _ := strconv.ParseUint(m.Header.Get(nats.JSSequence), 10, 64); seq == r.lastSeq+1 {
				err = r.handleMessage(ctx, m.Header, m.Data)
			} else if seq > r.lastSeq {
				err = r.CatchUp(ctx)
			}
		case <-time.After(readerPollInterval):
			err = r.CatchUp(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// TakeOver reads to the journal's end and writes an empty entry there, which fences every earlier writer.
func (r *Reader) TakeOver(ctx context.Context) (*Writer, error) {
	for {
		if err := r.CatchUp(ctx); err != nil {
			return nil, err
		}
		w := r.journal.newWriter(r.id, r.lastSeq)
		if seq, err := w.Append(ctx, nil); err == nil {
			r.lastSeq = seq
			r.assembler = partAssembler{}
			return w, r.handle(ctx, seq, nil)
		} else if !errors.Is(err, ErrFenced) {
			return nil, err
		}
	}
}
