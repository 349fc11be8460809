package server_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// playRandomly walks, flies, builds and flips at random. It builds no loop of gates and no clock, so all comes to rest.
func playRandomly(c *client.Client, seed uint64, ticks int) {
	random := rand.New(rand.NewPCG(seed, 2))
	controls := world.Controls{}
	blocks := []world.Block{
		{},
		{Kind: world.Wire},
		{Kind: world.Wire},
		{Kind: world.Switch},
		{Kind: world.Lamp},
		{Kind: world.Not, Facing: world.Up},
	}
	var switches []world.Pos
	for tick := range ticks {
		if tick%15 == 0 {
			controls = world.Controls{
				Keys: world.Keys(random.Uint32()) &^ world.KeyFly,
				Look: world.Look{Yaw: uint16(random.Uint32())},
			}
		}
		c.Move(controls)
		at := c.Body().Feet.Block().Add(world.Pos{X: random.Int32N(5) - 2, Z: random.Int32N(5) - 2})
		block := blocks[random.IntN(len(blocks))]
		at.Y = 68
		if block.Kind == world.Switch {
			switches = append(switches, at)
		}
		c.Place(at, block)
		if len(switches) > 0 {
			c.Flip(switches[max(len(switches)-1-random.IntN(3), 0)])
		}
		time.Sleep(world.Tick)
	}
}

func TestReplicasConvergeToServer(t *testing.T) {
	for _, policy := range conit.PolicyNames {
		t.Run(policy, func(t *testing.T) {
			// The budget is tiny, so that the steering policies go to their loosest.
			runSimulatedNetwork(
				t,
				server.Config{Conits: replication.Config{Policy: conit.Policy(policy), Budget: 1000}},
				func(_ *testing.T, n *simulatedNetwork) {
					var players []*client.Client
					for i := range 4 {
						c, _ := n.player(n.Invite(), fmt.Sprint("player ", i))
						players = append(players, c)
					}
					tool, _ := n.player(n.TeacherLink(), "")
					n.setFaults(networkFaults{loss: 0.25})
					var playing sync.WaitGroup
					for i, c := range players {
						playing.Go(func() {
							playRandomly(c, uint64(i), 200)
							walkForward(c, 0, 400)
						})
					}
					playing.Wait()
					// The loss goes on, so this also shows that nothing waits for a better network.
					for _, c := range players {
						n.waitUntil(c, "the last results", func() bool { return c.Unanswered() == 0 })
					}
					time.Sleep(30 * time.Second)
					n.setFaults(networkFaults{})
					n.compareWithServer(tool, players)
				},
			)
		})
	}
}

// compareWithServer holds each player's blocks, signals and sight of the others against the server's.
func (r *fixture) compareWithServer(tool *client.Client, players []*client.Client) {
	r.Helper()
	box := world.Box{Min: world.Pos{X: -64, Y: 68, Z: -64}, Max: world.Pos{X: 63, Y: 68, Z: 63}}
	exported, err := tool.Export(r.ctx, box)
	r.must(err)
	blocks := maps.Collect(exported.Blocks)
	parts := slices.Collect(maps.Keys(blocks))
	levels, _, err := tool.Probe(nil, parts).Wait(r.ctx)
	r.must(err)
	if len(parts) < 100 || !slices.Contains(levels, 1) {
		r.Fatalf("only %d parts were built, or none is on", len(parts))
	}
	for _, c := range players {
		for i, p := range parts {
			if on, active := c.Signal(p); c.Loaded(p) && (on != (levels[i] == 1) || active) {
				r.Errorf("%s sees the %v at %v as on: %v, active: %v", c.Name(), blocks[p].Kind, p, on, active)
			}
		}
		for i := range int32(box.Volume()) {
			if p := box.Min.Add(world.Pos{X: i % 128, Z: i / 128}); c.Loaded(p) && c.Block(p).Kind != blocks[p].Kind {
				r.Errorf("%s sees %v at %v, where there is %v", c.Name(), c.Block(p).Kind, p, blocks[p].Kind)
			}
		}
		for _, other := range players {
			at := other.Body().Feet.Vec()
			seen := c.Players()
			i := slices.IndexFunc(seen, func(p client.Player) bool { return p.Name == other.Name() })
			if other != c && at.Sub(c.Body().Feet.Vec()).Length() < 47 && (i < 0 || seen[i].Feet.Sub(at).Length() > 0.02) {
				r.Errorf("%s sees %+v, and %s is at %v", c.Name(), seen, other.Name(), at)
			}
		}
	}
}

