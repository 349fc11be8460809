package node

import (
	"context"
	"crypto/tls"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync"

	"gatecraft/server/cluster"
)

// A follower proxies its console to the owner, and adds these headers for what only it knows.
const (
	nodeHeader   = "Gatecraft-Node"
	secretHeader = "Gatecraft-Secret"
	peerHeader   = "Gatecraft-Peer"
	tlsHeader    = "Gatecraft-Tls"
)

const ownerUnavailableText = "The world is moving to another server. Load the page again in a few seconds."

// newConsoleProxy returns a follower's console, whose login tickets are signed with secret.
func newConsoleProxy(m *membership, secret string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = "owner"
			r.Out.Header.Set(nodeHeader, string(m.link.Self()))
			r.Out.Header.Set(secretHeader, secret)
			r.Out.Header.Set(peerHeader, r.In.RemoteAddr)
			r.Out.Header.Set(tlsHeader, strconv.FormatBool(r.In.TLS != nil))
		},
		Transport: &http.Transport{
			DisableKeepAlives:  true,
			DisableCompression: true,
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
				return m.dialOwnerWithTimeout(ctx, consoleService)
			},
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			http.Error(w, ownerUnavailableText, http.StatusServiceUnavailable)
		},
		ErrorLog: slog.NewLogLogger(m.config.Log.Handler(), slog.LevelWarn),
	}
}

// proxiedConsoles serves the followers' requests on the owner, with a separate console for each follower.
type proxiedConsoles struct {
	listPeers  func() []cluster.Member
	newConsole func(secret string) http.Handler

	mu     sync.Mutex
	byNode map[cluster.NodeID]proxiedConsole
}

type proxiedConsole struct {
	secret  string
	handler http.Handler
}

func newProxiedConsoles(
	listPeers func() []cluster.Member, newConsole func(secret string) http.Handler,
) *proxiedConsoles {
	return &proxiedConsoles{listPeers: listPeers, newConsole: newConsole, byNode: map[cluster.NodeID]proxiedConsole{}}
}

func (c *proxiedConsoles) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.RemoteAddr = r.Header.Get(peerHeader)
	r.TLS = nil
	if r.Header.Get(tlsHeader) == "true" {
		r.TLS = &tls.ConnectionState{HandshakeComplete: true}
	}
	c.getOrCreateConsole(cluster.NodeID(r.Header.Get(nodeHeader)), r.Header.Get(secretHeader)).ServeHTTP(w, r)
}

// getOrCreateConsole returns the console of node for secret. When it creates one, it drops those of departed nodes.
func (c *proxiedConsoles) getOrCreateConsole(node cluster.NodeID, secret string) http.Handler {
	c.mu.Lock()
	defer c.mu.Unlock()
	if existing, exists := c.byNode[node]; exists && existing.secret == secret {
		return existing.handler
	}
	peers := c.listPeers()
	maps.DeleteFunc(c.byNode, func(id cluster.NodeID, _ proxiedConsole) bool {
		return !slices.ContainsFunc(peers, func(peer cluster.Member) bool { return peer.ID == id })
	})
	handler := c.newConsole(secret)
	c.byNode[node] = proxiedConsole{secret: secret, handler: handler}
	return handler
}
