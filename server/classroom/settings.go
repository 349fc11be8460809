package classroom

import (
	"context"
	"time"

	"gatecraft/server/store"
)

// settings is the one record for the class as a whole. Several components share it, and each writes its own fields.
type settings struct {
	// Frozen and LoadChatOff belong to [AccessControl].
	Frozen  bool `json:"Frozen"`
	ChatOff bool `json:"ChatOff"`
	// Roster is set once anyone is enrolled. From then on the invite admits new players as visitors.
	Roster bool `json:"Roster"`
	// Assignments are in order of creation, and Current is the id of the lab that was assigned last.
	// They belong to [AssignmentList].
	Assignments []Assignment `json:"Assignments"`
	Current     string       `json:"Current"`
	// LastSubmission is the highest [Submission.Number] that [SubmissionRegistry] has allocated.
	LastSubmission int64 `json:"LastSubmission"`
	// LastTeam is the highest [Person.Team] that [Partnerships] has allocated.
	LastTeam int `json:"LastTeam,omitempty"`
	// KeptDeadlines has the deadline of each lab that was unassigned, by lab id. It belongs to [AssignmentList].
	KeptDeadlines map[string]time.Time `json:"KeptDeadlines,omitempty"`
}

// putSettings adds current to the transaction in progress.
func (db *database) putSettings(current *settings) { putJSON(db, kindSettings, 0, current) }

// LoadChatOff reads from file whether chat is off, for a cluster node that has no [Class].
func LoadChatOff(ctx context.Context, file *store.Store) (isOff bool, err error) {
	err = store.ScanJSONRecords(ctx, file, kindSettings, func(stored *settings) { isOff = stored.ChatOff })
	return isOff, err
}