// A chunk's version counts its edits, so it shows one that was lost or doubled.
func TestResumeAppliesEditsExactlyOnce(t *testing.T) {
	for name, fault := range map[string]func(host byte) networkFaults{
		"cut off":           func(host byte) networkFaults { return networkFaults{cut: host} },
		"results lost":      func(host byte) networkFaults { return networkFaults{mute: host} },
		"the port changing": func(host byte) networkFaults { return networkFaults{moved: host} },
	} {
		t.Run(name, func(t *testing.T) {
			runSimulatedNetwork(t, server.Config{}, func(t *testing.T, n *simulatedNetwork) {
				c, host := n.player(n.TeacherLink(), "builder")
				watcher, _ := n.player(n.Invite(), "watcher")
				var receipts []*client.Receipt
				position := func(count int) {
					for range count {
						receipts = append(
							receipts,
							c.Place(world.Pos{X: int32(len(receipts) % 16), Y: 70}, world.Block{Kind: world.Sand}),
						)
					}
				}
				position(10)
				random := rand.New(rand.NewPCG(1, 1))
				paste := world.BatchBuilder{}
				for range 150_000 {
					paste.Set(
						world.Pos{X: random.Int32N(400), Y: 100 + random.Int32N(32), Z: random.Int32N(400)},
						world.Block{Kind: world.Glass},
					)
				}
				pasted := c.Apply(paste.Batch())
				time.Sleep(60 * time.Millisecond)
				n.setFaults(fault(host))
				position(200)
				time.Sleep(time.Minute)
				if name != "the port changing" {
					n.setFaults(networkFaults{})
					if c.Connected() || c.LastLoss() == nil {
						t.Error("the client did not notice")
					}
				}
				position(10)
				for _, receipt := range append(receipts, pasted) {
					n.must(receipt.Wait(n.ctx))
				}
				time.Sleep(5 * time.Second)
				for _, viewer := range []*client.Client{c, watcher} {
					small, large := viewer.Blocks(world.ChunkPos{Y: 4}).Version, viewer.Blocks(world.ChunkPos{Y: 7}).Version
					if small != 220 ||
						large != 1 {
						t.Errorf("%s sees 220 edits applied %d times, and the paste %d times", viewer.Name(), small, large)
					}
				}
				if len(watcher.Players()) != 1 || len(c.Players()) != 1 {
					t.Error("the two no longer see each other")
				}
			})
		})
	}
}

func TestResumeKeepsEditsFromUnreportedPosition(t *testing.T) {
	runSimulatedNetwork(t, server.Config{MaxPlayers: 1}, func(t *testing.T, n *simulatedNetwork) {
		c, host := n.player(n.Invite(), "student")
		walkForward(c, world.KeyLeft, 40)
		n.setFaults(networkFaults{cut: host})
		walkForward(c, world.KeyForward, 40)
		var receipts []*client.Receipt
		for i := range int32(20) {
			receipts = append(
				receipts,
				c.Place(c.Body().Feet.Block().Add(world.Pos{X: i%5 - 2, Z: -2 - i/5}), world.Block{Kind: world.Wire}),
			)
		}
		// Meanwhile someone else has the only seat for a while.
		time.Sleep(30 * time.Second)
		other, _ := n.player(n.Invite(), "other")
		n.setFaults(networkFaults{})
		time.Sleep(20 * time.Second)
		other.Close()
		for _, receipt := range receipts {
			n.must(receipt.Wait(n.ctx))
		}

		// More edits than the server takes at once, and then a walk away from them.
		for range 500 {
			receipts = append(receipts, c.Place(c.Body().Feet.Block().Add(world.Pos{Y: 3}), world.Block{Kind: world.Wire}))
		}
		from := c.Body().Feet.Vec()
		walkForward(c, world.KeyBack, 200)
		for _, receipt := range receipts {
			n.must(receipt.Wait(n.ctx))
		}
		if walked := c.Body().Feet.Vec().Sub(from).Length(); walked < 20 {
			t.Errorf("the player got only %.1f blocks away", walked)
		}
	})
}

