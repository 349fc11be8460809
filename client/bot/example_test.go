package bot_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"gatecraft/client/bot"
	"gatecraft/server"
	"gatecraft/world"
)

// signaller walks to three places, and at each shows a block of glass overhead for a moment.
func signaller(b *bot.Bot) {
	for trip := 0; trip < 3 && b.Playing(); trip++ {
		b.WalkTo(b.RandomPlace())
		pos := b.Feet().Block().Add(world.Pos{Y: 4})
		if b.Await(b.Place(pos, world.Block{Kind: world.Glass})) {
			b.Wait(100 * time.Millisecond)
			b.Await(b.Break(pos))
		}
	}
}

// A model is a function that plays one bot. This runs five of them on a private server.
func Example() {
	dir, err := os.MkdirTemp("", "world")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	s, err := server.Start(context.Background(), server.Config{World: dir, Listen: "127.0.0.1:0", Terrain: "flat"})
	check(err)

	swarm, err := bot.Start(context.Background(), bot.Options{Link: s.Invite(), Count: 5, Area: 8, Custom: signaller})
	check(err)
	<-swarm.Finished()
	swarm.Stop()
	check(s.Close())

	report := swarm.Report()
	fmt.Println(report.Joined, "joined,", report.Dropped, "dropped; delays measured:", report.EditDelayMS.Count > 0)
	// Output: 5 joined, 0 dropped; delays measured: true
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
