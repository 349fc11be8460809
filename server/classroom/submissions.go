package classroom

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

const (
	// MaxSubmissions is the maximum number of submissions of one student for one lab.
	MaxSubmissions = 50
	// MaxWorkBytes is the maximum size of the packed blocks of one submission.
	MaxWorkBytes = 1 << 20
)

// Submission is work that was submitted. Its blocks never change; its report does, on regrading.
type Submission struct {
	Number int64          `json:"Number"`
	Player world.PlayerID `json:"Player"`
	Lab    string         `json:"Lab"`
	Time   time.Time      `json:"Time"`
	// Receipt is a hash of the time and the blocks, which is shown to the student.
	Receipt string         `json:"Receipt"`
	Report  labdata.Report `json:"Report"`
	Request Request        `json:"Request,omitzero"`
}

// Request identifies the message that created a submission. A client that has lost the reply sends the same one again.
type Request struct {
	Session uint64 `json:"Session"`
	Seq     uint32 `json:"Seq"`
}

// SubmissionRegistry owns the submissions of a class. Their blocks stay on disk: see [SubmissionRegistry.LoadWork].
type SubmissionRegistry struct {
	db       *database
	settings *settings
	// byPlayer has each person's submissions, oldest first.
	byPlayer map[world.PlayerID][]Submission
}

func newSubmissionRegistry(db *database, shared *settings) *SubmissionRegistry {
	return &SubmissionRegistry{db: db, settings: shared, byPlayer: map[world.PlayerID][]Submission{}}
}

// FindSubmissionByRequest returns the submission of player that request has created, and whether there is one.
func (r *SubmissionRegistry) FindSubmissionByRequest(player world.PlayerID, request Request) (Submission, bool) {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	return r.findByRequest(player, request)
}

func (r *SubmissionRegistry) findByRequest(player world.PlayerID, request Request) (Submission, bool) {
	for _, submission := range r.byPlayer[player] {
		if submission.Request == request {
			return submission, true
		}
	}
	return Submission{}, false
}

// ListSubmissions returns the submissions of player for labID, or for all labs if labID is empty, oldest first.
func (r *SubmissionRegistry) ListSubmissions(player world.PlayerID, labID string) []Submission {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	return r.listSubmissions(player, labID)
}

func (r *SubmissionRegistry) listSubmissions(player world.PlayerID, labID string) (submissions []Submission) {
	for _, submission := range r.byPlayer[player] {
		if labID == "" || submission.Lab == labID {
			submissions = append(submissions, submission)
		}
	}
	return submissions
}

// LoadWork returns the blocks of the submission number, with their chips, at their world positions.
func (r *SubmissionRegistry) LoadWork(ctx context.Context, number int64) (*world.Batch, error) {
	data, err := r.db.store.ReadRecord(ctx, kindWork, number)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, errSubmissionNotFound
	}
	return world.UnpackBatch(data, world.MaxBatchBytes)
}

var errSubmissionNotFound = errors.New("there is no such submission")

func (r *SubmissionRegistry) transferSubmissions(kept, removed world.PlayerID) {
	for _, submission := range r.byPlayer[removed] {
		submission.Player = kept
		r.byPlayer[kept] = append(r.byPlayer[kept], submission)
		putJSON(r.db, kindSubmission, submission.Number, &submission)
	}
	delete(r.byPlayer, removed)
	slices.SortFunc(r.byPlayer[kept], func(a, b Submission) int { return cmp.Compare(a.Number, b.Number) })
}

// iterateSubmissions yields all submissions in no particular order.
func (r *SubmissionRegistry) iterateSubmissions() iter.Seq[Submission] {
	return func(yield func(Submission) bool) {
		for _, submissions := range r.byPlayer {
			for _, submission := range submissions {
				if !yield(submission) {
					return
				}
			}
		}
	}
}

// listSubmitters returns the players who have a submission, sorted.
func (r *SubmissionRegistry) listSubmitters() []world.PlayerID {
	return slices.Sorted(maps.Keys(r.byPlayer))
}

func (r *SubmissionRegistry) indexSubmission(submission *Submission) {
	r.byPlayer[submission.Player] = append(r.byPlayer[submission.Player], *submission)
}

// addSubmission stores submission and its packed blocks under a new number, and returns it with that number.
func (r *SubmissionRegistry) addSubmission(submission Submission, work []byte) Submission {
	r.settings.LastSubmission++
	submission.Number = r.settings.LastSubmission
	r.indexSubmission(&submission)
	putJSON(r.db, kindSubmission, submission.Number, &submission)
	r.db.putRecord(store.Record{Kind: kindWork, Key: submission.Number, Data: work})
	r.db.putSettings(r.settings)
	return submission
}

// replaceSubmission stores updated in place of the submission with the same player and number.
func (r *SubmissionRegistry) replaceSubmission(updated Submission) {
	submissions := r.byPlayer[updated.Player]
	index := slices.IndexFunc(submissions, func(other Submission) bool { return other.Number == updated.Number })
	submissions[index] = updated
	putJSON(r.db, kindSubmission, updated.Number, &updated)
}

func (r *SubmissionRegistry) deleteSubmissions(player world.PlayerID) {
	for _, submission := range r.byPlayer[player] {
		r.db.deleteRecord(kindSubmission, submission.Number)
		r.db.deleteRecord(kindWork, submission.Number)
	}
	delete(r.byPlayer, player)
}

func (r *SubmissionRegistry) hasSubmissions(labID string) bool {
	for submission := range r.iterateSubmissions() {
		if submission.Lab == labID {
			return true
		}
	}
	return false
}
