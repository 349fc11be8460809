package replication

import (
	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// AvatarSubscription is one subscriber's view of an avatar's motion. The subscriber is a client or another node,
// and keeps its own data in State. Subscriptions are kept in slices that are sorted by ID.
type AvatarSubscription[State any] struct {
	conit.Subscription
	ID world.PlayerID
	// sentMotion is the motion that was last sent, and sentVersion its version.
	sentMotion  protocol.Motion
	sentVersion uint32
	State       State
	// Avatar is nil from when the avatar leaves the view until the subscriber has acknowledged that.
	Avatar *Avatar
}

// IsOutdated reports whether the avatar's motion has changed since it was last sent.
func (s *AvatarSubscription[State]) IsOutdated() bool { return s.Avatar.version != s.sentVersion }

// UpdateDrift sets the subscription's numerical error to the distance, in blocks, between the positions
// that the subscriber and the server extrapolate for tick.
func (s *AvatarSubscription[State]) UpdateDrift(tick uint32) {
	drift := s.sentMotion.At(tick).Feet.Vec().Sub(s.Avatar.motion.At(tick).Feet.Vec())
	s.SetWeight(tick, float32(drift.Length()))
}

// TakeMotion returns the avatar's motion, and records it as the one that the subscriber has.
func (s *AvatarSubscription[State]) TakeMotion() protocol.Motion {
	s.sentMotion = s.Avatar.motion
	s.sentVersion = s.Avatar.version
	return s.sentMotion
}

// SubscriptionCursor holds the old subscriptions that are left while a sorted list of avatars is merged with them.
type SubscriptionCursor[State any] []AvatarSubscription[State]

// Seek advances c past id, which must exceed the id of the previous call. It returns the subscriptions
// with lower ids, whose avatars are no longer in the list, and the subscription to id, or nil.
func (c *SubscriptionCursor[State]) Seek(
	id world.PlayerID,
) (skipped []AvatarSubscription[State], match *AvatarSubscription[State]) {
	rest := *c
	i := 0
	for i < len(rest) && rest[i].ID < id {
		i++
	}
	if i < len(rest) && rest[i].ID == id {
		*c = rest[i+1:]
		return rest[:i], &rest[i]
	}
	*c = rest[i:]
	return rest[:i], nil
}
