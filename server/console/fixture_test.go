package console_test

import (
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/servertest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const adderLabID = "half-adder"

// fixture is a real server of a classroom, and an HTTP client that does not follow redirects.
type fixture struct {
	*servertest.Fixture
	httpClient *http.Client
}

func startServer(t *testing.T) *fixture {
	return startServerAt(t, filepath.Join(t.TempDir(), "class-a"), servertest.Loopback)
}

func startServerAt(t *testing.T, directory, httpAddress string) *fixture {
	return startServerWith(t, server.Config{World: directory, HTTP: httpAddress, Terrain: "classroom"})
}

func startServerWith(t *testing.T, config server.Config) *fixture {
	stopAtRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &fixture{Fixture: servertest.Start(t, config), httpClient: &http.Client{CheckRedirect: stopAtRedirect}}
}

func (f *fixture) enroll(names ...string) []classrules.Card {
	command := classrules.Command{Action: classrules.Enroll}
	for _, name := range names {
		command.Students = append(command.Students, classrules.Enrollment{ID: "id of " + name, Name: name})
	}
	return f.Execute(command).Cards
}

func (f *fixture) join(code string) *client.Client {
	f.Helper()
	link := f.Invite()
	link.Code = code
	player, err := client.Join(f.Ctx, client.Options{Link: link, Radius: 1})
	f.Must(err)
	f.Cleanup(player.Close)
	return player
}

// submit hands in the half adder, or one with OR in place of XOR.
func (f *fixture) submit(player *client.Client, isCorrect bool) {
	f.Helper()
	f.WaitUntil("the lab to be laid out", func() bool { return f.Class().GetProgress(player.ID(), adderLabID).Started })
	version := f.Labs().Find(adderLabID)
	corner := f.Class().GetProgress(player.ID(), adderLabID).Corner
	var builder world.BatchBuilder
	for pos, block := range version.StudentView().Start().Blocks {
		if block.Kind.Role() != world.RoleNone {
			builder.Set(pos.Add(corner), world.Block{})
		}
	}
	for pos, block := range version.Solution().Blocks {
		if block.Kind == world.Xor && !isCorrect {
			block.Kind = world.Or
		}
		builder.Set(pos.Add(corner).Add(world.Pos{Y: 1}), block)
	}
	teacherClient, err := client.Join(f.Ctx, client.Options{Link: f.TeacherLink()})
	f.Must(err)
	defer teacherClient.Close()
	f.Must(teacherClient.Apply(builder.Batch()).Wait(f.Ctx))
	report, err := player.SubmitLab(f.Ctx, adderLabID, version.StudentView().Box(corner))
	f.Must(err)
	if report.Passed != isCorrect {
		f.Fatalf("the report is %+v", report)
	}
}

func (f *fixture) createTicket(issuedAt time.Time) string {
	endpoint, err := server.ReadLoginEndpoint(f.Directory)
	f.Must(err)
	return endpoint.CreateTicketURL(issuedAt)
}

type reply struct {
	*http.Response
	text string
}

// request sends a form, with headers given as name and value in turn.
func (f *fixture) request(method, address string, form url.Values, headers ...string) reply {
	f.Helper()
	if strings.HasPrefix(address, "/") {
		address = f.BaseURL + address
	}
	request, err := http.NewRequestWithContext(f.Ctx, method, address, strings.NewReader(form.Encode()))
	f.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := f.httpClient.Do(request)
	f.Must(err)
	text, err := io.ReadAll(response.Body)
	f.Must(err)
	f.Must(response.Body.Close())
	return reply{response, string(text)}
}

func (f *fixture) requestAsTeacher(method, path string, form url.Values) reply {
	f.Helper()
	return f.request(method, path, form, "Authorization", "Bearer "+f.TeacherLink().Code)
}

func (f *fixture) assertStatus(description string, actual reply, status int) {
	f.Helper()
	if actual.StatusCode != status {
		f.Errorf("%s: status %d, not %d: %.200s", description, actual.StatusCode, status, actual.text)
	}
}
