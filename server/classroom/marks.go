package classroom

import (
	"gatecraft/world"
)

// Status is the result of a student in an assignment.
type Status string

// The statuses, from the worst to the best. A student has the best that any of their submissions has.
const (
	NotSubmitted Status = "not submitted"
	FailedLate   Status = "failed late"
	Failed       Status = "failed"
	PassedLate   Status = "passed late"
	Passed       Status = "passed"
)

var statusRanks = map[Status]int{FailedLate: 1, Failed: 2, PassedLate: 3, Passed: 4}

// GetStatus returns the status that submission earns.
func (a Assignment) GetStatus(submission Submission) Status {
	switch late := a.IsLate(submission.Time); {
	case submission.Report.Passed && late:
		return PassedLate
	case submission.Report.Passed:
		return Passed
	case late:
		return FailedLate
	}
	return Failed
}

// FormatMark returns the value for a spreadsheet: 100 for a pass before the deadline, "" without a submission, and
// otherwise 0.
func (s Status) FormatMark() string {
	switch s {
	case NotSubmitted:
		return ""
	case Passed:
		return "100"
	}
	return "0"
}

// FindBestSubmission returns the status of player in assignment, and the submission that gives it: the first pass, or
// else the last attempt.
func (r *SubmissionRegistry) FindBestSubmission(
	player world.PlayerID,
	assignment Assignment,
) (status Status, best Submission) {
	return assignment.findBest(r.ListSubmissions(player, assignment.Lab))
}

func (a Assignment) findBest(submissions []Submission) (status Status, best Submission) {
	status = NotSubmitted
	for _, submission := range submissions {
		next := a.GetStatus(submission)
		if statusRanks[next] > statusRanks[status] ||
			next == status && !submission.Report.Passed {
			status = next
			best = submission
		}
	}
	return status, best
}
