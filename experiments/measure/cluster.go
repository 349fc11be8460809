package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"gatecraft/experiments/table"
	"gatecraft/server"
)

// The columns that compare a cluster with a single server, which counts as its own busiest node.
var (
	Servers      = newColumn("servers", "Servers")
	BusiestCPU   = newColumn("busiest_node_cpu_cores", "Busiest node's CPU (cores)")
	MeanNodeCPU  = newColumn("mean_node_cpu_cores", "Mean node's CPU (cores)")
	OwnerCPU     = newColumn("owner_cpu_cores", "Owner's CPU (cores)")
	OwnerPlayers = newColumn("owner_players", "Players on the owner")
	ToBroker     = newColumn("to_broker_kb_per_s", "From all nodes to the broker (kB/s)")
	FromBroker   = newColumn("from_broker_kb_per_s", "From the broker to all nodes (kB/s)")
	AvatarBytes  = newColumn("avatars_between_nodes_kb_per_s", "Avatars between nodes (kB/s)")
)

// Servers names what serves a world.
func (w World) Servers() string {
	if w.Nodes == 0 {
		return "single server"
	}
	return formatCount(w.Nodes, "node")
}

// startBroker returns the address of the run's broker, which it starts if there is none.
func (s *Server) startBroker(f *processGroup) (string, error) {
	if len(s.broker) == 0 {
		broker, err := f.start(
			"broker",
			[]string{"broker", "--dir", filepath.Join(f.dir, "broker"), "--listen", anyLoopbackPort},
			"broker: ",
		)
		if err != nil {
			return "", err
		}
		s.broker = []process{broker}
	}
	return s.broker[0].labelValues[0], nil
}

// startFollowers adds nodes to the owner's cluster.
func (s *Server) startFollowers(f *processGroup, n int, config server.Config, flags []string) error {
	for i := range n {
		config.World = filepath.Join(f.dir, fmt.Sprint("follower-", i+1))
		node, err := f.start("node", append(buildServeArguments(config), flags...), "metrics: ")
		if err != nil {
			return err
		}
		s.followers = append(s.followers, Server{Metrics: node.labelValues[0]})
	}
	return nil
}

// nodeWindows has one window for each node, the owner's first.
type nodeWindows []*window

func sampleNodes(ctx context.Context, s Server, length time.Duration) (nodeWindows, error) {
	nodes := append([]Server{s}, s.followers...)
	windows := make(nodeWindows, len(nodes))
	errs := make([]error, len(nodes))
	var watching sync.WaitGroup
	for i, node := range nodes {
		watching.Go(func() { windows[i], errs[i] = sampleWindow(ctx, node, length) })
	}
	watching.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	if len(nodes) > 1 && windows[0].last().server.sumValues("gatecraft_cluster_owner") != 1 {
		return nil, errors.New("the cluster changed its owner during the run")
	}
	return windows, nil
}

func (n nodeWindows) collectValues(selectValue func(*window) float64) (values []float64) {
	for _, w := range n {
		values = append(values, selectValue(w))
	}
	return values
}

func (n nodeWindows) computeRates(name string) []float64 {
	return n.collectValues(func(w *window) float64 { return w.computeRate(selectServerMetric(name)) })
}

// findSlowest returns the window with the longest ticks.
func (n nodeWindows) findSlowest() *window {
	p99 := n.collectValues(func(w *window) float64 { return computeDistribution(w.Series[tickSeries]).p99 })
	return n[max(slices.Index(p99, slices.Max(p99)), 0)]
}

func (n nodeWindows) sumDecreases() float64 {
	return sum(n.collectValues(func(w *window) float64 { return w.sumDecreases(selectServerMetric(playersGauge)) }))
}

func (n nodeWindows) write(row *table.Row) {
	owner := n[0]
	cpu := n.computeRates("process_cpu_seconds_total")
	row.SetNumber(BusiestCPU, slices.Max(cpu))
	row.SetNumber(MeanNodeCPU, computeDistribution(cpu).mean)
	row.SetNumber(OwnerCPU, cpu[0])
	row.SetNumber(OwnerPlayers, owner.last().server.sumValues(playersGauge))
	row.SetNumber(BrokerCPU, owner.computeRate(func(r reading) float64 { return r.brokerCPU }))
	row.SetNumber(ToBroker, sum(n.computeRates("gatecraft_cluster_sent_bytes_total"))/kilo)
	row.SetNumber(FromBroker, sum(n.computeRates("gatecraft_cluster_received_bytes_total"))/kilo)
	row.SetNumber(AvatarBytes, sum(n.computeRates("gatecraft_crowd_sent_bytes_total"))/kilo)
	row.SetNumber(
		newColumn("journal_messages_per_s", ""),
		owner.computeRate(selectServerMetric("gatecraft_cluster_position")),
	)
	held := n.collectValues(func(w *window) float64 { return w.last().server.sumValues("gatecraft_crowd_held_avatars") })
	row.SetNumber(newColumn("held_avatars_per_node", ""), computeDistribution(held).mean)
}
