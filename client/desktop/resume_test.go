package desktop

import (
	"net"
	"testing"

	"gatecraft/client/desktop/desktoptest"
	"gatecraft/server"
)

func TestReconnectBannerClearsOnResume(t *testing.T) {
	directory := t.TempDir()
	start := func(address string) (*server.Server, net.PacketConn) {
		socket, err := net.ListenPacket("udp", address)
		if err != nil {
			t.Fatal(err)
		}
		s, err := server.Start(t.Context(), server.Config{World: directory, Socket: socket, Terrain: "flat"})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		return s, socket
	}
	s, socket := start("127.0.0.1:0")
	c := desktoptest.JoinServer(t, s, "Ada", 2)
	g := startGame(t, c)
	drawn := len(g.scene.MeshedChunks())
	eye := g.view.Avatar.Eye()

	// Without its socket the server cannot send a close frame, as if it had crashed.
	if err := socket.Close(); err != nil {
		t.Fatal(err)
	}
	_ = s.Close()
	g.updateUntil(t, "the loss", func() bool { return !c.Connected() && !g.isDisconnected() })
	if !g.showsErrorText(t) || !g.view.Capture.IsCaptured() {
		t.Error("the loss should show, and play go on")
	}

	start(socket.LocalAddr().String())
	g.updateUntil(t, "the world", func() bool {
		return c.Resumes() == 1 && len(g.scene.MeshedChunks()) == drawn && g.scene.PendingCount() == 0
	})
	if g.showsErrorText(t) || g.view.Avatar.Eye() != eye {
		t.Errorf("the alarm still shows, or the eye has moved from %v to %v", eye, g.view.Avatar.Eye())
	}
}
