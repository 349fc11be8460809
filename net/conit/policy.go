package conit

import (
	"fmt"
	"slices"
	"strings"
)

// Policy is a way of choosing bounds. The zero Policy stands for [DefaultPolicy].
type Policy string

// The policies. The last three are those of Donkervliet (2018), and steer toward a budget.
const (
	// Zero is the baseline: every change to everything in range is sent in its own tick.
	Zero Policy = "zero"
	// Static bounds depend on distance alone.
	Static Policy = "static"
	// ADMI doubles the bounds while traffic is over the budget, and otherwise lowers them by a step.
	ADMI Policy = "admi"
	// PM computes the bounds from a performance model of the recent workload.
	PM Policy = "pm"
	// PMP does the same for the workload that the recent trend predicts.
	PMP Policy = "pm-p"

	// DefaultPolicy is the one that a server uses unless told otherwise.
	DefaultPolicy = PMP
)

// PolicyNames lists every policy.
var PolicyNames = []string{string(Zero), string(Static), string(ADMI), string(PM), string(PMP)}

// UnmarshalText reads a policy's name in any case.
func (p *Policy) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	if !slices.Contains(PolicyNames, name) {
		return fmt.Errorf("%q is no policy: the policies are %s", text, strings.Join(PolicyNames, ", "))
	}
	*p = Policy(name)
	return nil
}

const (
	// Near is the distance, in blocks, within which an update waits at most one tick, or two on an overloaded machine.
	Near = 16
	// Approach is the distance, in blocks, within which an update waits at most two ticks, so that nothing is already
	// stale when it comes within [Near].
	Approach = Near + 2
	// MaxStaleness is the longest that any bound lets an update wait, in ticks.
	MaxStaleness = 40
)

// BoundScale scales all bounds at once. At 0 nothing may wait, and [Static] is 1.
type BoundScale float32

// Bounds returns the bounds for a conit that is distance blocks from the viewer. The error is in blocks: the offset of
// an avatar's position, or the equivalent weight of a change of signals.
func (l BoundScale) Bounds(distance float32) Bounds {
	beyond := max(distance-Approach, 0) * float32(l)
	staleness := l.nearStaleness()
	if distance > Near {
		staleness = min(2*staleness, 2) + uint32(beyond/2)
	}
	return Bounds{Staleness: min(staleness, MaxStaleness), Error: min(float32(l), 1)/2 + beyond/32}
}

// RelayBounds returns the bounds between two nodes, for an avatar that is distance blocks from the nearest player of
// the receiving node. They are half of that player's bounds, and the two delays add up.
func (l BoundScale) RelayBounds(distance float32) Bounds {
	b := l.Bounds(distance)
	return Bounds{Staleness: b.Staleness / 2, Error: b.Error / 2}
}

func (l BoundScale) nearStaleness() uint32 {
	if l >= overloadBoundScale {
		return 2
	}
	return uint32(min(l, 1))
}
