package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/assets"
	"gatecraft/client"
	"gatecraft/client/bot"
	"gatecraft/net/transport"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

var (
	soakTime     = flag.Duration("soak", 4*time.Second, "how long players come and go in TestSoak")
	soakProfiles = flag.String("soak-profiles", "", "the directory for the server's heap profiles in TestSoak")
)

// heapSocket names a socket on which the program collects its garbage and gives a heap profile.
const heapSocket = "GATECRAFT_TEST_HEAP_SOCKET"

func init() {
	if path := os.Getenv(heapSocket); path != "" {
		listener, err := net.Listen("unix", path)
		if err != nil {
			panic(err)
		}
		go func() { panic(http.Serve(listener, pprof.Handler("heap"))) }()
	}
}

// soakFixture is a server on which every round ends with all gone, and with nearly all that they built taken down.
type soakFixture struct {
	*testing.T
	*serverProcess
	dir, socket string
	visits      atomic.Int64
}

// resourceUsage is what a server holds at one moment.
type resourceUsage struct{ players, chunks, goroutines, files, heap, disk, edits, visits int }

func (f *soakFixture) get(client *http.Client, url string) []byte {
	request, err := http.NewRequestWithContext(f.Context(), http.MethodGet, url, nil)
	must(f.T, err)
	request.Close = true
	response, err := client.Do(request)
	must(f.T, err)
	defer func() { must(f.T, response.Body.Close()) }()
	body, err := io.ReadAll(response.Body)
	must(f.T, err)
	return body
}

func (f *soakFixture) measure() (resourceUsage, []byte) {
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", f.socket) }
	profile := f.get(&http.Client{Transport: &http.Transport{DialContext: dial}}, "http://localhost/?gc=1")
	metrics := f.get(http.DefaultClient, f.metricsURL)
	read := func(name string) int {
		// Not every system counts open files.
		found := regexp.MustCompile(`(?m)^` + name + ` (.*)$`).FindSubmatch(append(metrics, "\nprocess_open_fds 0"...))
		n, err := strconv.ParseFloat(string(found[1]), 64)
		must(f.T, err)
		return int(n)
	}
	level := resourceUsage{
		players:    read("gatecraft_players"),
		chunks:     read("gatecraft_chunks"),
		edits:      read("gatecraft_edits_total"),
		visits:     int(f.visits.Load()),
		goroutines: read("go_goroutines"),
		files:      read("process_open_fds"),
		heap:       read("go_memstats_heap_alloc_bytes"),
	}
	for _, name := range []string{store.FileName, store.FileName + "-wal"} {
		if info, err := os.Stat(filepath.Join(f.dir, name)); err == nil {
			level.disk += int(info.Size())
		}
	}
	return level, profile
}

func (f *soakFixture) parseLink(text string) transport.Link {
	link, err := transport.ParseLink(text)
	must(f.T, err)
	return link
}

// runSwarmSession is one visit by a few bots. Some long ones end as when a laptop is shut, without a word.
func (f *soakFixture) runSwarmSession(ctx context.Context, random *rand.Rand, options bot.Options) {
	dialer, err := transport.NewDialer(options.Link.Address)
	if err != nil {
		f.Error(err)
		return
	}
	defer func() { _ = dialer.Close() }() // It may be closed already.
	options.Dialer = dialer
	options.Seed = random.Uint64()
	options.Radius = 3
	options.Count = 4
	swarm, err := bot.Start(f.Context(), options)
	if err != nil {
		f.Error(err)
		return
	}
	<-ctx.Done()
	f.visits.Add(int64(options.Count))
	if options.Model == "explorer" && *soakTime > time.Minute && random.IntN(2) == 0 {
		_ = dialer.Close()
	}
	swarm.Stop()
}

