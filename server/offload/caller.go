// Package offload carries requests from a server to workers, and their replies back: over NATS, over HTTP, or to AWS
// Lambda. It does not interpret them; package speculation does.
package offload

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"gatecraft/net/broker"
)

// CallTimeout bounds one request, with its wait for a worker. Past it both ends give up.
const CallTimeout = time.Minute

// Caller is a server's client of its workers.
type Caller interface {
	// Call returns a worker's reply to request. It is safe for concurrent use. It waits while every worker is busy, and
	// fails if there is no worker or if the one that took the request dies.
	Call(ctx context.Context, request []byte) (reply []byte, err error)
	Close()
}

// Dial returns a caller for the broker or HTTP worker that text names, in any form that [broker.Resolve] reads. Neither
// need be running yet.
func Dial(text string, log *slog.Logger) (Caller, error) {
	urls, err := broker.Resolve(text)
	if err != nil {
		return nil, err
	}
	switch scheme := urls[0].Scheme; {
	case scheme == "nats" || scheme == "tls":
		conn, err := broker.Connect(text, "gatecraft server", broker.WithLogging(log))
		return natsCaller{conn}, err
	case scheme != "https" && scheme != "http":
		return nil, errors.New("the URL of workers starts with nats://, tls:// or https://")
	case len(urls) > 1:
		return nil, errors.New("give one HTTP worker: for several, use a broker or a load balancer")
	}
	return dialHTTP(*urls[0])
}
