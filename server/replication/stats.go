package replication

import "gatecraft/net/conit"

// Stats holds the consistency statistics since the replicator was created.
type Stats struct {
	BoundScale conit.BoundScale
	// Allowed sums, over ticks, the mean staleness bound on the updates that waited, in ticks.
	Allowed float64
	// Near and Far count the updates sent by how many ticks they had waited. The last counts all that waited longer.
	Near, Far [2 * conit.MaxStaleness]uint64
}

func (s *Stats) recordWait(sub *conit.Subscription, near bool, tick uint32) {
	counts := &s.Far
	if near {
		counts = &s.Near
	}
	since, _ := sub.OldestPendingTick()
	counts[min(int(tick-since), len(counts)-1)]++
}

// Stats returns the statistics so far.
func (r *Replicator) Stats() Stats { return r.scheduler.stats }
