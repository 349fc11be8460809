package client

import (
	"context"

	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Export returns all blocks but air in box, with the exact state of the parts.
// A box beyond the player's reach requires the teacher's link.
func (c *Client) Export(ctx context.Context, box world.Box) (*world.Batch, error) {
	return c.StartExport(box).Wait(ctx)
}

// PendingExport is the future result of [Client.StartExport].
type PendingExport struct{ receipt *Receipt }

// StartExport is like [Client.Export] but does not wait, so that an edit can follow it immediately.
func (c *Client) StartExport(box world.Box) *PendingExport {
	return c.startExport(protocol.ExportRequest{Box: box})
}

// StartFilteredExport is like [Client.StartExport], but it fetches the contents of RAM only for the chips whose first
// blocks are at chips. Any other chip that has such contents comes without state.
func (c *Client) StartFilteredExport(box world.Box, chips []world.Pos) *PendingExport {
	return c.startExport(protocol.ExportRequest{Box: box, IsFiltered: true, Chips: chips})
}

func (c *Client) startExport(export protocol.ExportRequest) *PendingExport {
	return &PendingExport{c.state.enqueue(request.New(protocol.Export, export.Pack()))}
}

// Wait returns the exported blocks.
func (p *PendingExport) Wait(ctx context.Context) (*world.Batch, error) {
	data, err := p.receipt.WaitForData(ctx)
	if err != nil {
		return nil, err
	}
	return world.UnpackBatch(data, world.MaxBatchBytes)
}

// PendingInspection is the future result of [Client.Probe].
type PendingInspection struct {
	receipt   *Receipt
	partCount int
}

// Probe requests the exact values of the parts at read, once the constructs that contain the parts at settle have
// settled. Later requests wait until then. It requires the teacher's link.
func (c *Client) Probe(settle, read []world.Pos) PendingInspection {
	receipt := c.state.enqueue(request.New(protocol.Probe, protocol.PackProbe(settle, read)))
	return PendingInspection{receipt, len(read)}
}

// Wait returns the value of each part that was read, which for a lamp is 0 or 1.
// settled is false if the circuit oscillates.
func (p PendingInspection) Wait(ctx context.Context) (values []uint32, settled bool, err error) {
	data, err := p.receipt.WaitForData(ctx)
	if err != nil {
		return nil, false, err
	}
	isOscillating, values, err := protocol.UnpackReading(data, p.partCount)
	return values, !isOscillating, err
}

// Inspect returns the exact value at each of points and the speed of its construct. For a point that records, it also
// returns every tick since the previous call with that point, so call it often. Recording stops at a call with no
// points, or with other points that record.
func (c *Client) Inspect(ctx context.Context, points []world.ProbePoint) ([]world.Trace, error) {
	data, err := c.state.enqueue(request.New(protocol.Inspect, protocol.PackProbePoints(points))).WaitForData(ctx)
	if err != nil {
		return nil, err
	}
	return protocol.UnpackTraces(data, len(points))
}
