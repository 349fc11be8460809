package conit_test

import (
	"math"
	"testing"

	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

func TestSubscriptionIsDueAtEitherBound(t *testing.T) {
	bounds := conit.Bounds{Staleness: 5, Error: 1}
	for weight, wait := range map[float32]uint32{0: 5, 0.1: 5, 0.4: 2, 2: 0, conit.Urgent: 0} {
		var s conit.Subscription
		tick := uint32(100)
		for s.AddUpdate(tick, weight); s.Pressure(tick, bounds) < 1; s.AddUpdate(tick, weight) {
			tick++
		}
		if tick-100 != wait {
			t.Errorf("updates of weight %v waited %d ticks, expected %d", weight, tick-100, wait)
		}
		s.MarkSent(0)
		if !s.IsSettled() {
			t.Error("sending left something waiting")
		}
	}
}

func TestSubscriptionIsDueAfterLoss(t *testing.T) {
	var history conit.SentPacketHistory
	var ack protocol.Ack
	subs := make([]conit.Subscription, 4)
	for i := range subs {
		subs[i].MarkSent(history.RecordSend(1))
	}
	ack.Record(1)
	ack.Record(3)
	history.Acknowledge(ack, 2)
	history.Acknowledge(protocol.Ack{Latest: 99}, 2) // It was never sent.
	for i, expected := range []bool{false, true, false, false} {
		lost := subs[i].DetectLoss(2, &history)
		if lost != expected || lost && subs[i].Pressure(2, conit.Bounds{Staleness: 40, Error: 99}) < 1 {
			t.Errorf("datagram %d: lost is %v", i+1, lost)
		}
	}
	if !subs[2].IsSettled() || subs[3].IsSettled() || !subs[3].DetectLoss(30, &history) {
		t.Error("the last datagram, which nothing overtook, was not given up after a wait")
	}
}

func TestBoundsGrowWithDistance(t *testing.T) {
	for _, l := range []conit.BoundScale{0.25, 1, 4} {
		near, far := l.Bounds(conit.Near), l.Bounds(200)
		if near.Staleness > 1 || near.Error > 0.5 || far.Staleness < 20 || far.Staleness > conit.MaxStaleness {
			t.Errorf("at looseness %v the bounds are %+v and %+v", l, near, far)
		}
	}
	if actual := conit.NewController(conit.Zero, 0).BoundScale().Bounds(200); actual != (conit.Bounds{}) {
		t.Errorf("the zero policy allows %+v", actual)
	}
}

// runController runs a policy against a workload that follows its model, and returns the traffic in each second.
func runController(
	policy conit.Policy,
	seconds int,
	workload func(second int) conit.Traffic,
) (traffic []float64, last conit.BoundScale) {
	s := conit.NewController(policy, 1000)
	for second := range seconds {
		w := workload(second)
		l := s.BoundScale()
		sent := conit.Traffic{Near: w.Near / float64(l.Bounds(0).Staleness+1), Far: w.Far / float64(l)}
		for range world.TickRate {
			s.Observe(conit.Traffic{Near: sent.Near / world.TickRate, Far: sent.Far / world.TickRate})
		}
		traffic = append(traffic, sent.Near+sent.Far)
	}
	return traffic, s.BoundScale()
}

func TestControllerScaleFollowsLoad(t *testing.T) {
	for _, policy := range []conit.Policy{conit.ADMI, conit.PM, conit.PMP} {
		traffic, last := runController(policy, 80, func(second int) conit.Traffic {
			if second < 40 {
				return conit.Traffic{Near: 800, Far: 1200}
			}
			return conit.Traffic{Near: 10, Far: 10}
		})
		mean := 0.0
		for _, sent := range traffic[20:40] {
			mean += sent / 20
		}
		if mean < 750 || mean > 1050 || last != 0.25 {
			t.Errorf("%s sent %.0f of a budget of 1000, and ended at looseness %v", policy, mean, last)
		}
	}
}

func TestControllerPredictsGrowingLoad(t *testing.T) {
	growing := func(second int) conit.Traffic { return conit.Traffic{Far: 1000 + 50*float64(second)} }
	lagging, _ := runController(conit.PM, 30, growing)
	predicted, _ := runController(conit.PMP, 30, growing)
	if math.Abs(predicted[29]-1000) > 1 || lagging[29] < 1100 {
		t.Errorf("with a budget of 1000, PM sent %.0f and PM-P %.0f", lagging[29], predicted[29])
	}
}

func TestControllerRelaxesNearBoundsUnderOverload(t *testing.T) {
	s := conit.NewController(conit.DefaultPolicy, 0)
	run := func(seconds, slowTicks int) uint32 {
		for tick := range seconds * world.TickRate {
			if tick < slowTicks {
				s.RecordSlowTick()
			}
			s.Observe(conit.Traffic{})
		}
		return s.BoundScale().Bounds(0).Staleness
	}
	afterOneSlowTick := run(1, 2)
	overloaded := run(1, 5)
	soon := run(10, 0)
	later := run(30, 0)
	if afterOneSlowTick != 0 || overloaded != 2 || soon != 2 || later != 0 {
		t.Errorf(
			"near updates may wait %d ticks after a hiccup, %d under overload, then %d and %d",
			afterOneSlowTick,
			overloaded,
			soon,
			later,
		)
	}
}
