package server_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/session"
	"gatecraft/world"
)

func expectCloseError(t *testing.T, err error, reason protocol.CloseReason, text string) {
	t.Helper()
	closeError, ok := errors.AsType[*protocol.CloseError](err)
	if !ok || closeError.Reason != reason ||
		!strings.Contains(closeError.Text, text) {
		t.Errorf("got %v, expected reason %d and a text that says %q", err, reason, text)
	}
}

func TestLoginAcceptsOnlyValidCredentials(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{MaxPlayers: 2})
	r.join("Émile")
	wrongCode := r.Invite()
	wrongCode.Code = "AAAAA-AAAAA"
	for _, c := range []struct {
		options client.Options
		reason  protocol.CloseReason
		text    string
	}{
		{client.Options{Link: wrongCode, Name: "x"}, protocol.WrongCode, "code is wrong"},
		{client.Options{Link: r.Invite()}, protocol.WrongCode, "teacher.link"},
		{client.Options{Link: r.Invite(), Name: " e\u0301MILE "}, protocol.BadName, "belongs to someone else"},
		{client.Options{Link: r.Invite(), Name: "Émile\u200b"}, protocol.BadName, "characters that show"},
	} {
		_, err := client.Join(r.ctx, c.options)
		expectCloseError(t, err, c.reason, c.text)
	}

	typed := r.Invite()
	typed.Code = strings.ToLower(strings.ReplaceAll(typed.Code, "-", " "))
	second := r.joinWith(client.Options{Link: typed, Name: "second", Home: r.home})
	_, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "third"})
	expectCloseError(t, err, protocol.Full, "2 players")
	r.joinAsTool()

	r.join("second")
	<-second.Done()
	expectCloseError(t, second.Err(), protocol.Replaced, "somewhere else")

	future := r.dial()
	future.send(&protocol.Hello{Version: protocol.Version + 1})
	expectCloseError(t, future.readUntilClosed(), protocol.WrongVersion, "same release")
}

func TestClientPinsServerFingerprint(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	bare := transport.Link{Address: r.Invite().Address, Code: r.Invite().Code}
	r.joinWith(client.Options{Link: bare, Name: "a", Home: r.home}).Close()
	first := r.Invite()
	r.must(r.Close())

	r.config.World = t.TempDir()
	r.config.Listen = bare.Address
	r.startServer()
	bare.Code, first.Code = r.Invite().Code, r.Invite().Code
	for _, link := range []transport.Link{bare, first} {
		_, err := client.Join(r.ctx, client.Options{Link: link, Name: "a", Home: r.home})
		if !errors.Is(err, transport.ErrWrongServer) {
			t.Errorf("another server at the same address gave %v", err)
		}
	}
	r.join("a").Close()
	r.joinWith(client.Options{Link: bare, Name: "a", Home: r.home})
}

func TestMalformedPacketClosesOnlyItsConnection(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	bystander := r.join("bystander")
	edit := world.Place(switchPosition, world.Block{Kind: world.Wire}).Pack()
	sessionID := uint64(0)
	for text, violateProtocol := range map[string]func(rawConnection){
		"type, 99":     func(c rawConnection) { _, _ = c.Write([]byte{1, 99}) },
		"the limit is": func(c rawConnection) { _, _ = c.Write([]byte{0xff, 0xff, 0xff, 0x7f}) },
		"may not send": func(c rawConnection) { c.send(&protocol.Welcome{}) },
		"too soon":     func(c rawConnection) { _ = c.SendDatagram([]byte{1}) },
		"comes after request": func(c rawConnection) {
			c.send(&protocol.Request{Seq: 5, Verb: protocol.Edit, Data: edit})
			c.send(&protocol.Request{Seq: 5, Verb: protocol.Edit, Data: edit})
		},
		"datagrams a second": func(c rawConnection) {
			for i := 0; i < 50*session.DatagramBurst && c.SendDatagram(new(protocol.Input).Append(nil)) == nil; i++ {
				if i%50 == 0 {
					time.Sleep(time.Millisecond)
				}
			}
		},
	} {
		sessionID++
		c := r.dialAs("vandal", sessionID)
		violateProtocol(c)
		expectCloseError(t, c.readUntilClosed(), protocol.ProtocolViolation, text)
	}

	c := r.dialAs("vandal", 100)
	badRequests := []*protocol.Request{
		{Verb: protocol.Edit, Data: []byte{9, 9, 9}},
		{Verb: 77},
		{Verb: protocol.Probe},
	}
	for seq, bad := range badRequests {
		bad.Seq = uint32(seq + 1)
		c.send(bad)
		if result, err := c.readResult(); err != nil || result.Refusal == "" {
			t.Errorf("%+v gave %+v and %v", bad, result, err)
		}
	}
	r.must(bystander.Place(lampPosition, world.Block{Kind: world.Lamp}).Wait(r.ctx))
}

