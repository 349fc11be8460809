package cluster

import (
	"log/slog"
	"time"
)

const (
	// failureLogDelay is how long an operation may keep failing before that is logged.
	failureLogDelay = 2 * time.Second
	// failureLogInterval is the time between two log lines about an operation that still fails.
	failureLogInterval = 10 * time.Second
)

// failureLog reports an operation that keeps failing, and its recovery. It is for one goroutine at a time.
type failureLog struct {
	log *slog.Logger
	// failureMessage and recoveryMessage are the texts of the two kinds of log line.
	failureMessage, recoveryMessage string
	// failingSince and loggedAt are zero while the operation succeeds.
	failingSince, loggedAt time.Time
}

// recordResult takes the result of one attempt.
func (f *failureLog) recordResult(err error) {
	now := time.Now()
	switch {
	case err == nil:
		if !f.loggedAt.IsZero() {
			f.log.Info(f.recoveryMessage)
		}
		f.failingSince = time.Time{}
		f.loggedAt = time.Time{}
	case f.failingSince.IsZero():
		f.failingSince = now
	case now.Sub(f.failingSince) >= failureLogDelay && now.Sub(f.loggedAt) >= failureLogInterval:
		f.loggedAt = now
		f.log.Error(f.failureMessage, "duration", now.Sub(f.failingSince).Round(time.Second), "reason", err)
	}
}
