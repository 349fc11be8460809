package console

import "net/http"

// Route is a page or a form's target.
type Route struct {
	Method, Path string
	// Title, if it is set, puts the page in the navigation.
	Title string
	// serve may return an error only before it writes. The teacher is shown its text.
	serve func(*console, http.ResponseWriter, *http.Request) error
}

// Routes lists all that needs the teacher's key, in the order of the navigation.
func Routes() []Route {
	return []Route{
		{"GET", "/class", "Class", (*console).serveClassPage},
		{"GET", "/map", "Map", (*console).serveMapPage},
		{"GET", "/join", "How to join", (*console).serveJoinPage},
		{"GET", "/roster", "Roster", (*console).serveRosterPage},
		{"GET", "/labs", "Labs", (*console).serveLabsPage},
		{"GET", "/history", "History", (*console).serveHistoryPage},
		{"GET", "/backups", "Backups", (*console).serveBackupsPage},
		{"GET", "/programs", "Programs", (*console).serveProgramsPage},
		{"GET", "/health", "Health", (*console).serveHealthPage},

		{"GET", "/person", "", (*console).servePersonPage},
		{"GET", "/person.zip", "", (*console).servePersonExport},
		{"GET", "/submission", "", (*console).serveSubmissionPage},
		{"GET", "/marks.csv", "", (*console).serveMarksCSV},
		{"GET", "/cards", "", (*console).serveCardsPage},
		{"GET", "/cards.csv", "", (*console).serveCardsCSV},
		{"GET", "/rollback", "", (*console).serveRollbackPage},
		{"POST", "/rollback", "", (*console).handleRollback},
		{"POST", "/order", "", (*console).handleCommand},
		{"POST", "/preview", "", (*console).servePreviewPage},
		{"POST", "/backups", "", (*console).handleBackup},
		{"POST", "/programs", "", (*console).handlePresenceSettings},
		{"POST", "/sign-out", "", (*console).handleSignOut},
	}
}
