// Package cluster joins the nodes that serve one world, over NATS. It knows nothing of blocks or players.
//
// A [Link] carries messages that may be lost, and tracks which nodes are alive. Built on it are the reliable [Pipe]
// between two nodes, the [Lease] that names the owner, and the [Journal] of all that is saved.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// DefaultName is the name of a cluster that is given none.
const DefaultName = "world"

// maxNameBytes is the longest name.
const maxNameBytes = 40

var validName = regexp.MustCompile(`^[a-z0-9-]+$`)

// CheckName returns an error unless NATS can keep a cluster's subjects and streams under a name.
func CheckName(name string) error {
	if len(name) > maxNameBytes || !validName.MatchString(name) {
		return fmt.Errorf(
			"a cluster's name has 1 to %d small letters, digits and hyphens, which %.60q has not",
			maxNameBytes,
			name,
		)
	}
	return nil
}

// NodeID identifies one run of a node.
type NodeID string

// Everyone addresses all the other nodes.
const Everyone NodeID = "all"

// Link is one node's connection to the cluster. It is safe for concurrent use.
type Link struct {
	conn *nats.Conn
	js   jetstream.JetStream
	name string
	self NodeID

	membership membership
	pipes      pipeTable
	fragmenter fragmenter
	// ctx is cancelled by [Link.Close], which then waits for goroutines.
	ctx        context.Context
	cancel     context.CancelFunc
	goroutines sync.WaitGroup
}

// Join makes this process a new node of the cluster called name. The link owns conn, and closes it.
func Join(conn *nats.Conn, name string) (*Link, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	l := &Link{conn: conn, js: js, name: name, self: NodeID(rand.Text()[:10])}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	for _, start := range []func() error{func() error { return CheckName(name) }, l.startPipes, l.startMembership} {
		if err := start(); err != nil {
			l.Close()
			return nil, err
		}
	}
	return l, nil
}

// Close tells the others that the node has left.
func (l *Link) Close() {
	l.cancel()
	l.goroutines.Wait()
	l.conn.Close()
}

// Self returns this node's id.
func (l *Link) Self() NodeID { return l.self }

// MaxMessage returns the length of the longest message that should be given to [Link.Send].
func (l *Link) MaxMessage() int { return max(int(l.conn.MaxPayload()), maxMessageBytes) }

// Traffic returns the payload that has passed to and from the broker, in bytes.
func (l *Link) Traffic() (sent, received uint64) {
	stats := l.conn.Stats()
	return stats.OutBytes, stats.InBytes
}

func (l *Link) formatSubject(tokens ...string) string {
	return "gatecraft.cluster." + l.name + "." + strings.Join(tokens, ".")
}

// Send publishes data on topic, which is one word, to a node or to [Everyone]. The message may be lost, and is while
// the broker is unreachable, but those from one node to the same address stay in order. Send does not retain data. A
// message that exceeds the broker's max_payload travels in fragments.
func (l *Link) Send(to NodeID, topic string, data []byte) {
	if !l.conn.IsConnected() {
		return
	}
	subject := l.formatSubject("to", string(to), topic, string(l.self))
	err := l.conn.Publish(subject, data)
	if errors.Is(err, nats.ErrMaxPayload) {
		_ = l.fragmenter.publishFragments(l.conn, subject, data, l.getPartBytes(maxMessageBytes)) // A loss is allowed.
	}
}

// Handle calls handle with the other nodes' messages on topic, on up to two goroutines, until stop is called.
func (l *Link) Handle(topic string, handle func(from NodeID, data []byte)) (stop func(), err error) {
	var subscriptions []*nats.Subscription
	stop = func() {
		for _, s := range subscriptions {
			_ = s.Unsubscribe() // It fails only on a connection that is closed.
		}
	}
	for _, to := range []NodeID{l.self, Everyone} {
		fragments := reassembler{}
		s, err := l.conn.Subscribe(l.formatSubject("to", string(to), topic, "*"), func(m *nats.Msg) {
			from := parseSender(m)
			if from == l.self {
				return
			}
			data, complete := fragments.addMessage(from, m)
			if complete {
				handle(from, data)
			}
		})
		if err != nil {
			stop()
			return nil, err
		}
		subscriptions = append(subscriptions, s)
	}
	return stop, nil
}

func parseSender(m *nats.Msg) NodeID {
	return NodeID(m.Subject[strings.LastIndexByte(m.Subject, '.')+1:])
}
