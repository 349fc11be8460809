// Package console is the teacher's web console. docs/console.md describes it.
//
// To add a page, write a [pageData] type and a handler that calls renderPage, put its template in pages/,
// and add a line to [Routes] and to TestTemplatesMatchPageData.
// Every link must be relative, as in "history?plot=3": a browser sees the pages under a path of its own (see session).
// A form with method="post" is safe to send twice by default: see idempotency.go.
// The content security policy allows no inline script or style. static/console.js says which attributes it acts on.
package console

import (
	"errors"
	"net/http"
	"strconv"

	"golang.org/x/sync/singleflight"

	"gatecraft/net/transport"
	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Config is what a console needs in addition to its [Services].
type Config struct {
	// World is the world's directory.
	World string
	// Secret signs the tickets of this run. See [LoginEndpoint].
	Secret string
	// Invite is the link that admits a player.
	Invite transport.Link
	// TeacherCode is the key with which a teacher signs in.
	TeacherCode string
	// Stopped is closed when the server starts to shut down.
	Stopped <-chan struct{}
}

// teacherPrincipal is who the console acts as.
var teacherPrincipal = classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}

type console struct {
	services Services
	config   Config
	routes   *http.ServeMux

	sessions        *ttlCache[session]
	redeemedTickets *ttlCache[struct{}]
	cardBatches     *ttlCache[classrules.Outcome]
	// responses and formsInProgress are keyed by a digest of a form's fields.
	responses       *ttlCache[*recordedResponse]
	formsInProgress singleflight.Group
}

// New returns the console of a server. A request that came over TLS must have its TLS field set.
func New(services Services, config Config) http.Handler {
	console := &console{
		services: services,
		config:   config,
		routes:   http.NewServeMux(),
		sessions: newTTLCache[session](
			sessionLifetime,
		),
		redeemedTickets: newTTLCache[struct{}](TicketLifetime),
		cardBatches:     newTTLCache[classrules.Outcome](cardLifetime),
		responses:       newTTLCache[*recordedResponse](responseLifetime),
	}
	for _, route := range Routes() {
		handler := func(w http.ResponseWriter, r *http.Request) {
			if err := route.serve(console, w, r); err != nil {
				console.sendError(w, r, err)
			}
		}
		if route.Method == http.MethodPost {
			handler = console.deduplicate(handler)
		}
		console.routes.HandleFunc(route.Method+" "+route.Path, handler)
	}
	console.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { redirect(w, "class") })
	console.routes.Handle("GET /static/", http.FileServerFS(embeddedFiles))
	return console.buildAuthenticatedHandler()
}

// readPersonParameter returns the person whose id is in the form field parameter, with their display name as Name.
func (c *console) readPersonParameter(r *http.Request, parameter string) (classroom.Person, error) {
	player, err := parsePlayerID(r.FormValue(parameter))
	if err != nil {
		return classroom.Person{}, err
	}
	person, err := c.services.Class.GetPerson(player)
	person.Name = c.services.Class.GetDisplayNames()[player]
	return person, err
}

func parsePlayerID(text string) (world.PlayerID, error) {
	id, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, errors.New("nobody is chosen: choose a person from the list")
	}
	return world.PlayerID(id), nil
}
