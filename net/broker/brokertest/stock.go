package brokertest

import (
	"net"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
)

// StockServer is a NATS server on loopback with settings that "gatecraft broker" never has.
type StockServer struct {
	*natsd.Server
	storeDirectory string
	port           int
}

// StockOptions holds the settings of a [StockServer]. A MaxPayload of 0 selects the default of NATS.
type StockOptions struct {
	JetStream  bool
	MaxPayload int32
}

// StartStockServer runs a NATS server without TLS or credentials until the test ends.
func StartStockServer(t testing.TB, options StockOptions) *StockServer {
	t.Helper()
	server := &StockServer{storeDirectory: t.TempDir(), port: natsd.RANDOM_PORT}
	server.Restart(t, options)
	t.Cleanup(server.stop)
	return server
}

// Restart starts the server again on the same port and with the same streams, but with other options.
func (s *StockServer) Restart(t testing.TB, options StockOptions) {
	t.Helper()
	s.stop()
	server, err := natsd.NewServer(&natsd.Options{
		Host: "127.0.0.1", Port: s.port, NoSigs: true,
		JetStream: options.JetStream, StoreDir: s.storeDirectory, MaxPayload: options.MaxPayload,
	})
	requireNoError(t, err)
	server.Start()
	if !server.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	s.Server = server
	s.port = server.Addr().(*net.TCPAddr).Port
}

func (s *StockServer) stop() {
	if s.Server != nil {
		s.Shutdown()
		s.WaitForShutdown()
	}
}
