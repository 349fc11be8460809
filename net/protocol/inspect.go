package protocol

import (
	"gatecraft/world"
	"gatecraft/world/codec"
)

// PackProbePoints writes a count, and each point's position, face and whether it records.
func PackProbePoints(points []world.ProbePoint) []byte {
	b := codec.AppendUint(nil, len(points))
	for _, l := range points {
		b = codec.AppendBool(append(world.AppendPos(b, l.Pos), byte(l.Face)), l.Record)
	}
	return b
}

// UnpackProbePoints reads what [PackProbePoints] wrote. The list is never nil.
func UnpackProbePoints(data []byte) ([]world.ProbePoint, error) {
	r := codec.NewReader(data)
	points := make([]world.ProbePoint, r.UintBelow(world.MaxProbePoints+1))
	for i := range points {
		points[i] = world.ProbePoint{
			Pos:    world.ReadPos(r),
			Face:   world.Dir(r.UintBelow(uint64(len(world.Dirs)))),
			Record: r.Bool(),
		}
	}
	return points, finishDecoding(r)
}

// PackTraces writes, compressed, each trace's speed, present value, gap, and a count of spans with the value and the
// ticks of each.
func PackTraces(traces []world.Trace) []byte {
	var b []byte
	for _, t := range traces {
		b = codec.AppendUint(codec.AppendBool(codec.AppendUint(append(b, byte(t.Speed)), t.Now), t.Gap), len(t.Spans))
		for _, s := range t.Spans {
			b = codec.AppendUint(codec.AppendUint(b, s.Value), s.Ticks)
		}
	}
	return codec.Pack(b)
}

// UnpackTraces reads what [PackTraces] wrote for n probe points.
func UnpackTraces(data []byte, n int) ([]world.Trace, error) {
	const limit = 1 << 20
	r := codec.Unpack(data, limit)
	traces := make([]world.Trace, n)
	for i := range traces {
		t := &traces[i]
		t.Speed = world.Speed(r.Byte())
		t.Now = r.Uint32()
		t.Gap = r.Bool()
		t.Spans = make([]world.Span, r.Count(2))
		for k := range t.Spans {
			t.Spans[k] = world.Span{Value: r.Uint32(), Ticks: r.Uint32()}
		}
	}
	return traces, finishDecoding(r)
}
