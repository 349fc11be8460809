package cluster_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/net/broker/brokertest"
	"gatecraft/server/cluster"
)

// joinURL returns a node that is connected to the NATS server at url.
func joinURL(t *testing.T, url string) *node {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	joined := &node{T: t, ctx: ctx}
	var err error
	joined.Link, err = cluster.Join(brokertest.Connect(t, url), cluster.DefaultName)
	joined.requireNoError(err)
	t.Cleanup(joined.Close)
	return joined
}

func TestLinkRespectsMaxPayload(t *testing.T) {
	t.Parallel()
	for _, maxPayload := range []int32{4 << 10, 64 << 10} {
		options := brokertest.StockOptions{JetStream: true, MaxPayload: maxPayload}
		url := brokertest.StartStockServer(t, options).ClientURL()
		sender := joinURL(t, url)
		receiver := joinURL(t, url)
		sender.requireNoError(sender.appendEntry(sender.takeOver(), longPayload))
		receiver.expectEntries("", longPayload)

		messages := make(chan string, 3)
		_, err := receiver.Handle("test", func(_ cluster.NodeID, data []byte) { messages <- string(data) })
		receiver.requireNoError(err)
		// The receiver's reply to Dial follows its subscription on one connection.
		writeEnd, readEnd := sender.openPipe(receiver)
		waitForWrite := runInBackground(func() error {
			_, err := io.WriteString(writeEnd, longPayload)
			return errors.Join(err, writeEnd.Close())
		})
		received, err := io.ReadAll(readEnd)
		receiver.requireNoError(errors.Join(err, waitForWrite()))
		if string(received) != longPayload {
			t.Errorf("max_payload %d: the pipe carried %d bytes, expected %d", maxPayload, len(received), len(longPayload))
		}

		for _, expected := range []string{longPayload, "short", longPayload[:maxPayload+1]} {
			sender.Send(receiver.Self(), "test", []byte(expected))
			receiver.waitUntil("a message", func() bool { return len(messages) > 0 })
			if actual := <-messages; actual != expected {
				t.Errorf("max_payload %d: message of %d bytes, expected %d", maxPayload, len(actual), len(expected))
			}
		}
	}
}

// logLines is an io.Writer that passes on the lines of a logger.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestWriterSurvivesLowerMaxPayload(t *testing.T) {
	t.Parallel()
	server := brokertest.StartStockServer(t, brokertest.StockOptions{JetStream: true})
	owner := joinURL(t, server.ClientURL())
	lines := make(logLines, 100)
	journal, err := cluster.OpenJournal(owner.ctx, owner.Link, slog.New(slog.NewTextHandler(lines, nil)))
	owner.requireNoError(err)
	discardEntry := func(context.Context, uint64, []byte) error { return nil }
	writer, err := journal.NewReader(journalID, 0, discardEntry).TakeOver(owner.ctx)
	owner.requireNoError(err)
	streams, err := jetstream.New(brokertest.Connect(t, server.ClientURL()))
	owner.requireNoError(err)
	stream, err := streams.Stream(owner.ctx, "gatecraft-journal-world")
	owner.requireNoError(err)
	config := stream.CachedInfo().Config
	config.MaxMsgSize = 100 << 10
	_, err = streams.UpdateStream(owner.ctx, config)
	owner.requireNoError(err)
	waitForLine := func(expected string) {
		owner.waitUntil("the log line "+expected, func() bool {
			return len(lines) > 0 && strings.Contains(<-lines, expected)
		})
	}

	waitForWrite := runInBackground(func() error { return owner.appendEntry(writer, longPayload) })
	waitForLine("message size exceeds maximum allowed")
	server.Restart(t, brokertest.StockOptions{JetStream: true, MaxPayload: 64 << 10})
	owner.requireNoError(waitForWrite())
	waitForLine("accepts edits again")
	owner.expectEntries("", longPayload)
}

func TestOpenRejectsUnsuitableServer(t *testing.T) {
	t.Parallel()
	for expected, options := range map[string]brokertest.StockOptions{
		"turn JetStream on":         {},
		"max_payload is 1024 bytes": {JetStream: true, MaxPayload: 1024},
	} {
		joined := joinURL(t, brokertest.StartStockServer(t, options).ClientURL())
		_, err := cluster.OpenLease(joined.ctx, joined.Link, slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("options %+v: error = %v, expected %q", options, err, expected)
		}
	}
}