func TestOrderErrorBoundsUnconfirmedEdits(t *testing.T) {
	runSimulatedNetwork(t, server.Config{}, func(t *testing.T, n *simulatedNetwork) {
		c, host := n.player(n.Invite(), "a")
		time.Sleep(time.Second)
		n.setFaults(networkFaults{cut: host})
		at := func(i int32) world.Pos { return world.Pos{X: i%10 - 5, Y: 67, Z: i/10 - 5} }
		shown := func() (count int) {
			for i := range int32(100) {
				count += int(c.Block(at(i)).Kind / world.Wire)
			}
			return count
		}
		for i := range int32(100) {
			c.Place(at(i), world.Block{Kind: world.Wire})
		}
		if shown() != 64 {
			t.Errorf("%d unconfirmed edits show", shown())
		}
		n.setFaults(networkFaults{})
		n.waitUntil(c, "all of them", func() bool { return c.Unanswered() == 0 && shown() == 100 })
	})
}

func TestStalledClientDoesNotDelayOthers(t *testing.T) {
	runSimulatedNetwork(t, server.Config{Terrain: "busy-circuits"}, func(t *testing.T, n *simulatedNetwork) {
		conn, _, err := n.dialer().Dial(n.ctx, n.Invite())
		n.must(err)
		defer conn.Close(protocol.Left, "")
		rawConnection{
			Conn: conn,
		}.send(
			&protocol.Hello{Version: protocol.Version, Code: n.Invite().Code, Name: "stalled", Radius: 8, Session: 1},
		)
		shared := n.dialer()
		cache := client.NewCache()
		players := make([]*client.Client, 119)
		for i := range players {
			players[i] = n.joinWith(
				client.Options{Link: n.Invite(), Name: fmt.Sprint(i), Radius: 1, Dialer: shared, Cache: cache},
			)
		}
		// Far more than the stalled client's limit is pasted in its range, though not in the others'.
		tool, _ := n.player(n.TeacherLink(), "")
		random := rand.New(rand.NewPCG(1, 1))
		for round := range int32(12) {
			var noise world.BatchBuilder
			for i := range int32(60 * world.ChunkCells) {
				noise.Set(
					world.Pos{X: 48 + i&63, Y: 128 + i>>6&15, Z: i>>10%240 - 112},
					world.Block{Kind: world.Stone + world.Kind(random.IntN(7))},
				)
			}
			n.must(tool.Apply(noise.Batch()).Wait(n.ctx))
			began := time.Now()
			at := world.Pos{X: round - 5, Y: 70}
			players[round].Place(at, world.Block{Kind: world.Glass})
			for _, c := range players {
				n.waitUntil(c, "an edit", func() bool { return c.Block(at).Kind == world.Glass })
			}
			if took := time.Since(began); took > 250*time.Millisecond {
				t.Errorf("an edit took %v of virtual time to reach everyone", took)
			}
		}
		if _, err := conn.Write(protocol.Append(nil, &protocol.Chat{})); err != nil {
			t.Errorf("the stalled client's backlog was not kept within its limit: %v", err)
		}
	})
}

