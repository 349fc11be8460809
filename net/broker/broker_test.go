package broker_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"gatecraft/net/broker"
	"gatecraft/net/broker/brokertest"
	"gatecraft/net/transport"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openStream returns a function that adds one message to a stream, and says which it was.
func openStream(t *testing.T, url string, replicas int) func() uint64 {
	streams, err := jetstream.New(brokertest.Connect(t, url), jetstream.WithDefaultTimeout(time.Second))
	requireNoError(t, err)
	brokertest.WaitUntil(t, func() error {
		_, err := streams.CreateStream(context.Background(), jetstream.StreamConfig{Name: "log", Replicas: replicas})
		return err
	})
	id := 0
	return func() uint64 {
		var ack *jetstream.PubAck
		id++
		brokertest.WaitUntil(t, func() (err error) {
			ack, err = streams.Publish(context.Background(), "log", nil, jetstream.WithMsgID(fmt.Sprint(id)))
			return err
		})
		return ack.Sequence
	}
}

func TestBrokerRestartKeepsStreamsAndConnections(t *testing.T) {
	b := brokertest.Start(t)
	add := openStream(t, b.URL(), 1)
	add()
	b.Restart(t)
	if actual := add(); actual != 2 {
		t.Errorf("the second message is number %d", actual)
	}
}

func TestClusterSurvivesBrokerLoss(t *testing.T) {
	t.Parallel()
	brokers, _ := brokertest.StartCluster(t)
	// One link is enough: the broker tells of the others.
	add := openStream(t, brokers[0].URL(), 3)
	add()
	requireNoError(t, brokers[0].Close())
	if actual := add(); actual != 2 {
		t.Errorf("the second message is number %d", actual)
	}
}

func TestClusterLogsKeyMismatch(t *testing.T) {
	routes := brokertest.FreeAddresses(t, 2)
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(path)
	requireNoError(t, err)
	defer log.Close()
	for i, own := range routes {
		b, err := broker.Start(broker.Config{
			Dir: t.TempDir(), Listen: "127.0.0.1:0", Log: slog.New(slog.NewTextHandler(log, nil)),
			Cluster: broker.Cluster{Name: fmt.Sprint(i), Listen: own, Routes: routes[1-i : 2-i]},
		})
		requireNoError(t, err)
		defer func() { requireNoError(t, b.Close()) }()
	}
	brokertest.WaitUntil(t, func() error {
		if text, _ := os.ReadFile(path); !strings.Contains(string(text), "has another key") {
			return fmt.Errorf("the log is %s", text)
		}
		return nil
	})
}

func TestConnectWaitsForBroker(t *testing.T) {
	b := brokertest.Start(t)
	requireNoError(t, b.Close())
	conn := brokertest.Connect(t, b.URL())
	_, err := conn.Subscribe("echo", func(m *nats.Msg) { _ = m.Respond(m.Data) })
	requireNoError(t, err)
	if conn.Publish("echo", nil) == nil {
		t.Error("a message was kept to be sent later")
	}
	b.Restart(t)
	brokertest.WaitUntil(t, func() error {
		_, err := conn.Request("echo", nil, time.Second)
		return err
	})
}

func TestBrokerRequiresCompleteLink(t *testing.T) {
	b := brokertest.Start(t)
	link, err := url.Parse(b.URL())
	requireNoError(t, err)
	secret := link.User.Username()
	for text, expected := range map[string]string{
		"nats://" + link.Host:                             "not trusted",
		"nats://" + secret + "@" + link.Host:              "not trusted",
		"nats://" + link.Host + link.Path:                 "refused the credentials",
		"nats://x" + secret + "@" + link.Host + link.Path: "refused the credentials",
		b.URL()[:len(b.URL())-1]:                          "copy the whole",
		"nats://" + secret + "@" + link.Host + "/" + transport.NewIdentity().Fingerprint(): "fingerprint",
		secret + "@" + link.Host:                  "neither a URL",
		"nats://me:" + secret + "/x@" + link.Host: "punctuation",
		"ftp://" + secret + "@" + link.Host:       "starts with nats://",
		b.URL() + "?password=" + secret:           "takes only",
		b.URL() + ",nats://other@" + link.Host:    "share their credentials",
		"env:GATECRAFT_TEST_UNSET":                "is empty",
	} {
		_, err := broker.Connect(text, "")
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s gives %v, expected an error that says %q", text, err, expected)
		}
	}
	if conn, err := nats.Connect(link.Host, nats.Secure(&tls.Config{InsecureSkipVerify: true})); err == nil {
		conn.Close()
		t.Error("a client got in with no secret")
	}
}

func TestConnectAcceptsEveryLinkForm(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "class a, b & c")
	b, err := broker.Start(broker.Config{Dir: directory, Listen: "127.0.0.1:0"})
	requireNoError(t, err)
	defer func() { requireNoError(t, b.Close()) }()
	t.Setenv("GATECRAFT_TEST_LINK", b.URL())
	mailed := filepath.Join(t.TempDir(), "mailed.txt")
	requireNoError(t, os.WriteFile(mailed, []byte("\ufeff "+b.URL()+"\r\n\r\n"), 0o600))
	down := strings.Replace(b.URL(), b.Addr(), brokertest.FreeAddresses(t, 1)[0], 1)
	link, _ := url.Parse(b.URL())
	for _, text := range []string{
		b.URL(), b.PublicURL(), filepath.Join(directory, broker.LinkFile), mailed,
		"env:GATECRAFT_TEST_LINK", down + ", nats://" + b.Addr(),
	} {
		conn := brokertest.Connect(t, text)
		if shown := conn.ConnectedUrl() + b.PublicURL(); !conn.IsConnected() ||
			strings.Contains(shown, link.User.Username()) {
			t.Errorf("%s: connected is %v, and it shows %s", text, conn.IsConnected(), shown)
		}
	}
	for _, name := range []string{broker.LinkFile, broker.KeyFile} {
		info, err := os.Stat(filepath.Join(directory, name))
		if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not for its owner alone: %v, %v", name, info, err)
		}
	}
}

func TestStartExplainsFailure(t *testing.T) {
	directory := t.TempDir()
	damaged := filepath.Join(t.TempDir(), "key")
	requireNoError(t, os.WriteFile(damaged, []byte("abc"), 0o600))
	b, err := broker.Start(broker.Config{Dir: directory, Listen: "127.0.0.1:0"})
	requireNoError(t, err)
	defer func() { requireNoError(t, b.Close()) }()
	const free = "127.0.0.1:0"
	for expected, config := range map[string]broker.Config{
		"another broker": {Dir: directory, Listen: free},
		"listening":      {Dir: t.TempDir(), Listen: b.Addr()},
		"not HOST:PORT":  {Dir: t.TempDir(), Listen: "4222"},
		"not a key":      {Dir: t.TempDir(), Listen: free, Key: damaged},
		"two PEM files":  {Dir: t.TempDir(), Listen: free, CertFile: damaged},
		"needs all of":   {Dir: t.TempDir(), Listen: free, Cluster: broker.Cluster{Name: "a"}},
		"another broker's": {
			Dir: t.TempDir(), Listen: free, Cluster: broker.Cluster{Name: "a", Listen: free, Routes: []string{"b"}},
		},
	} {
		if _, err := broker.Start(config); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v gives %v, expected an error that says %q", config, err, expected)
		}
	}
}
