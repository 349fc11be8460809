package main

import (
	"context"
	"errors"
	"fmt"

	"gatecraft/assets"
	"gatecraft/logic/lab"
)

type labCommand struct {
	Verify labVerifyCommand `cmd:"" help:"Check that each lab's solution passes, and that its starting plot and its wrong answers fail."`
}

type labVerifyCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"The labs' files. With none, the built-in labs."`
}

func (c *labVerifyCommand) loadLabs() (labs lab.Course, err error) {
	if len(c.Files) == 0 {
		return lab.ParseCourse(assets.Labs())
	}
	var errs []error
	for _, path := range c.Files {
		version, err := lab.Load(path)
		labs = append(labs, version)
		errs = append(errs, err)
	}
	return labs, errors.Join(errs...)
}

func (*labVerifyCommand) Help() string {
	return `Example:
  gatecraft lab verify class-a/labs/majority.toml`
}

func (c *labVerifyCommand) Run(ctx context.Context) error {
	labs, err := c.loadLabs()
	if err != nil {
		return err
	}
	var resultErr error
	for _, version := range labs {
		report, err := version.Verify(ctx)
		view := version.StudentView()
		if _, isInvalid := errors.AsType[lab.ValidationError](err); isInvalid {
			resultErr = checkFailure("")
			_, err = fmt.Printf("FAIL %s\n%v\n", view.ID, err)
		} else if err == nil {
			_, err = fmt.Printf("PASS %s: visible rows %d, hidden rows %d, gates %d, delay %d\n",
				view.ID, len(view.Rows), report.HiddenRows, report.Gates, report.Delay)
		}
		if err != nil {
			return err
		}
	}
	return resultErr
}
