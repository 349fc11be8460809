package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/world"
)

const (
	// ResumeTimeout is how long a client keeps trying to resume a lost connection.
	ResumeTimeout = 3 * time.Minute
	// The delay between attempts starts at initialBackoff. While resuming it doubles up to maxBackoff.
	initialBackoff = 200 * time.Millisecond
	maxBackoff     = 3 * time.Second
	// maxJoinAttempts is the number of attempts at a first connection while the server is busy.
	maxJoinAttempts = 8
	// welcomeTimeout is how long a server may take to welcome a client whose connection it has accepted.
	welcomeTimeout = 15 * time.Second
	// nodeHeadStart is how long a node may take to answer before the next is dialed in parallel.
	nodeHeadStart = time.Second
	// redirectHeadStart is the same for the target of a redirect. It leaves time for the WebSocket fallback.
	redirectHeadStart = 3 * time.Second
)

// connector establishes the connections of one session. It is not safe for concurrent use.
type connector struct {
	// config.Link.Fingerprint is set by the first successful dial, and pins all later ones.
	config Config
	hello  protocol.Hello
	nodes  *nodeList
}

func newConnector(config Config, nodes *nodeList) *connector {
	hello := protocol.Hello{
		Version: protocol.Version,
		Code:    config.Link.Code,
		Name:    config.Name,
		Radius:  config.Radius,
		Session: rand.Uint64(),
	}
	return &connector{config: config, hello: hello, nodes: nodes}
}

// join makes the first connection, and saves the server's fingerprint in the user directory.
func (c *connector) join(ctx context.Context) (conn *Conn, err error) {
	link := &c.config.Link
	if link.Code == "" {
		return nil, errors.New("the link has no join code: copy the whole link, or give the code as well as the address")
	}
	if err := world.CheckText("a name", c.config.Name, protocol.MaxNameBytes); err != nil {
		return nil, err
	}
	advice := "the link is for another world, or is mistyped: ask for it again"
	if link.Fingerprint == "" {
		link.Fingerprint, err = c.config.UserDirectory.LoadFingerprint(link.Address)
		if err != nil {
			return nil, err
		}
		advice = "it has changed since you last joined " + link.Address +
			": if the world there is a new one, join with its whole link"
	}

	conn, err = c.connectWithRetries(ctx)
	switch {
	case len(getRedirects(err)) > 0:
		return nil, errors.New("the servers of this world have lost touch with each other: try again in a moment")
	case errors.Is(err, transport.ErrWrongServer):
		return nil, fmt.Errorf("%w; %s", transport.ErrWrongServer, advice)
	case err != nil:
		return nil, err
	}
	if err := c.config.UserDirectory.SaveFingerprint(link.Address, link.Fingerprint); err != nil {
		conn.transport.Close(protocol.Left, ErrClosed.Error())
		return nil, fmt.Errorf("cannot remember the server's fingerprint: %w", err)
	}
	return conn, nil
}

func (c *connector) connectWithRetries(ctx context.Context) (*Conn, error) {
	for attempt := 1; ; attempt++ {
		conn, err := c.connect(ctx)
		if !isRetryable(err) || attempt == maxJoinAttempts {
			return conn, err
		}
		if err := sleepWithJitter(ctx, time.Duration(attempt)*initialBackoff); err != nil {
			return nil, err
		}
	}
}

// resume replaces a connection that ended with loss. It retries until a permanent error or ResumeTimeout.
func (c *connector) resume(ctx context.Context, loss error, firstPendingSeq uint32) (*Conn, error) {
	c.hello.Resuming = true
	c.hello.FirstPendingSeq = firstPendingSeq
	const format = "the connection to the server was lost (%w), and did not come back in %v"
	timeoutErr := fmt.Errorf(format, loss, ResumeTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, ResumeTimeout, timeoutErr)
	defer cancel()
	failure := loss
	for backoff := initialBackoff; ; backoff = min(2*backoff, maxBackoff) {
		hasMoved := c.nodes.failOver(failure)
		c.hello.NoRedirect = c.hello.NoRedirect && !hasMoved
		if err := sleepWithJitter(ctx, backoff); err != nil {
			return nil, err
		}
		conn, err := c.connect(ctx)
		if err == nil || isPermanent(err) && ctx.Err() == nil {
			return conn, err
		}
		failure = err
	}
}

// connect makes one attempt: at the current node, or at another if that is slow to answer. It follows one redirect.
func (c *connector) connect(ctx context.Context) (*Conn, error) {
	addresses := c.nodes.listAddresses()
	first, err := transport.DialAny(ctx, c.config.Dialer, c.config.Link, addresses, nodeHeadStart)
	if err != nil {
		return nil, err
	}
	c.hello.NoRedirect = c.hello.NoRedirect && first.Address == addresses[0]
	conn, err := c.logIn(ctx, first)
	redirects := getRedirects(err)
	if len(redirects) == 0 {
		return conn, err
	}
	// The target may be unreachable from this network, so the node that redirected is the fallback.
	addresses = []string{redirects[0], first.Address}
	second, err := transport.DialAny(ctx, c.config.Dialer, c.config.Link, addresses, redirectHeadStart)
	c.hello.NoRedirect = true
	if err != nil {
		return nil, err
	}
	return c.logIn(ctx, second)
}

// logIn exchanges the hello and the welcome on dialed, which it closes on failure.
func (c *connector) logIn(ctx context.Context, dialed transport.DialResult) (conn *Conn, err error) {
	c.config.Link.Fingerprint = dialed.Fingerprint
	conn = newConn(dialed)
	conn.welcome, err = c.sendHello(ctx, conn)
	if err != nil {
		conn.transport.Close(protocol.Left, ErrClosed.Error())
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	c.hello.NoRedirect = true
	return conn, nil
}

func (c *connector) sendHello(ctx context.Context, conn *Conn) (welcome *protocol.Welcome, err error) {
	ctx, cancel := context.WithTimeout(ctx, welcomeTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() {
		conn.transport.Close(protocol.Stalled, "the server took the connection, but sent no welcome")
	})
	defer stop()

	needsKey := c.hello.Name != "" || c.config.Link.Personal()
	if needsKey && c.hello.Key == [protocol.KeyBytes]byte{} {
		c.hello.Key, err = c.config.UserDirectory.DeriveKey(c.config.Link.Fingerprint)
		if err != nil {
			return nil, err
		}
	}
	if _, err := conn.transport.Write(protocol.Append(nil, &c.hello)); err != nil {
		return nil, err
	}
	message, err := protocol.Read(conn.reader, protocol.MaxServerMessage)
	if err != nil {
		return nil, err
	}
	welcome, ok := message.(*protocol.Welcome)
	if !ok {
		return nil, fmt.Errorf("%w: the server's first message is %T, expected a welcome", protocol.ErrMalformed, message)
	}
	return welcome, nil
}
