package metrics

import "github.com/prometheus/client_golang/prometheus/promauto"

// ClusterStatus is a node's view of its cluster.
type ClusterStatus struct {
	IsOwner bool
	// NodeCount counts the nodes that are serving, this one included.
	NodeCount int
	// JournalPosition is the sequence number of the last journal entry that this node's file holds.
	JournalPosition uint64
	// SentBytes and ReceivedBytes count the payload exchanged with NATS.
	SentBytes, ReceivedBytes uint64
}

// RegisterCluster adds the metrics of a cluster's node. Each scrape calls getStatus. Call it at most once.
func (m *Metrics) RegisterCluster(getStatus func() ClusterStatus) {
	f := factory{promauto.With(m.registry)}
	f.addGaugeFunc("cluster_owner", "1 on the node that owns the blocks and the logic.",
		func() float64 { return convertBool(getStatus().IsOwner) })
	f.addGaugeFunc("cluster_nodes", "Nodes that are serving, this one included.",
		func() float64 { return float64(getStatus().NodeCount) })
	f.addGaugeFunc("cluster_position", "The last message of the journal that this node's file holds.",
		func() float64 { return float64(getStatus().JournalPosition) })
	f.addCounterFunc("cluster_sent_bytes_total", "Payload sent to NATS.",
		func() float64 { return float64(getStatus().SentBytes) })
	f.addCounterFunc("cluster_received_bytes_total", "Payload received from NATS.",
		func() float64 { return float64(getStatus().ReceivedBytes) })
}
