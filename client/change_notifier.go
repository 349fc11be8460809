package client

import "sync"

// changeNotifier wakes the goroutines that wait for the client's state to change. It is safe for concurrent use.
type changeNotifier struct {
	mu sync.Mutex
	// changed is nil while there is no subscriber, so that notifyAll allocates nothing.
	changed chan struct{}
}

// subscribe returns a channel that the next notifyAll closes.
func (n *changeNotifier) subscribe() <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed == nil {
		n.changed = make(chan struct{})
	}
	return n.changed
}

func (n *changeNotifier) notifyAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.changed != nil {
		close(n.changed)
		n.changed = nil
	}
}
