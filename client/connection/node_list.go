package connection

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"gatecraft/net/protocol"
)

// nodeList holds the addresses at which the world can be reached. For a single server it never changes.
// It is safe for concurrent use.
type nodeList struct {
	mu      sync.Mutex
	current string
	// others is the rest of a cluster's nodes, in the order in which to try them.
	others []string
}

func (l *nodeList) getCurrent() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// listAddresses returns the current address followed by the others.
func (l *nodeList) listAddresses() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]string{l.current}, l.others...)
}

// setCurrent makes address the current node, and the previous one the last to try.
func (l *nodeList) setCurrent(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.setCurrentLocked(address)
}

func (l *nodeList) setCurrentLocked(address string) {
	if address != l.current {
		l.others = slices.DeleteFunc(l.others, func(other string) bool { return other == address })
		l.others = append(l.others, l.current)
		l.current = address
	}
}

// setOthersShuffled stores addresses in random order, so that the clients of a failed node spread over the others.
func (l *nodeList) setOthersShuffled(addresses []string) {
	others := slices.Clone(addresses)
	rand.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.others = others
}

// failOver selects the node to try after failure, and reports whether it moved on to the next one.
// A node that closed with [protocol.Failed] is alive, and is tried again.
func (l *nodeList) failOver(failure error) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	closeErr, isClosedByNode := errors.AsType[*protocol.CloseError](failure)
	if isClosedByNode && len(closeErr.Nodes) > 0 {
		l.others = slices.Clone(closeErr.Nodes)
	}
	if len(l.others) == 0 || isClosedByNode && closeErr.Reason == protocol.Failed {
		return false
	}
	l.setCurrentLocked(l.others[0])
	return true
}
