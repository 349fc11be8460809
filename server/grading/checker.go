package grading

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

const (
	// ChecksPerSecond limits a student's checks and submissions, over all connections. Further ones are refused.
	ChecksPerSecond = 1
	// CheckBurst is the number of checks that may come at once.
	CheckBurst = 10
)

// checker tests the boxes that students check or submit, and records the attempts.
type checker struct {
	config    Config
	labs      *Labs
	class     *classroom.Class
	lifetime  context.Context
	testSlots semaphore

	mu       sync.Mutex
	limiters map[world.PlayerID]*rate.Limiter
}

// attempt is a valid request to test a box against a lab.
type attempt struct {
	request *session.Request
	player  world.PlayerID
	labID   string
	box     world.Box
	// isSubmission is set if the work is handed in. receivedAt is then compared with the deadline.
	isSubmission bool
	receivedAt   time.Time
}

func newChecker(lifetime context.Context, config Config, testSlots semaphore) *checker {
	return &checker{
		config: config, labs: config.Labs, class: config.Labs.class, lifetime: lifetime, testSlots: testSlots,
		limiters: map[world.PlayerID]*rate.Limiter{},
	}
}

func (c *checker) handleCheck(_ context.Context, request *session.Request) error {
	return c.startAttempt(request, false)
}

// handleSubmit answers a repeated request with the report of its first execution.
func (c *checker) handleSubmit(_ context.Context, request *session.Request) error {
	submission, isRepeated := c.class.FindSubmissionByRequest(request.Session.Author.Player, getRequestKey(request))
	if isRepeated {
		return c.respondToSubmission(request, submission, true)
	}
	return c.startAttempt(request, true)
}

// startAttempt validates request, has the engine read its box, and tests that on a background goroutine.
func (c *checker) startAttempt(request *session.Request, isSubmission bool) error {
	found, box, err := c.labs.unpackRequest(request)
	if err != nil {
		return err
	}
	a := attempt{
		request: request, player: request.Session.Author.Player, labID: found.StudentView().ID, box: box,
		isSubmission: isSubmission, receivedAt: time.Now(),
	}
	if err := c.authorizeAttempt(a); err != nil {
		return err
	}
	request.ChargeBlocks(int(box.Volume()))
	session.Submit(request, engine.Read{Boxes: []world.Box{box}}, func(result engine.ReadResult) {
		c.config.Loop.RunInBackground(func() {
			if err := c.runAttempt(a, result.Regions[0]); err != nil {
				request.Refuse(err)
			}
		})
	})
	return nil
}

func (c *checker) authorizeAttempt(a attempt) error {
	sender := a.request.Session.Author.Principal()
	_, isAssigned := c.class.GetAssignment(a.labID)
	switch size := a.box.Max.Sub(a.box.Min); {
	case max(size.X, size.Y, size.Z) >= labdata.MaxSide:
		return fmt.Errorf("a lab is checked in a box of at most %d blocks along each side: choose a smaller one",
			labdata.MaxSide)
	case a.isSubmission && sender.Role != classrules.Student:
		return errors.New("only a student can hand work in")
	case a.isSubmission && !isAssigned:
		return errors.New("this lab is not assigned, so it cannot be handed in")
	case !sender.Role.IsStaff() && !c.allowCheck(a.player):
		return errors.New("that was not checked: wait a second between checks")
	}
	return c.class.CheckOwnWork(sender, a.box)
}

// allowCheck takes one token from player's rate limit, and reports whether there was one.
func (c *checker) allowCheck(player world.PlayerID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limiters[player] == nil {
		c.limiters[player] = rate.NewLimiter(ChecksPerSecond, CheckBurst)
	}
	return c.limiters[player].Allow()
}

// runAttempt tests region. Unless it fails, the request is answered once the attempt and any submission are durable.
func (c *checker) runAttempt(a attempt, region *engine.RegionSnapshot) error {
	release := c.testSlots.acquire()
	defer release()
	work, err := region.Blocks(c.config.ReadChunk)
	if err == nil && a.isSubmission {
		err = c.checkAuthorship(a.player, work)
	}
	if err != nil {
		return err
	}
	for {
		err := c.gradeWork(a, work)
		if !errors.Is(err, classroom.ErrVersionConflict) {
			return err
		}
		// Either the version in force changed during the test, or the lab's submissions have no version yet.
		if _, err := c.class.RegradeUnpinned(context.Background(), c.labs.Course(), 1); err != nil {
			return err
		}
	}
}

// checkAuthorship returns an error unless player or a partner placed every part of work.
// In a world with plots, the plot decides whose work it is: see [classroom.PlotRegistry.CheckOwnWork].
func (c *checker) checkAuthorship(player world.PlayerID, work *world.Batch) error {
	if c.class.Rules().Grid.Exists() {
		return nil
	}
	builders := append(c.class.ListPartners(player), player)
	position, found, err := c.config.Authorship.FindForeignPart(c.lifetime, work, builders)
	if err != nil || !found {
		return err
	}
	return fmt.Errorf("you can hand in only what you or your partner built, and the %v at %v is someone else's: "+
		"build that part yourself, or lay the lab out again in a free space", work.At(position).Kind, position)
}

// gradeWork tests work by the version in force of the attempt's lab, and records the result.
func (c *checker) gradeWork(a attempt, work *world.Batch) error {
	version, err := c.labs.FindLab(a.labID)
	if err != nil {
		return err
	}
	// The step limit bounds the test, so it needs no cancellation.
	report, err := version.Check(context.Background(), work)
	if err != nil {
		return err
	}
	if !a.isSubmission {
		return c.recordAndRespond(a.request, a.labID, report, func(progress *labdata.Progress) {
			progress.LastCheck = labdata.CheckResult{Passed: report.Passed, Box: a.box, Time: a.receivedAt.UTC()}
		})
	}
	key := getRequestKey(a.request)
	submission, isRepeated, err := c.class.Submit(a.player, key, version, a.receivedAt, work, report)
	if err != nil {
		return err
	}
	return c.respondToSubmission(a.request, submission, isRepeated)
}

// respondToSubmission counts submission as an attempt, and responds with its report and its receipt.
func (c *checker) respondToSubmission(
	request *session.Request, submission classroom.Submission, isRepeated bool,
) error {
	assignment, _ := c.class.GetAssignment(submission.Lab) // A lab that is no longer assigned keeps its deadline.
	report := submission.Report
	report.Receipt = &labdata.Receipt{
		Code: submission.Receipt, Time: submission.Time, Late: assignment.IsLate(submission.Time),
	}
	return c.recordAndRespond(request, submission.Lab, report, func(progress *labdata.Progress) {
		// A repeated submission has been counted, unless a crash came between the submission and the progress.
		if isRepeated && progress.Attempts > 0 {
			progress.Attempts--
		}
	})
}

// recordAndRespond applies adjust and then report to the sender's progress in the lab with labID,
// and responds with report once that is durable.
func (c *checker) recordAndRespond(
	request *session.Request, labID string, report labdata.Report, adjust func(*labdata.Progress),
) error {
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	update := func(progress labdata.Progress) labdata.Progress {
		adjust(&progress)
		return progress.After(report)
	}
	return c.labs.store.ChangeProgress(request.Session.Author.Player, labID, update, func() { request.Respond(data) })
}

func getRequestKey(request *session.Request) classroom.Request {
	return classroom.Request{Session: uint64(request.Session.Author.Session), Seq: request.Seq}
}
