package client

import (
	"context"
	"encoding/json"

	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// Labs returns the server's labs in course order, each with this player's progress.
func (c *Client) Labs(ctx context.Context) ([]labdata.StudentView, error) {
	data, err := c.state.enqueue(request.New(protocol.Labs, nil)).WaitForData(ctx)
	if err != nil {
		return nil, err
	}
	return labdata.UnpackStudentViews(data)
}

// StartLab records corner as the position of the lab id. It places no block: apply [labdata.StudentView.Start] there.
func (c *Client) StartLab(ctx context.Context, id string, corner world.Pos) error {
	payload := protocol.PackLab(id, world.Box{Min: corner, Max: corner})
	return c.state.enqueue(request.New(protocol.StartLab, payload)).Wait(ctx)
}

// CheckLab has the server test a copy of box against the lab id, after this client's earlier edits. A wrong circuit
// gives a report and no error. A [Refusal] means that nothing was tested, and does not count as an attempt.
func (c *Client) CheckLab(ctx context.Context, id string, box world.Box) (labdata.Report, error) {
	return waitForReport(ctx, c.state.enqueue(request.New(protocol.CheckLab, protocol.PackLab(id, box))))
}

// SubmitLab is like [Client.CheckLab] for an assigned lab, and also submits the copy. The report has the receipt.
func (c *Client) SubmitLab(ctx context.Context, id string, box world.Box) (labdata.Report, error) {
	return waitForReport(ctx, c.state.enqueue(request.New(protocol.SubmitLab, protocol.PackLab(id, box))))
}

func waitForReport(ctx context.Context, receipt *Receipt) (report labdata.Report, err error) {
	data, err := receipt.WaitForData(ctx)
	if err != nil {
		return report, err
	}
	err = json.Unmarshal(data, &report)
	return report, err
}