func TestMovementIsServerAuthoritative(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	watcher := r.join("watcher")
	r.paste(watcher, "s = stone\nlayer 0\ns\nlayer 1\ns", world.Pos{Y: 64, Z: -3})
	cheat := r.dialAs("cheat", 1)
	began := time.Now()
	in := protocol.Input{Controls: make([]world.Controls, protocol.MaxInputs)}
	push := func(keys world.Keys) world.Vec {
		for i := range in.Controls {
			in.Controls[i].Keys = keys
		}
		for range 20 {
			in.Last += protocol.MaxInputs
			r.must(cheat.SendDatagram(in.Append(nil)))
			time.Sleep(world.Tick)
		}
		r.waitUntil(watcher, "the cheat", func() bool { return len(watcher.Players()) == 1 })
		return watcher.Players()[0].Feet
	}
	push(world.KeyForward)
	r.waitUntil(
		watcher,
		"the cheat to stand at the wall",
		func() bool { z := watcher.Players()[0].Feet.Z; return z > -1.72 && z < -1.68 },
	)
	// 640 ticks of controls would cover 192 blocks.
	if at := push(world.KeyBack); at.Z > 6.2*time.Since(began).Seconds()+13 {
		t.Errorf("the cheat got to %v in %v", at, time.Since(began))
	}
}

func TestMessageFloodIsThrottled(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.join("a")
	began := time.Now()
	for range 3 * session.ChatBurst {
		r.must(c.Say("spam"))
	}
	r.waitForMessage(c, "wait a moment")
	var last *client.Receipt
	for range session.MessageBurst + session.MessagesPerSecond {
		last = c.Place(switchPosition, world.Block{Kind: world.Wire})
	}
	r.must(last.Wait(r.ctx))
	if time.Since(began) < time.Second {
		t.Errorf("the flood went through in %v", time.Since(began))
	}
	huge := r.parseBatch(
		"layer 0\n"+strings.Repeat(strings.Repeat("+ ", 1100)+"\n", session.MaxPlayerEditBytes/2000),
		switchPosition,
	)
	if err := c.Apply(huge).Wait(r.ctx); err == nil || !strings.Contains(err.Error(), "bytes allowed") {
		t.Errorf("a player's huge edit gave %v", err)
	}
}

func TestLargeEditsAreThrottledAfterBurst(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.joinWith(client.Options{Link: r.Invite(), Name: "a", Radius: 4})
	box := world.Box{Min: world.Pos{X: -23, Y: 66, Z: -23}, Max: world.Pos{X: 22, Y: 113, Z: 22}}
	var w world.BatchBuilder
	for pos := range box.Positions {
		w.Set(pos, world.Block{Kind: world.Wire})
	}
	large := w.Batch()
	began := time.Now()
	r.must(c.Apply(large).Wait(r.ctx))
	r.waitUntil(c, "the wires", func() bool { return c.Block(box.Max).Kind == world.Wire })
	c.Apply(large)
	c.Apply(large)
	r.must(c.Apply(large).Wait(r.ctx))
	if time.Since(began) < time.Second {
		t.Errorf("four large edits went through in %v", time.Since(began))
	}
}

func TestMalformedEditsAreThrottled(t *testing.T) {
	t.Parallel()
	c := start(t, server.Config{}).dialAs("vandal", 1)
	began := time.Now()
	for seq := range uint32(2) {
		c.send(&protocol.Request{Seq: seq + 1, Verb: protocol.Edit, Data: []byte{9, 9, 9}})
		if result, err := c.readResult(); err != nil || result.Refusal == "" {
			t.Fatalf("got %+v and %v", result, err)
		}
	}
	if time.Since(began) < time.Second {
		t.Errorf("both were read in %v", time.Since(began))
	}
}
