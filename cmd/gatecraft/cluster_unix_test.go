//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/client"
	"gatecraft/net/broker"
	"gatecraft/net/broker/brokertest"
	"gatecraft/net/transport"
	"gatecraft/server/store"
	"gatecraft/world"
)

const journalStream = "gatecraft-journal-world"

// clusterFixture is a cluster of real processes, in which some players walk and build without pause.
type clusterFixture struct {
	*testing.T
	url      string
	nodes    []*nodeProcess
	builders []*clusterBuilder
	stop     func()
}

type nodeProcess struct {
	*serverProcess
	dir string
}

// clusterBuilder places each block in a cell of its own, several at a time.
type clusterBuilder struct {
	*client.Client
	placed atomic.Int32
}

func getBuilderPos(builder int, blockIndex int32) world.Pos {
	return world.Pos{X: blockIndex%24 - 12, Y: 70 + int32(builder)*4 + blockIndex/(24*24)%4, Z: blockIndex/24%24 - 12}
}

func startCluster(t *testing.T, url string) *clusterFixture {
	works := &clusterFixture{T: t, url: url}
	for range 3 {
		works.addNode(t.TempDir())
	}
	link, err := transport.ParseLink(works.nodes[0].inviteLink)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var building sync.WaitGroup
	works.stop = func() {
		cancel()
		building.Wait()
	}
	for i := range 6 {
		gameClient, err := client.Join(
			newTestContext(t),
			client.Options{Link: link, Name: fmt.Sprint("builder ", i), Radius: 2},
		)
		must(t, err)
		t.Cleanup(gameClient.Close)
		mason := &clusterBuilder{Client: gameClient}
		works.builders = append(works.builders, mason)
		building.Go(func() { mason.build(ctx, t, i) })
	}
	t.Cleanup(works.stop)
	works.waitForEdits("the start")
	return works
}

func (b *clusterBuilder) build(ctx context.Context, t *testing.T, index int) {
	var open []*client.Receipt
	for tick, next := 0, int32(0); ctx.Err() == nil || len(open) > 0; tick++ {
		b.Move(world.Controls{Keys: []world.Keys{world.KeyForward, world.KeyBack}[tick/10%2]})
		if ctx.Err() == nil && len(open) < 4 && tick%2 == 0 && b.Loaded(getBuilderPos(index, next)) {
			open = append(open, b.Place(getBuilderPos(index, next), world.Block{Kind: world.Stone}))
			next++
		}
		for ; len(open) > 0 && isDone(open[0]); open = open[1:] {
			if err := open[0].Wait(context.Background()); err != nil {
				t.Errorf("%s: %v", b.Name(), err)
				return
			}
			b.placed.Add(1)
		}
		time.Sleep(world.Tick)
		if t.Context().Err() != nil {
			return
		}
	}
}

func isDone(receipt *client.Receipt) bool {
	select {
	case <-receipt.Done():
		return true
	default:
		return false
	}
}

func (f *clusterFixture) addNode(directory string) {
	nodeProcess := &nodeProcess{
		startServer(f.T, directory, "--cluster", f.url, "--terrain", "flat", "--backup-every", "0"),
		directory,
	}
	f.Cleanup(func() {
		nodeProcess.kill()
		if f.Failed() {
			f.Logf("the log of %s:\n%s", nodeProcess.inviteLink, nodeProcess.log)
		}
	})
	f.nodes = append(f.nodes, nodeProcess)
}

// removeNode removes the owner, or another node, from the list.
func (f *clusterFixture) removeNode(owner bool) (taken *nodeProcess) {
	waitUntil(f.T, "there is such a node", func() bool {
		i := slices.IndexFunc(f.nodes, func(nodeProcess *nodeProcess) bool {
			return nodeProcess.readMetric("cluster_owner") == map[bool]float64{true: 1}[owner]
		})
		if i >= 0 {
			taken = f.nodes[i]
			f.nodes = slices.Delete(f.nodes, i, i+1)
		}
		return i >= 0
	})
	return taken
}

// waitForEdits returns once every builder has had an edit acknowledged that it made from now on.
func (f *clusterFixture) waitForEdits(after string) {
	f.Helper()
	start := time.Now()
	goals := map[*clusterBuilder]int32{}
	for _, mason := range f.builders {
		goals[mason] = mason.placed.Load() + 5
	}
	for mason, goal := range goals {
		waitUntil(f.T, mason.Name()+" builds after "+after, func() bool { return mason.placed.Load() >= goal || f.Failed() })
	}
	f.Logf("everyone was building %.1f s after %s", time.Since(start).Seconds(), after)
}

// verifyAndStop checks that the nodes agree, that each acknowledged edit is in the world once, and that writers took
// turns.
func (f *clusterFixture) verifyAndStop() {
	f.stop()
	waitUntil(f.T, "all nodes have one hash", func() bool {
		sums := map[string]bool{}
		for _, nodeProcess := range f.nodes {
			sum, _ := runExpectingStatus(f.T, 0, "world", "hash", "--world", nodeProcess.dir)
			sums[sum] = true
		}
		return len(sums) == 1
	})
	expected := map[world.Pos]int{}
	for i, mason := range f.builders {
		for blockIndex := range mason.placed.Load() {
			expected[getBuilderPos(i, blockIndex)]++
			waitUntil(f.T, "another player sees the block",
				func() bool {
					return f.builders[(i+1)%len(f.builders)].Block(getBuilderPos(i, blockIndex)).Kind == world.Stone
				})
		}
	}
	f.checkWriters()

	last := f.nodes[0]
	must(f.T, last.Process.Signal(syscall.SIGTERM))
	must(f.T, last.Wait())
	file, _, err := store.Open(f.Context(), last.dir, nil)
	must(f.T, err)
	must(f.T, file.ScanBatchRange(f.Context(), 1, 1<<30, func(edit store.LoggedBatch) {
		for pos := range edit.Batch.Blocks {
			expected[pos]--
		}
	}))
	must(f.T, file.Close())
	for pos, missing := range expected {
		if missing != 0 {
			f.Errorf("the block at %v was acknowledged %d times more than it is in the log", pos, missing)
		}
	}
}

