package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"time"

	"gatecraft/internal/syncutil"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// An entry is one message of the stream or, if it is long, several. Each message has these headers.
const (
	// headerJournal has the id that the journal was created with, and headerWriter the id of one owner's term.
	headerJournal = "Gatecraft-Journal"
	headerWriter  = "Gatecraft-Writer"
	// headerPart is "NUMBER/COUNT", from 1.
	headerPart = "Gatecraft-Part"
	// partBytes is the most of an entry that one message holds, unless the broker's max_payload requires less.
	partBytes = 256 << 10
)

// A node checks every lossPollInterval that the journal still exists. A lagging broker may deny it, but not
// lossConfirmations times in a row.
const (
	lossPollInterval  = time.Second
	lossConfirmations = 5
)

var (
	// ErrFenced means that another node has written to the journal, so this one is no longer the owner.
	ErrFenced = errors.New("another node has taken the world over")
	// ErrLost means that the broker no longer has what it had acknowledged.
	ErrLost = errors.New("the broker has lost the cluster's journal")
	// errPartTooLarge means that the broker's max_payload has dropped since an entry was split.
	errPartTooLarge = errors.New("a part of the journal entry exceeds max_payload")
)

// Journal is the JetStream stream of all that a cluster saves, in order.
type Journal struct {
	link   *Link
	name   string
	stream jetstream.Stream
	log    *slog.Logger
}

// OpenJournal finds the cluster's journal, or makes an empty one.
func OpenJournal(ctx context.Context, l *Link, log *slog.Logger) (*Journal, error) {
	j := &Journal{link: l, name: "gatecraft-journal-" + l.name, log: log}
	return j, getOrCreate(ctx, l, log, func(ctx context.Context) (err error) {
		j.stream, err = l.js.Stream(ctx, j.name)
		return err
	}, func(ctx context.Context, replicas int) (err error) {
		j.stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: j.name, Subjects: []string{l.formatSubject("journal")}, Replicas: replicas, Storage: jetstream.FileStorage,
			RePublish: &jetstream.RePublish{Source: l.formatSubject("journal"), Destination: l.formatSubject("saved")},
		})
		return err
	})
}

// Extent is the range of sequence numbers that a journal still holds. It is zero for one that was never written to.
type Extent struct{ First, Last uint64 }

func (j *Journal) fetchExtent(ctx context.Context) (Extent, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// A stream's own Info is not safe for concurrent use.
	fresh, err := j.link.js.Stream(ctx, j.name)
	if err != nil {
		return Extent{}, err
	}
	state := fresh.CachedInfo().State
	return Extent{state.FirstSeq, state.LastSeq}, nil
}

func (j *Journal) fetchMessage(ctx context.Context, seq uint64) (*jetstream.RawStreamMsg, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return j.stream.GetMsg(ctx, seq)
}

// FetchHead returns the journal's id, which is empty until the first write, and its extent. It retries until JetStream
// answers.
func (j *Journal) FetchHead(ctx context.Context) (id string, extent Extent, err error) {
	for {
		switch extent, err = j.fetchExtent(ctx); {
		case err != nil:
		case extent.Last == 0:
			return "", extent, nil
		case extent.First > extent.Last:
			return "", extent, errors.New(
				"the cluster's journal has been emptied: found the cluster again, under another --cluster-name",
			)
		default:
			if last, err := j.fetchMessage(ctx, extent.Last); err == nil {
				return last.Header.Get(headerJournal), extent, nil
			}
		}
		if !syncutil.Sleep(ctx, retryDelay) {
			return "", extent, ctx.Err()
		}
	}
}

// WaitForLoss returns nil when ctx ends, or [ErrLost] once JetStream has reported for several seconds that it lacks the
// caller's last message. getPosition returns the journal id and the sequence number of that message.
func (j *Journal) WaitForLoss(ctx context.Context, getPosition func() (id string, seq uint64)) error {
	for confirmationCount := 0; syncutil.Sleep(ctx, lossPollInterval); {
		if id, seq := getPosition(); !j.isMessageLost(ctx, id, seq) {
			confirmationCount = 0
		} else {
			confirmationCount++
			if confirmationCount == lossConfirmations {
				return ErrLost
			}
		}
	}
	return nil
}

