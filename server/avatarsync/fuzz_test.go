package avatarsync_test

import (
	"testing"

	"gatecraft/net/conit"
	"gatecraft/server/cluster"
	"gatecraft/world/codec"
)

// A node must survive whatever comes in the name of another, and go on sending its clients what they can read.
func FuzzMessages(f *testing.F) {
	// intercept passes on the kind and the records of each message for the first node.
	intercept := func(r *fixture, transform func(kind byte, records []byte) []byte) {
		n := r.nodes[0]
		take := n.handle
		n.handle = func(from cluster.NodeID, data []byte) {
			header := codec.NewReader(data[1:])
			_, _ = header.Uint64(), header.Uint32()
			split := len(data) - header.Len()
			take(from, append(data[:split:split], transform(data[0], data[split:])...))
		}
	}
	walkers := func(t testing.TB) *fixture {
		r := newFixture(t, conit.Static, 2, 4, 32)
		r.walking = true
		return r
	}
	r := walkers(f)
	intercept(r, func(kind byte, records []byte) []byte {
		f.Add(kind, records)
		return records
	})
	r.run(8)
	f.Fuzz(func(t *testing.T, replaced byte, with []byte) {
		r := walkers(t)
		r.run(4)
		intercept(r, func(kind byte, records []byte) []byte {
			if kind == replaced {
				return with
			}
			return records
		})
		r.run(24)
	})
}
