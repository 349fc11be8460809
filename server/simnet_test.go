package server_test

import (
	"context"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world/codec"
)

// simulatedNetwork is a simulated one in virtual time, under the real server, clients and QUIC.
type simulatedNetwork struct {
	simnet.PerfectRouter
	*fixture
	sim   *simnet.Simnet
	hosts byte

	mu     sync.Mutex
	random *rand.Rand
	faults networkFaults
}

type networkFaults struct {
	loss float64
	// cut is a host that nothing reaches or leaves.
	cut byte
	// mute is a host that nothing reaches.
	mute byte
	// moved is a host whose port a router has changed.
	moved byte
	// jitter is the most that is added to a packet's way, so that packets overtake each other.
	jitter time.Duration
	// stalled is a host whose packets, both ways, are all held until a time.
	stalled byte
	until   time.Time
}

// largestPayload is that of a VPN with packets of 1,280 bytes.
const largestPayload = 1232

func (n *simulatedNetwork) SendPacket(p simnet.Packet) error {
	from := *p.From.(*net.UDPAddr)
	to := *p.To.(*net.UDPAddr)
	n.mu.Lock()
	f := n.faults
	roll := n.random.Float64()
	delay := time.Duration(n.random.Int64N(int64(f.jitter) + 1))
	n.mu.Unlock()
	sender := from.IP.To4()[3]
	receiver := to.IP.To4()[3]
	if len(p.Data) > largestPayload || roll < f.loss || sender == f.cut || receiver == f.cut || receiver == f.mute {
		return nil
	}
	if sender == f.moved {
		from.Port++
	} else if receiver == f.moved {
		to.Port--
	}
	p.From = &from
	p.To = &to
	if sender == f.stalled || receiver == f.stalled {
		delay += max(time.Until(f.until), 0)
	}
	if delay == 0 {
		return n.PerfectRouter.SendPacket(p)
	}
	time.AfterFunc(delay, func() { _ = n.PerfectRouter.SendPacket(p) })
	return nil
}

func (n *simulatedNetwork) setFaults(f networkFaults) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults = f
}

// socket returns that of a new host. The server is host 1.
func (n *simulatedNetwork) socket() net.PacketConn {
	n.hosts++
	return n.socketOf(n.hosts)
}

func (n *simulatedNetwork) socketOf(host byte) net.PacketConn {
	link := simnet.LinkSettings{MTU: 1500, Bandwidth: 20_000_000}
	return n.sim.NewEndpoint(
		&net.UDPAddr{IP: net.IPv4(127, 0, 0, host), Port: 7000},
		simnet.NodeBiDiLinkSettings{Latency: 20 * time.Millisecond, Uplink: link, Downlink: link},
	)
}

func (n *simulatedNetwork) dialer() transport.Dialer {
	dialer := transport.NewDialerOnSocket(n.socket())
	n.Cleanup(func() { n.must(dialer.Close()) })
	return dialer
}

// player joins from a host of its own, and returns that host's number too.
func (n *simulatedNetwork) player(link transport.Link, name string) (*client.Client, byte) {
	return n.joinWith(client.Options{Link: link, Name: name, Radius: 3, Dialer: n.dialer()}), n.hosts
}

// crash replaces the server with one that has only what was on its disk. No client gets a CloseError.
func (n *simulatedNetwork) crash(down time.Duration) {
	n.setFaults(networkFaults{cut: 1})
	synctest.Wait()
	n.config = n.copyWorld(n.config.World).config
	n.restart(down)
}

// restart stops the server, and after a time starts it again on a sound network.
func (n *simulatedNetwork) restart(down time.Duration) {
	n.must(n.Close())
	time.Sleep(down)
	n.config.Socket = n.socketOf(1)
	n.startServer()
	n.setFaults(networkFaults{})
}

func runSimulatedNetwork(t *testing.T, config server.Config, test func(*testing.T, *simulatedNetwork)) {
	t.Parallel()
	// The compressor's channels are shared with other tests, so they must be made outside the bubble.
	codec.Unpack(codec.Pack(make([]byte, 1000)), 1000)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		t.Cleanup(cancel)
		n := &simulatedNetwork{random: rand.New(rand.NewPCG(1, 1))}
		n.sim = &simnet.Simnet{Router: n}
		t.Cleanup(func() { n.must(n.sim.Close()) })
		config.World = t.TempDir()
		config.Socket = n.socket()
		if config.Terrain == "" {
			config.Terrain = "flat"
		}
		n.fixture = &fixture{TB: t, ctx: ctx, config: config}
		n.startServer()
		test(t, n)
	})
}