func (j *Journal) isMessageLost(ctx context.Context, id string, seq uint64) bool {
	extent, err := j.fetchExtent(ctx)
	if err != nil {
		return errors.Is(err, jetstream.ErrStreamNotFound)
	}
	if extent.Last < seq {
		return true
	}
	last, err := j.fetchMessage(ctx, extent.Last)
	return err == nil && last.Header.Get(headerJournal) != id
}

// Trim deletes the messages whose sequence numbers are below first.
func (j *Journal) Trim(ctx context.Context, first uint64) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return j.stream.Purge(ctx, jetstream.WithPurgeSequence(first))
}

// Writer appends to a journal for one owner's term. It is for one goroutine at a time.
type Writer struct {
	journal       *Journal
	journalID, id string
	lastSeq       uint64
	failures      failureLog
}

func (j *Journal) newWriter(id string, last uint64) *Writer {
	return &Writer{journal: j, journalID: id, id: newWriterID(), lastSeq: last, failures: failureLog{
		log:             j.log,
		failureMessage:  "cannot publish to the cluster's journal, so all edits wait: check the NATS server",
		recoveryMessage: "the cluster's journal accepts edits again",
	}}
}

func newWriterID() string { return rand.Text()[:10] }

// Append publishes entry, and returns the sequence number of its last message once JetStream has stored it. It retries
// through any outage, so it fails only with [ErrFenced] or when ctx ends, and must not be called again after that.
func (w *Writer) Append(ctx context.Context, entry []byte) (uint64, error) {
	for {
		seq, err := w.appendParts(ctx, entry)
		if !errors.Is(err, errPartTooLarge) {
			return seq, err
		}
		// Readers drop an unfinished entry when a first part follows it. The new id keeps a
		// delayed copy of the oversized part from being taken for the part that replaces it.
		w.id = newWriterID()
	}
}

// appendParts publishes entry from its start, in parts that fit the present max_payload.
func (w *Writer) appendParts(ctx context.Context, entry []byte) (uint64, error) {
	link := w.journal.link
	for _, part := range splitPayload(entry, link.getPartBytes(partBytes)) {
		header := nats.Header{headerJournal: {w.journalID}, headerWriter: {w.id}, headerPart: {part.label}}
		message := &nats.Msg{Subject: link.formatSubject("journal"), Header: header, Data: part.data}
		if err := w.publishPart(ctx, message); err != nil {
			return 0, err
		}
		w.failures.recordResult(nil)
		w.lastSeq++
	}
	return w.lastSeq, nil
}

// publishPart makes JetStream store m only if it directly follows this writer's last message, so that neither a retry
// nor a replaced writer can add anything.
func (w *Writer) publishPart(ctx context.Context, m *nats.Msg) error {
	for {
		attempt, cancel := context.WithTimeout(ctx, writeTimeout)
		_, err := w.journal.link.js.PublishMsg(
			attempt,
			m,
			jetstream.WithExpectLastSequence(w.lastSeq),
			jetstream.WithRetryAttempts(0),
		)
		cancel()
		if err == nil {
			return nil
		}
		w.failures.recordResult(err)
		// The message may have been stored despite the error.
		switch next, err := w.journal.fetchMessage(ctx, w.lastSeq+1); {
		case err == nil && next.Header.Get(headerWriter) == w.id:
			return nil
		case err == nil:
			return ErrFenced
		case errors.Is(err, jetstream.ErrMsgNotFound):
			if extent, err := w.journal.fetchExtent(ctx); err == nil && extent.First > w.lastSeq+1 {
				return ErrFenced
			}
			if len(m.Data) > w.journal.link.getPartBytes(partBytes) {
				return errPartTooLarge
			}
		}
		if !syncutil.Sleep(ctx, retryDelay) {
			return ctx.Err()
		}
	}
}
