package main

import (
	"context"
	"errors"

	"gatecraft/client/doctor"
	"gatecraft/client/userdir"
)

type doctorCommand struct {
	Link string `arg:"" help:"The link that does not work, or the server's address."`
	Code string `placeholder:"CODE" help:"The code, if it is not in the link."`
	outputFlags
}

func (*doctorCommand) Help() string {
	return `Example:
  gatecraft doctor INVITE`
}

func (c *doctorCommand) Run(ctx context.Context) error {
	// Without a home, no fingerprint is remembered.
	home, _ := userdir.DefaultPath()
	report, err := doctor.Examine(ctx, doctor.Options{Link: c.Link, Code: c.Code, Home: home})
	if err != nil {
		return err
	}
	if err := c.printResult(report); err != nil {
		return err
	}
	// The report has said why, so the errors are empty.
	switch report.Problem {
	case doctor.None:
		return nil
	case doctor.BadLink, doctor.UnknownName, doctor.NoServer, doctor.NotGatecraft, doctor.OwnFiles, doctor.Lost:
		return errors.New("")
	default:
		return checkFailure("")
	}
}
