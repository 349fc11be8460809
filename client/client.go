// Package client is a Gatecraft player without a window. The desktop client, the bots, the commands and the tests are
// all built on it. docs/client.md is its manual.
//
// [Join] a server, then read the world with [Client.Block] and [Client.Signal], change it with [Client.Place] and
// [Client.Flip], and walk by calling [Client.Move] once a tick. Every method is safe to call from any goroutine.
//
// [Client] is a facade. Package connection does the I/O and passes what arrives to a dispatcher, which updates
// components that each have their own lock. The largest, predictedState, combines the packages replica, request and
// prediction.
package client

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gatecraft/client/connection"
	"gatecraft/client/replica"
	"gatecraft/client/userdir"
	"gatecraft/net/transport"
	"gatecraft/world"
)

const (
	// DefaultRadius is the view radius, in columns, if [Options].Radius is 0.
	DefaultRadius = 8
	// ResumeWindow is how long a client keeps trying to resume a lost connection.
	ResumeWindow = connection.ResumeTimeout
	// closeTimeout is how long Close waits for the results of pending requests.
	closeTimeout = time.Second
)

// ErrClosed is the error of a client after [Client.Close].
var ErrClosed = connection.ErrClosed

// Options says which server to join, and as whom.
type Options struct {
	Link transport.Link
	// Name is the player's name. If it is empty the client is a tool: it needs the teacher's link, and has no avatar
	// and no view. A link with a personal code determines the name itself.
	Name string
	// Home is the directory that stores the player's key and the fingerprints of known servers: see
	// [userdir.DefaultPath]. If it is empty, the key and so the claim to Name last only as long as the client.
	Home string
	// Radius is the view radius, in columns.
	Radius int
	// Dialer, if set, is a socket shared with other clients. The caller closes it.
	Dialer transport.Dialer
	// Cache, if set, is shared with other clients of the same server.
	Cache *Cache
	// OnBlock, if set, is called for each block of each edit that the server sends. It runs under a lock of the
	// client, so it must be quick and must not call the client.
	OnBlock func(world.Pos, world.Block)
}

// Cache lets the clients of one server in one process share decoded chunks.
type Cache = replica.Cache

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{} }

// Client is one player's session and copy of the world.
type Client struct {
	// ctx is canceled when the session ends, with the reason as its cause. done is closed after the cleanup.
	ctx    context.Context
	cancel context.CancelCauseFunc
	done   chan struct{}

	connection *connection.Manager
	state      *predictedState
	class      *classState
	players    *remotePlayers
	messages   *messageLog
	changes    *changeNotifier
}

// Join connects to a server and returns once the server has welcomed the client. ctx bounds only this call.
// A refusal is a *[gatecraft/net/protocol.CloseError].
func Join(ctx context.Context, options Options) (*Client, error) {
	config := connection.Config{
		Link:          options.Link,
		Name:          options.Name,
		UserDirectory: userdir.Directory(options.Home),
		Radius:        min(max(cmp.Or(options.Radius, DefaultRadius), 1), world.MaxViewRadius),
		Dialer:        options.Dialer,
	}
	closeDialer := func() error { return nil }
	if config.Dialer == nil {
		dialer, err := transport.NewDialer(options.Link.Address)
		if err != nil {
			return nil, err
		}
		config.Dialer = dialer
		closeDialer = dialer.Close
	}
	handler := newDispatcher(options)
	manager, err := connection.Open(ctx, config, handler)
	if err != nil {
		return nil, errors.Join(err, closeDialer())
	}
	c := &Client{
		done:       make(chan struct{}),
		connection: manager,
		state:      handler.state,
		class:      handler.class,
		players:    handler.players,
		messages:   handler.messages,
		changes:    handler.changes,
	}
	c.ctx, c.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		c.cancel(manager.Run(c.ctx))
		c.state.failRequests(c.Err())
		_ = closeDialer() // The connection has ended, so a failure loses nothing.
		close(c.done)
	}()
	return c, nil
}

// Close leaves the world. It first waits up to a second for pending requests; the rest fail with [ErrClosed].
func (c *Client) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = c.Await(ctx, func() bool { return c.Unanswered() == 0 }) // The client leaves either way.
	c.cancel(ErrClosed)
	<-c.done
}

// Done returns a channel that is closed once the client has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err returns why the client ended, or nil while it runs.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Await blocks until condition returns true, ctx is canceled or the client ends. It calls condition at once, and again
// after each message from the server, on the caller's goroutine and without a lock.
func (c *Client) Await(ctx context.Context, condition func() bool) error {
	for {
		changed := c.changes.subscribe()
		if condition() {
			return nil
		}
		select {
		case <-changed:
		case <-c.done:
			return c.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Connected reports whether the client has a connection now. After a loss it resumes by itself: requests made
// meanwhile are kept, and no edit, submission or class command is lost or executed twice.
// A lab check whose result was lost may be executed again.
func (c *Client) Connected() bool { return c.connection.Status().IsConnected }

// Resumes returns the number of times that the client has resumed a lost connection.
func (c *Client) Resumes() int { return c.connection.Status().ResumeCount }

// LastLoss returns why the connection was last lost, or nil.
func (c *Client) LastLoss() error { return c.connection.Status().LastLoss }

// Address returns the address of the server or, in a cluster, of the node that the client is on or is trying.
func (c *Client) Address() string { return c.connection.Address() }

// Traffic returns what the client has sent and received so far.
func (c *Client) Traffic() transport.Traffic { return c.connection.Traffic() }
