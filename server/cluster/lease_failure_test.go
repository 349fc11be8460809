package cluster_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/net/broker/brokertest"
	"gatecraft/server/cluster"
)

func TestLeaseLogsWriteFailure(t *testing.T) {
	t.Parallel()
	url := brokertest.StartStockServer(t, brokertest.StockOptions{JetStream: true}).ClientURL()
	owner := joinURL(t, url)
	lines := make(logLines, 100)
	lease, err := cluster.OpenLease(owner.ctx, owner.Link, slog.New(slog.NewTextHandler(lines, nil)))
	owner.requireNoError(err)
	lease.Contend(owner.ctx, func() bool { return true })
	owner.waitUntil("the lease", lease.IsHeld)
	streams, err := jetstream.New(brokertest.Connect(t, url))
	owner.requireNoError(err)
	stream, err := streams.Stream(owner.ctx, "KV_gatecraft-lease-world")
	owner.requireNoError(err)
	setMaxMessageBytes := func(limit int32) {
		config := stream.CachedInfo().Config
		config.MaxMsgSize = limit
		_, err := streams.UpdateStream(owner.ctx, config)
		owner.requireNoError(err)
	}
	waitForLine := func(expected string) {
		owner.waitUntil("the log line "+expected, func() bool {
			return len(lines) > 0 && strings.Contains(<-lines, expected)
		})
	}

	setMaxMessageBytes(1)
	waitForLine("message size exceeds maximum allowed")
	setMaxMessageBytes(-1)
	waitForLine("lease can be written again")
	if !lease.IsHeld() {
		t.Error("the lease is not held after the writes have recovered")
	}
}
