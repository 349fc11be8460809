package node

import (
	"context"

	"gatecraft/engine"
	"gatecraft/world/classrules"
)

// CountSubscribedColumns returns the number of columns whose signals the node sends to its followers.
// The node must be the owner.
func (n *Node) CountSubscribedColumns(ctx context.Context) (int, error) {
	feeds := n.term.Load().role.(*owner).feeds
	count := 0
	err := feeds.loop.RunOnTick(ctx, func(*engine.Inputs) {
		for _, s := range feeds.subscribers {
			count += len(s.columns)
		}
	})
	if err != nil {
		return 0, err
	}
	return count, nil
}

// GetTickRules returns the rules of the node's last tick.
func (n *Node) GetTickRules() *classrules.Rules { return n.term.Load().components.Loop.Rules() }
