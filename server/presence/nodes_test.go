package presence_test

import (
	"context"
	"slices"
	"testing"

	"gatecraft/net/broker/brokertest"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/node"
	"gatecraft/server/presence"
	"gatecraft/server/servertest"
	"gatecraft/world/classrules"
)

func TestProgramsOnTwoNodes(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Timeout)
	defer cancel()
	broker := brokertest.Start(t)
	join := func() *fixture {
		config := server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Terrain: "flat"}
		joined, err := node.Join(ctx, config, brokertest.Connect(t, broker.URL()), cluster.DefaultName)
		if err != nil {
			t.Fatal(err)
		}
		f := newFixture(servertest.Wrap(t, joined.Server(), config.World))
		t.Cleanup(func() { f.Must(joined.Close()) })
		return f
	}
	owner := join()
	follower := join()
	owner.Must(owner.SetPresence(ctx, func(settings *presence.Settings) {
		settings.Salt = "new"
		settings.Shared = true
	}))
	follower.WaitUntil("the key", func() bool { return follower.Presence() == owner.Presence() })

	ada := owner.joinPlayer("Ada")
	local := owner.joinVisitor("Here", `,"data":1`)
	remote := follower.joinVisitor("There", `,"data":2`)
	for program, other := range map[*program]*program{local: remote, remote: local} {
		program.readUntil("neighbours", ada.ID(), isPresent)
		seen := program.readUntil("neighbours", other.self.ID, isPresent)
		if seen.Name != other.self.Name || !slices.Equal(seen.Data, other.self.Data) {
			t.Errorf("%s sees %+v", program.self.Name, seen)
		}
		if message := program.send(`{"type":"query","min":[-99,-99],"max":[99,99]}`).
			expectMessage("found"); len(message.Avatars) != 3 {
			t.Errorf("%s finds %+v", program.self.Name, message)
		}
	}
	owner.Must(ada.Say("to both"))
	local.expectText("message", "to both")
	remote.expectText("message", "to both")
	remote.send(`{"type":"say","text":"across"}`)
	local.expectText("message", "across")

	owner.executeAction(classrules.ChatOff)
	follower.WaitUntil("chat to be off", func() bool {
		remote.send(`{"type":"say","data":0}`).send(`{"type":"say"}`)
		return remote.expectMessage("error").Text == "that was not sent: chat is off"
	})
	remote.expectMessage("error")
	owner.Must(owner.SetPresence(ctx, func(settings *presence.Settings) { settings.Withdrawn = true }))
	remote.expectText("goodbye", "withdrawn")
}