// runBuilderSession is one visit by a player who pastes examples and chips that the world has never seen, checks them
// and clears up.
func (f *soakFixture) runBuilderSession(ctx context.Context, random *rand.Rand, link transport.Link) error {
	gameClient, err := client.Join(
		f.Context(),
		client.Options{Link: link, Name: fmt.Sprint("tinker ", f.visits.Add(1)), Radius: 2},
	)
	if err != nil {
		return err
	}
	defer gameClient.Close()
	for names := assets.ExampleNames(); ; {
		name := names[random.IntN(len(names))]
		corner := world.Pos{X: -20, Y: 180, Z: -20}
		text, errText := assets.Example(name)
		plan, errPlan := blueprint.Parse(name, text)
		rom, errROM := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 8, DataBits: 32},
			slices.All([]uint32{random.Uint32()}))
		if err := cmp.Or(errText, errPlan, errROM); err != nil {
			return err
		}
		example, err := plan.Batch(corner)
		if err != nil {
			return err
		}
		var built, cleared world.BatchBuilder
		built.SetAll(example, world.Pos{})
		built.SetRow(corner.Add(world.Pos{Y: -4}), rom.Block(world.East))
		batch := built.Batch()
		for pos := range batch.Blocks {
			cleared.Set(pos, world.Block{})
		}
		errBuild := gameClient.Apply(batch).Wait(f.Context())
		_, errExport := gameClient.Export(f.Context(), batch.Bounds())
		_, _ = gameClient.CheckLab(f.Context(), "half-adder", batch.Bounds()) // Passed, failed or refused: all are work.
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(random.Int64N(int64(3 * time.Second)))):
		}
		err = cmp.Or(errBuild, errExport, gameClient.Say(name), gameClient.Apply(cleared.Batch()).Wait(f.Context()))
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
}

// runRound has 25 players at a time, and returns once the server has seen the last one go.
func (f *soakFixture) runRound(number int, length time.Duration) resourceUsage {
	invite := f.parseLink(f.inviteLink)
	teacher := f.parseLink(f.teacherLink)
	ctx, cancel := context.WithTimeout(f.Context(), length)
	defer cancel()
	var seats sync.WaitGroup
	for seat, options := range []bot.Options{
		{Link: teacher},
		{Link: invite, Model: "builder"}, {Link: invite, Model: "builder", Probe: true}, {Link: invite, Model: "yardstick"},
		{Link: invite, Model: "explorer"},
		{Link: teacher, Model: "explorer", Scatter: true, Area: 20_000}, {Link: teacher, Model: "waypoint", Area: 512},
	} {
		random := rand.New(rand.NewPCG(uint64(number), uint64(seat)))
		seats.Go(func() {
			for ctx.Err() == nil && !f.Failed() {
				visit, leave := context.WithTimeout(ctx, length/8+time.Duration(random.Int64N(int64(length/4))))
				if options.Model != "" {
					f.runSwarmSession(visit, random, options)
				} else if err := f.runBuilderSession(visit, random, teacher); err != nil {
					f.Error(err)
				}
				leave()
			}
		})
	}
	seats.Wait()
	time.Sleep(length / 8) // Chunks stay for a while after the last viewer has gone.
	return f.waitForUsage("all have gone", func(level resourceUsage) bool { return level.players == 0 },
		fmt.Sprint("heap-", number))
}

func (f *soakFixture) waitForUsage(
	description string,
	condition func(resourceUsage) bool,
	profileName string,
) resourceUsage {
	for startTime := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		level, profile := f.measure()
		if condition(level) {
			f.Logf("%s: %+v", description, level)
			if *soakProfiles != "" {
				must(f.T, os.WriteFile(filepath.Join(*soakProfiles, profileName), profile, 0o600))
			}
			return level
		}
		if time.Since(startTime) > time.Minute {
			f.Fatalf("waited in vain until %s: %+v\n%s", description, level, f.log)
		}
	}
}

func TestSoak(t *testing.T) {
	sockets, err := os.MkdirTemp("", "soak") // A socket's path has to be short.
	must(t, err)
	defer func() { must(t, os.RemoveAll(sockets)) }()
	soak := &soakFixture{T: t, dir: t.TempDir(), socket: filepath.Join(sockets, "heap")}
	t.Setenv(heapSocket, soak.socket)
	rounds := max(int(*soakTime/(2*time.Minute)), 2)
	length := *soakTime / time.Duration(rounds)
	soak.serverProcess = startServer(t, soak.dir, "--backup-every", max(length, time.Second).String())
	idle := soak.waitForUsage("it has started", func(resourceUsage) bool { return true }, "heap-start")
	warm := soak.runRound(0, length)
	for number := 1; number < rounds; number++ {
		soak.runRound(number, length)
	}
	// The log keeps every edit and the world every name. The rest is slack for buffers and for chunks yet to be dropped.
	last := soak.waitForUsage("it is level with the work done", func(level resourceUsage) bool {
		edits := level.edits - warm.edits
		visits := level.visits - warm.visits
		return level.goroutines <= idle.goroutines+4 && level.files <= idle.files+8 &&
			level.heap <= warm.heap+8<<20+100*edits+2000*visits && level.disk <= warm.disk+8<<20+500*edits+1000*visits
	}, "heap-end")
	if last.edits == warm.edits {
		t.Error("nothing was built")
	}
}
