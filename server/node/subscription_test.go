package node_test

import "testing"

func TestIdleFollowerUnsubscribes(t *testing.T) {
	t.Parallel()
	f := startCluster(t)
	_, followerPlayer := f.joinPlayers()
	countColumns := func() int {
		count, err := f.owner.CountSubscribedColumns(f.ctx)
		f.must(err)
		return count
	}
	f.waitUntil("a subscription", func() bool { return countColumns() > 0 })
	followerPlayer.Close()
	f.waitUntil("the end of all subscriptions", func() bool { return countColumns() == 0 })
}
