// Package presence is the open presence API: JSON over WebSocket, by which any program
// has an avatar in the world and learns who is near. docs/presence.md describes it.
package presence

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"gatecraft/server/avatarsync"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// The limits. Those on counts hold for each node.
const (
	// MaxPrograms is the most connections with the key, and MaxWaiting the most that have yet to show it. Another is
	// refused.
	MaxPrograms = 128
	MaxWaiting  = 64
	// MaxSubscriptions is the most that all programs have together. Another is refused.
	MaxSubscriptions = 32
	// MaxMessageBytes is the longest message from a program. A longer one ends the connection.
	MaxMessageBytes = 4 << 10
	// MaxNameBytes, MaxDataBytes and MaxTextBytes bound its parts. A message with a longer one is refused.
	MaxNameBytes = 32
	MaxDataBytes = 512
	MaxTextBytes = 256
	// MessagesPerSecond and MessageBurst bound a program's messages. Past them the server reads more slowly.
	MessagesPerSecond = 30
	MessageBurst      = 60
	// TextsPerSecond and QueriesPerSecond bound lines of text and range queries, each after Burst. One past them is
	// refused.
	TextsPerSecond   = 1
	QueriesPerSecond = 2
	Burst            = 8
	// sharedOperationsPerSecond bounds the joins, queries and column loads of all programs together. Past it they wait.
	sharedOperationsPerSecond = 100
	// helloTimeout is how long a program may take to send its key, and ioTimeout to read a message or answer a ping.
	helloTimeout = 5 * time.Second
	ioTimeout    = 10 * time.Second
)

// Path is the URL path of the WebSocket, and ExamplePath the path of the page that shows its use.
const (
	Path        = "/presence"
	ExamplePath = "/presence/example"
)

//go:embed example.html
var examplePage []byte

// World is what the API needs of a server.
type World struct {
	Avatars *avatarsync.Synchronizer
	Spawn   world.Pos
	// Rules says whether the class is frozen, and whether its chat is off.
	Rules  func() *classrules.Rules
	Column func(world.ColumnPos) (*world.Column, error)
}

// API serves programs. Until [API.SetAccess] it admits none.
type API struct {
	world  World
	access atomic.Pointer[accessGrant]

	pendingSlots, programSlots, subscriptionSlots *semaphore.Weighted
	sharedLimiter                                 *rate.Limiter
}

// New returns the API of a world.
func New(running World) *API {
	a := &API{
		world:             running,
		pendingSlots:      semaphore.NewWeighted(MaxWaiting),
		programSlots:      semaphore.NewWeighted(MaxPrograms),
		subscriptionSlots: semaphore.NewWeighted(MaxSubscriptions),
		sharedLimiter:     rate.NewLimiter(sharedOperationsPerSecond, sharedOperationsPerSecond),
	}
	a.access.Store(newAccessGrant(Access{}))
	return a
}

// ServeHTTP serves one program until it leaves or the request's context ends. The caller must see to TLS.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !a.pendingSlots.TryAcquire(1) {
		http.Error(w, fmt.Sprintf("%d programs are connecting already: try again in a moment.", MaxWaiting),
			http.StatusServiceUnavailable)
		return
	}
	// A page of any origin may connect: the key is in a message, so a browser has nothing to send along unasked.
	recorder := &hijackRecorder{ResponseWriter: w}
	conn, err := websocket.Accept(recorder, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		a.pendingSlots.Release(1)
		return // Accept has said why.
	}
	conn.SetReadLimit(MaxMessageBytes)

	program := &program{api: a, conn: conn, socket: recorder.socket, access: a.access.Load()}
	hello, err := program.authenticate(r.Context())
	if err != nil {
		// A program that is refused keeps its slot until it has disconnected, so that those are bounded too.
		program.closeWithReason(r.Context(), err)
		a.pendingSlots.Release(1)
		return
	}
	a.pendingSlots.Release(1)
	defer a.programSlots.Release(1)
	ctx, cancel := context.WithCancelCause(r.Context())
	defer context.AfterFunc(program.access.ctx, func() { cancel(errWithdrawn) })()
	program.run(ctx, cancel, hello)
}

// ServeExample serves a page that walks an avatar on a map.
func ServeExample(w http.ResponseWriter, _ *http.Request) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", getExamplePolicy())
	header.Set("X-Content-Type-Options", "nosniff")
	_, _ = w.Write(examplePage) // It fails only if the reader has gone.
}