func TestLoginToleratesTyposFromSharedAddress(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	var joining sync.WaitGroup
	var joined, refused atomic.Int32
	for i := range 126 {
		joining.Go(func() {
			link := r.Invite()
			if i%21 == 0 {
				link.Code += "X"
			}
			if c, err := client.Join(r.ctx, client.Options{Link: link, Name: fmt.Sprint("student ", i), Radius: 1}); err == nil {
				joined.Add(1)
				t.Cleanup(c.Close)
			} else if strings.Contains(err.Error(), "code is wrong") {
				refused.Add(1)
			} else {
				t.Error(err)
			}
		})
	}
	joining.Wait()
	if joined.Load() != 120 || refused.Load() != 6 {
		t.Errorf("%d joined and %d were refused; expected 120 and 6", joined.Load(), refused.Load())
	}
}

// startTCPProxy returns a link that leads to the server through a port at which UDP gets no answer, and a way to break
// its connections.
func (r *fixture) startTCPProxy() (transport.Link, func()) {
	proxy, err := new(net.ListenConfig).Listen(r.ctx, "tcp", "127.0.0.1:0")
	r.must(err)
	r.Cleanup(func() { r.must(proxy.Close()) })
	open := make(chan net.Conn, 16)
	link := r.Invite()
	go func() {
		for near, err := proxy.Accept(); err == nil; near, err = proxy.Accept() {
			far, err := new(net.Dialer).DialContext(r.ctx, "tcp", r.Invite().Address)
			if err != nil {
				return
			}
			open <- near
			for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
				go func() {
					_, _ = io.Copy(ends[0], ends[1])
					_ = ends[0].Close()
				}()
			}
		}
	}()
	link.Address = proxy.Addr().String()
	return link, func() { r.must((<-open).Close()) }
}

func TestBlockedUDPFallsBackToWebSocket(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	link, breakConnection := r.startTCPProxy()
	c := r.joinWith(client.Options{Link: link, Name: "behind a firewall", Radius: 2})
	other := r.join("other")
	r.paste(c, inverterBlueprint, switchPosition)
	r.waitUntil(c, "the lamp", func() bool { return c.Lit(lampPosition) })
	walkForward(c, world.KeyLeft, 5)
	walkForward(c, 0, 1)
	r.waitForAvatarAt(other, c)

	breakConnection()
	r.must(c.Flip(switchPosition).Wait(r.ctx))
	r.waitUntil(
		c,
		"the lamp to go out",
		func() bool { return c.Block(lampPosition).Kind == world.Lamp && !c.Lit(lampPosition) },
	)
	if c.Resumes() != 1 {
		t.Errorf("the client resumed %d times", c.Resumes())
	}

	link.Code = "wrong"
	_, err := client.Join(r.ctx, client.Options{Link: link, Name: "x"})
	expectCloseError(t, err, protocol.WrongCode, "code is wrong")
	r.must(r.Close())
	<-c.Done()
	expectCloseError(t, c.Err(), protocol.Stopping, "stopped")
}

func TestInProcessTransportSupportsTeleport(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{Conits: replication.Config{Policy: conit.Static}})
	c := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "teacher", Radius: 1, Dialer: r.Dialer()})
	student := r.join("student")
	far := world.Pos{X: -900_000, Y: 64, Z: 5000}
	r.must(c.Teleport(far.BottomCenter()).Wait(r.ctx))
	r.waitUntil(c, "the terrain there", func() bool {
		return c.Body().Feet == far.BottomCenter() && c.Block(far.Step(world.Down)).Kind == world.Grass
	})
	for who, to := range map[*client.Client]world.Pos{student: far, c: {X: world.Extent + 1}} {
		if who.Teleport(to.BottomCenter()).Wait(r.ctx) == nil {
			t.Errorf("%s was sent to %v", who.Name(), to)
		}
	}
	r.waitUntil(nil, "the static policy", func() bool { return r.fetchMetrics()["gatecraft_conit_looseness"] == 1 })
}
