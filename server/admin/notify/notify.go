// Package notify sends each session the changes to the plots and to its own status in the class.
package notify

import (
	"maps"
	"slices"
	"sync"

	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Class is the state that a [Notifier] publishes. A changed rule set or plot must be a new pointer.
type Class interface {
	Rules() *classrules.Rules
	GetStatus(player world.PlayerID) classrules.PlayerStatus
}

// Notifier remembers what each subscriber has been sent, and sends only the difference. It is safe for concurrent use.
type Notifier struct {
	class Class

	mu sync.Mutex
	// sentRules and sentStatus are what the subscribers have been sent.
	sentRules  *classrules.Rules
	sentStatus map[*session.Session]classrules.PlayerStatus
}

// New returns a notifier without subscribers.
func New(class Class) *Notifier {
	return &Notifier{class: class, sentRules: class.Rules(), sentStatus: map[*session.Session]classrules.PlayerStatus{}}
}

// Subscribe sends s all plots and its status. The other subscribers are sent the plot that s may have been assigned.
func (n *Notifier) Subscribe(s *session.Session) (unsubscribe func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.sendChangedPlots()
	if len(n.sentRules.Plots) > 0 {
		s.Send(replication.NewMessage(&protocol.Plots{Plots: slices.Collect(maps.Values(n.sentRules.Plots))}))
	}
	n.sendChangedStatus(s, 0)
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.sentStatus, s)
	}
}

// PublishChanges sends every subscriber what has changed in the class.
func (n *Notifier) PublishChanges() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.sendChangedPlots()
	for s, sent := range n.sentStatus {
		n.sendChangedStatus(s, sent.LabRevision)
	}
}

// NotifyLabsChanged makes the client of s fetch the list of labs again, if s is subscribed.
func (n *Notifier) NotifyLabsChanged(s *session.Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if sent, isSubscribed := n.sentStatus[s]; isSubscribed {
		n.sendChangedStatus(s, sent.LabRevision+1)
	}
}

// sendChangedPlots broadcasts the plots that differ from those in n.sentRules. n.mu must be held.
func (n *Notifier) sendChangedPlots() {
	rules := n.class.Rules()
	if rules == n.sentRules {
		return
	}
	var changed protocol.Plots
	for number, plot := range rules.Plots {
		if n.sentRules.Plots[number] != plot {
			changed.Plots = append(changed.Plots, plot)
		}
	}
	n.sentRules = rules
	if len(changed.Plots) == 0 {
		return
	}
	message := replication.NewMessage(&changed)
	for s := range n.sentStatus {
		s.Send(message)
	}
}

// sendChangedStatus sends s its status with labRevision, unless it has been sent that. n.mu must be held.
func (n *Notifier) sendChangedStatus(s *session.Session, labRevision uint32) {
	status := n.class.GetStatus(s.Author.Player)
	status.LabRevision = labRevision
	if sent, isSubscribed := n.sentStatus[s]; isSubscribed && sent == status {
		return
	}
	n.sentStatus[s] = status
	s.Send(replication.NewMessage((*protocol.PlayerStatus)(&status)))
}
