package presence_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gatecraft/client"
	"gatecraft/server/presence"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestProgramsAndPlayersSeeEachOther(t *testing.T) {
	f := startServer(t)
	ada := f.joinPlayer("Ada")
	feet := ada.Body().Feet.Vec()
	rover := f.joinVisitor("Ada", `,"data":{"hat":"<red>"}`)
	twin := f.joinVisitor("Ada", "")
	if rover.self.ID < replication.FirstVisitor || rover.self.ID == twin.self.ID {
		t.Errorf("the ids are %d and %d", rover.self.ID, twin.self.ID)
	}
	seen := rover.readUntil("neighbours", ada.ID(), isPresent)
	if seen.Kind != "player" || seen.Name != "" || seen.X != feet.X {
		t.Errorf("a program sees the player as %+v", seen)
	}

	rover.send(`{"type":"move","x":-7.5,"z":3,"yaw":-90}`)
	seen = twin.readUntil("neighbours", rover.self.ID, func(avatar avatar) bool { return avatar.X == -7.5 })
	if seen.Kind != "visitor" || seen.Name != "Ada" || seen.Y != feet.Y || seen.Yaw != 270 ||
		string(seen.Data) != `{"hat":"\u003cred\u003e"}` {
		t.Errorf("a program sees another as %+v", seen)
	}
	f.WaitUntil("the player to see the visitor", func() bool {
		return slices.ContainsFunc(ada.Players(), func(player client.Player) bool {
			return player.Name == "Visitor: Ada" && math.Abs(player.Feet.X+7.5) < 0.1
		})
	})
	if present, err := f.ListOnline(f.Ctx); err != nil || len(present) != 1 {
		t.Errorf("the class has %v online: %v", present, err)
	}
	rover.send(`{"type":"move","data":null}`)
	twin.readUntil("neighbours", rover.self.ID, func(avatar avatar) bool { return avatar.Data == nil && avatar.X == -7.5 })

	f.Must(ada.Say("private"))
	rover.send(`{"type":"say","text":"hello","data":[1]}`)
	message := twin.expectMessage("message")
	if message.From != rover.self.ID || message.Text != "hello" || string(message.Data) != "[1]" {
		t.Errorf("a program hears %+v", message)
	}
	rover.send(`{"type":"move","x":500,"y":100}`)
	twin.readUntil("neighbours", rover.self.ID, isAbsent)
	f.Must(twin.conn.CloseNow())
	f.WaitUntil("the visitors to go", func() bool { return len(ada.Players()) == 0 })
	if slices.ContainsFunc(ada.TakeMessages(), func(message client.Message) bool { return message.Text == "hello" }) {
		t.Error("a program spoke to a player, though chat is not shared")
	}
}

func TestSharedNamesAndChat(t *testing.T) {
	f := startServer(t)
	f.Must(f.SetPresence(f.Ctx, func(settings *presence.Settings) { settings.Shared = true }))
	ada := f.joinPlayer("Ada")
	rover := f.joinVisitor("Rover", "")
	if seen := rover.readUntil("neighbours", ada.ID(), isPresent); seen.Name != "Ada" {
		t.Errorf("a program sees the player as %+v", seen)
	}
	f.Must(ada.Say("who is that"))
	rover.expectText("message", "who is that")
	rover.send(fmt.Sprintf(`{"type":"say","text":"only me","to":%d}`, ada.ID()))
	f.WaitUntil("the player to hear", func() bool {
		return slices.ContainsFunc(ada.TakeMessages(), func(message client.Message) bool {
			return message.From == "Visitor: Rover" && message.Text == "only me"
		})
	})

	f.executeAction(classrules.ChatOff)
	rover.send(`{"type":"say","data":1}`).expectText("error", "chat is off")
	f.executeAction(classrules.Freeze)
	rover.send(`{"type":"move","x":9}`).expectText("error", "frozen")
}

func TestQueriesAndSubscriptions(t *testing.T) {
	f := startServer(t)
	watcher := f.joinVisitor("", "")
	low := f.joinVisitor("Low", `,"x":-1000.5,"y":10,"z":0`)
	high := f.joinVisitor("High", `,"x":-1000,"y":200,"z":0`)
	for box, expected := range map[string][]world.PlayerID{
		`"min":[-1001,0],"max":[-1000,0]`:          {low.self.ID, high.self.ID},
		`"min":[-1001,0],"max":[-1001,0]`:          {low.self.ID},
		`"min":[0,256,5],"max":[-2000,11,-5]`:      {high.self.ID},
		`"min":[0,0],"max":[2147483647,214748364]`: {},
	} {
		message := watcher.send(`{"type":"query","ref":7,` + box + `}`).expectMessage("found")
		if message.Ref != 7 || message.Avatars == nil ||
			!slices.EqualFunc(
				message.Avatars,
				expected,
				func(avatar avatar, player world.PlayerID) bool { return avatar.ID == player },
			) {
			t.Errorf("%s has %+v", box, message)
		}
	}
	watcher.send(`{"type":"subscribe","min":[0,0],"max":[9,9]}`).expectMessage("inside")
	low.send(`{"type":"move","x":9.9}`)
	watcher.readUntil("inside", low.self.ID, isPresent)
	low.send(`{"type":"move","x":10}`)
	watcher.readUntil("inside", low.self.ID, isAbsent)
	watcher.send(`{"type":"move","x":1}`).expectText("error", "needs an avatar")
	watcher.send(`{"type":"say","text":"a"}`).expectText("error", "needs an avatar")
}