func (f *clusterFixture) checkWriters() {
	streams, err := jetstream.New(brokertest.Connect(f.T, f.url))
	must(f.T, err)
	journal, err := streams.Stream(newTestContext(f.T), journalStream)
	must(f.T, err)
	var writers []string
	for state, seq := journal.CachedInfo().State, uint64(0); state.FirstSeq+seq <= state.LastSeq; seq++ {
		rawStreamMsg, err := journal.GetMsg(newTestContext(f.T), state.FirstSeq+seq)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			continue // The owner has just trimmed it.
		}
		must(f.T, err)
		writers = append(writers, rawStreamMsg.Header.Get("Gatecraft-Writer"))
	}
	turns := slices.Compact(writers)
	if len(turns) != len(slices.Compact(slices.Sorted(slices.Values(turns)))) {
		f.Errorf("a writer wrote again after another had: %v", turns)
	}
}

func TestFailoverAfterNodeKills(t *testing.T) {
	t.Parallel()
	works := startCluster(t, startDaemon(t, "broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0").url)
	owner := works.removeNode(true)
	owner.kill()
	works.waitForEdits("the owner was killed")
	works.addNode(owner.dir)
	works.removeNode(false).kill()
	works.waitForEdits("another node was killed")
	works.verifyAndStop()
}

func TestFailoverAfterOwnerPauseAndBrokerRestart(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	daemon := startDaemon(t, "broker", "--dir", directory, "--listen", "127.0.0.1:0")
	works := startCluster(t, daemon.url)
	owner := works.removeNode(true)
	must(t, owner.Process.Signal(syscall.SIGSTOP))
	works.waitForEdits("the owner was paused")
	must(t, owner.Process.Signal(syscall.SIGCONT))
	waitUntil(t, "the old owner follows", func() bool { return owner.readMetric("cluster_owner") == 0 })
	works.nodes = append(works.nodes, owner)
	works.waitForEdits("the old owner woke")

	address, err := url.Parse(daemon.url)
	must(t, err)
	daemon.kill()
	startDaemon(t, "broker", "--dir", directory, "--listen", address.Host)
	works.waitForEdits("the broker was killed and started again")
	works.verifyAndStop()
}

func TestFailoverAfterBrokerLeaderKill(t *testing.T) {
	t.Parallel()
	key := filepath.Join(t.TempDir(), broker.KeyFile)
	routes := brokertest.FreeAddresses(t, 3)
	brokers := map[string]*daemon{}
	urls := []string{}
	for i, own := range routes {
		name := fmt.Sprint("broker-", i)
		brokers[name] = startDaemon(t, "broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0",
			"--name", name, "--cluster-listen", own, "--routes", strings.Join(routes, ","), "--key", key)
		urls = append(urls, brokers[name].url)
	}
	works := startCluster(t, strings.Join(urls, ","))
	streams, err := jetstream.New(brokertest.Connect(t, works.url))
	must(t, err)
	journal, err := streams.Stream(newTestContext(t), journalStream)
	must(t, err)
	copies := journal.CachedInfo().Cluster
	if len(copies.Replicas) != 2 {
		t.Fatalf("the journal has %d copies beside the leader's", len(copies.Replicas))
	}
	brokers[copies.Leader].kill()
	works.waitForEdits("the journal's leader was killed")
	works.verifyAndStop()
}

func TestServeRefusesBadClusterFlags(t *testing.T) {
	t.Parallel()
	daemon := startDaemon(t, "broker", "--dir", t.TempDir(), "--listen", "127.0.0.1:0")
	for expected, flags := range map[string][]string{
		"--cluster":       {"--cluster", "missing.link"},
		"needs --cluster": {"--cluster-name", "a"},
		"small letters":   {"--cluster", daemon.url, "--cluster-name", "Class A"},
		"--advertise":     {"--advertise", "no-port"},
	} {
		_, log := runExpectingStatus(
			t,
			exitCannotRun,
			append([]string{"serve", "--world", t.TempDir(), "--listen", "127.0.0.1:0"}, flags...)...)
		assertContains(t, log, expected)
	}
}

// readMetric is -1 while a node is between two terms.
func (n *nodeProcess) readMetric(name string) float64 {
	response, err := http.Get(n.metricsURL)
	if err != nil {
		return -1
	}
	text, err := io.ReadAll(response.Body)
	found := regexp.MustCompile(`(?m)^gatecraft_` + name + ` (.*)$`).FindSubmatch(text)
	if errors.Join(err, response.Body.Close()) != nil || found == nil {
		return -1
	}
	value, _ := strconv.ParseFloat(string(found[1]), 64)
	return value
}
