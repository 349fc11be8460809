package broker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/nats-io/nats.go"
)

// serverLog forwards the NATS server's warnings, and keeps the error that stopped it from starting.
type serverLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
}

func newServerLog(log *slog.Logger) *serverLog {
	return &serverLog{log: cmp.Or(log, slog.New(slog.DiscardHandler))}
}

func (l *serverLog) getStartError() error {
	if text := l.fatal.Load(); text != nil {
		return errors.New("the broker cannot start: " + *text)
	}
	return nil
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, v ...any) {
	// Two warnings do not apply: the secret is in no configuration file, and a fingerprint replaces the chain.
	text := fmt.Sprintf(format, v...)
	if !strings.HasPrefix(text, "Plaintext passwords") && !strings.HasPrefix(text, "TLS certificate chain") {
		l.log.Warn(text)
	}
}

func (l *serverLog) Errorf(format string, v ...any) { l.log.Error(fmt.Sprintf(format, v...)) }

func (l *serverLog) Fatalf(format string, v ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, v...)))
}

// WithLogging is an option of [Connect] that logs each connection and disconnection, and each new reason for a failure
// to reconnect.
func WithLogging(log *slog.Logger) nats.Option {
	return func(o *nats.Options) error {
		// The handlers are called one at a time.
		var reason string
		o.ConnectedCB = func(c *nats.Conn) {
			reason = ""
			log.Info("connected to the broker", "address", c.ConnectedAddr())
		}
		o.ReconnectedCB = o.ConnectedCB
		o.DisconnectedErrCB = func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost the broker, and will keep trying", "error", err)
			}
		}
		o.ReconnectErrCB = func(_ *nats.Conn, err error) {
			if refused := explainPermanentError(err); reason == "" || refused != nil && refused.Error() != reason {
				err = cmp.Or(refused, err)
				reason = err.Error()
				log.Warn("not connected to the broker, and will keep trying", "error", err)
			}
		}
		o.AsyncErrorCB = func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if explainPermanentError(err) == nil {
				log.Warn("trouble with the broker", "error", err)
			}
		}
		return nil
	}
}
