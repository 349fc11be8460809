package console_test

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/server/console"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// handleSignIn returns the path of a new session, and its cookie.
func (f *fixture) signIn() (root string, cookie *http.Cookie) {
	f.Helper()
	actual := f.request("POST", "/sign-in", url.Values{"key": {f.TeacherLink().String() + "\n"}})
	if len(actual.Cookies()) != 1 {
		f.Fatalf("signing in gave %d and no cookie", actual.StatusCode)
	}
	return strings.TrimSuffix(actual.Header.Get("Location"), "/class"), actual.Cookies()[0]
}

func TestRouteAuthorizationByRole(t *testing.T) {
	f := startServer(t)
	cards := f.enroll("Ada", "Ben", "Cy", "Di")
	f.Execute(
		classrules.Command{Action: classrules.SetRole, People: []world.PlayerID{cards[3].Player}, Role: classrules.Assistant},
	)
	f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
	ada := f.join(cards[0].Code)
	f.submit(ada, true)
	root, cookie := f.signIn()
	session := cookie.Name + "=" + cookie.Value
	key := "Bearer " + f.TeacherLink().Code

	type caller struct {
		name, root string
		headers    []string
		// get and post are the statuses of refusal, or 0 for a caller who is let in.
		get, post int
	}
	callers := []caller{
		{"no key", "", nil, 401, 401},
		{"a session's path without its cookie", root, nil, 401, 401},
		{"a session's cookie without its path", "", []string{"Cookie", session}, 401, 401},
		{"a cookie on a guessed path", "/at/guess", []string{"Cookie", session}, 401, 401},
		{"an empty cookie on a guessed path", "/at/guess", []string{"Cookie", cookie.Name + "="}, 401, 401},
		{"another site", root, []string{"Cookie", session, "Sec-Fetch-Site", "cross-site"}, 0, 403},
		{"another port", root, []string{"Cookie", session, "Sec-Fetch-Site", "same-site"}, 0, 403},
		{"a forged origin", root, []string{"Cookie", session, "Origin", "http://other.invalid"}, 0, 403},
		{"a rebound name", root, []string{"Cookie", session, "Host", "other.invalid"}, 421, 421},
	}
	for name, code := range map[string]string{"an empty key": "", "the invite": f.Invite().Code,
		"a student": cards[0].Code, "an assistant": cards[3].Code} {
		callers = append(callers,
			caller{name, "", []string{"Authorization", "Bearer " + code}, 401, 401},
			caller{name + " as a cookie", root, []string{"Cookie", cookie.Name + "=" + code}, 401, 401})
		f.assertStatus(name+" signs in", f.request("POST", "/sign-in", url.Values{"key": {code}}), 401)
		f.assertStatus(name+" as a ticket", f.request("GET", "/enter?ticket="+code, nil), 401)
	}

	form := func(spec classrules.ActionSpec) url.Values {
		form := url.Values{
			"do":       {string(spec.Action)},
			"text":     {"hello"},
			"lab":      {adderLabID},
			"role":     {"student"},
			"sure":     {"yes"},
			"students": {`[{"ID":"9","Name":"Eve"}]`},
		}
		for _, card := range cards[:spec.MinPeople] {
			form.Add("person", fmt.Sprint(card.Player))
		}
		return form
	}
	batch := f.requestAsTeacher(
		"POST",
		"/order",
		url.Values{"do": {"new-codes"}, "person": {fmt.Sprint(cards[2].Player)}},
	).Header.Get("Location")
	query := fmt.Sprintf("?id=%d&person=%[1]d&player=%[1]d&time=2001-01-01T00:00:00Z&number=1&%s",
		ada.ID(), strings.TrimPrefix(batch, "cards?"))
	people := f.Class().ListPeople()
	rules := f.Class().Rules()
	for _, caller := range callers {
		for _, route := range console.Routes() {
			if status := map[string]int{"GET": caller.get, "POST": caller.post}[route.Method]; status != 0 {
				actual := f.request(route.Method, caller.root+route.Path+query, nil, caller.headers...)
				f.assertStatus(caller.name+" at "+route.Path, actual, status)
				if strings.Contains(actual.text, "Ada") {
					t.Errorf("%s learns a name at %s", caller.name, route.Path)
				}
			}
		}
		for _, spec := range classrules.Actions {
			f.assertStatus(fmt.Sprint(caller.name, " orders ", spec.Action),
				f.request("POST", caller.root+"/order", form(spec), caller.headers...), caller.post)
		}
	}
	f.assertStatus("an order by GET", f.request("GET", root+"/order?do=freeze", nil, "Cookie", session), 405)
	if !reflect.DeepEqual(people, f.Class().ListPeople()) || rules != f.Class().Rules() {
		t.Error("a refused request changed the class")
	}

	for _, route := range console.Routes() {
		if route.Method != http.MethodGet {
			continue
		}
		for _, actual := range []reply{f.request("GET", route.Path+query, nil, "Authorization", key),
			f.request("GET", root+route.Path+query, nil, "Cookie", session)} {
			f.assertStatus("the teacher at "+route.Path, actual, 200)
			if strings.Contains(actual.text, f.TeacherLink().Code) || strings.Contains(actual.text, `="/`) {
				t.Errorf("%s shows the teacher's key, or has a link that leaves the session", route.Path)
			}
		}
	}
	// The console has no avatar, hand or plot.
	statuses := map[classrules.Action]int{
		classrules.Help:     404,
		classrules.Helped:   404,
		classrules.Home:     422,
		classrules.Share:    422,
		classrules.Unshare:  422,
		classrules.Visit:    422,
		classrules.Show:     422,
		classrules.Enroll:   303,
		classrules.NewCodes: 303,
		classrules.Delete:   303,
	}
	for _, spec := range classrules.Actions {
		if spec.Action == classrules.Regrade {
			f.Execute(classrules.Command{Action: classrules.Assign, Lab: adderLabID})
		}
		f.assertStatus(fmt.Sprint("the teacher orders ", spec.Action),
			f.request("POST", root+"/order", form(spec), "Cookie", session), max(statuses[spec.Action], 200))
	}
	for _, open := range []string{"/metrics", "/samples"} {
		f.assertStatus(open, f.request("GET", open, nil), 200)
	}
}

func TestTicketsAndSessions(t *testing.T) {
	f := startServer(t)
	ticket := f.createTicket(time.Now())
	f.assertStatus("an altered ticket", f.request("GET", strings.Replace(ticket, "ticket=", "ticket=0", 1), nil), 401)
	f.assertStatus("an old ticket", f.request("GET", f.createTicket(time.Now().Add(-console.TicketLifetime)), nil), 401)
	f.assertStatus("a ticket", f.request("GET", ticket, nil), 303)
	f.assertStatus("a used ticket", f.request("GET", ticket, nil), 401)

	root, cookie := f.signIn()
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Path != root+"/" ||
		strings.Contains(cookie.Value, f.TeacherLink().Code) {
		t.Errorf("the cookie is %v", cookie)
	}
	header := []string{"Cookie", "gatecraft=planted; gatecraft=" + cookie.Value}
	f.assertStatus("a session", f.request("GET", root+"/class", nil, header...), 200)
	f.assertStatus("signing out", f.request("POST", root+"/sign-out", nil, header...), 303)
	f.assertStatus("an ended session", f.request("GET", root+"/class", nil, header...), 401)

	_, unused, _ := strings.Cut(f.createTicket(time.Now()), "/enter")
	f.Must(f.Close())
	f = startServerAt(t, f.Directory, "127.0.0.1:0")
	f.assertStatus("a ticket of the last run", f.request("GET", "/enter"+unused, nil), 401)
}

func TestBadRequests(t *testing.T) {
	f := startServer(t)
	ada := fmt.Sprint(f.enroll("Ada")[0].Player)
	for _, form := range []url.Values{
		{}, {"do": {"dance"}}, {"do": {"mute"}, "person": {"-1"}}, {"do": {"delete"}, "person": {ada}},
		{"do": {"assign"}, "lab": {adderLabID}, "deadline": {"2030-05-17T16:00"}}, {"do": {"enrol"}, "students": {"["}},
		{"do": {"set-role"}, "person": {ada}, "role": {"teacher"}},
	} {
		f.assertStatus(form.Encode(), f.requestAsTeacher("POST", "/order", form), 422)
	}
	f.assertStatus("nobody", f.requestAsTeacher("GET", "/person?id=999", nil), 404)
	f.assertStatus("no submission", f.requestAsTeacher("GET", "/submission?number=1&person="+ada, nil), 422)
	f.assertStatus("no cards", f.requestAsTeacher("GET", "/cards?batch=x", nil), 422)
	f.assertStatus("no file", f.requestAsTeacher("POST", "/preview", nil), 422)
	f.assertStatus("a huge order",
		f.requestAsTeacher("POST", "/order", url.Values{"text": {strings.Repeat("x", console.MaxRequestBytes)}}), 413)
}

func TestNonLoopbackRequiresTLS(t *testing.T) {
	f := startServerAt(t, t.TempDir(), ":0")
	address, fingerprint := f.ConsoleURL()
	pem, err := os.ReadFile(filepath.Join(f.Directory, "console.pem"))
	f.Must(err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(pem)
	f.httpClient.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}
	f.assertStatus("plain metrics", f.request("GET", "/metrics", nil), 200)

	f.BaseURL = strings.Replace(f.BaseURL, "http:", "https:", 1)
	root, cookie := f.signIn()
	actual := f.request("GET", root+"/class", nil, "Cookie", cookie.Name+"="+cookie.Value, "Host", "laptop.school.invalid")
	f.assertStatus("a page over TLS", actual, 200)
	seen := fmt.Sprintf("%x", sha256.Sum256(actual.TLS.PeerCertificates[0].Raw))
	if seen != fingerprint || !cookie.Secure || !strings.HasPrefix(address, "https://") {
		t.Errorf("%s has the fingerprint %s, not %s, or the cookie %v", address, seen, fingerprint, cookie)
	}

	// A recorded request comes from a made-up address that is not loopback.
	plain := httptest.NewRecorder()
	request := httptest.NewRequestWithContext(f.Ctx, "GET", "http://127.0.0.1:1/class", nil)
	request.Header.Set("Authorization", "Bearer "+f.TeacherLink().Code)
	f.NewConsole("secret").ServeHTTP(plain, request)
	if plain.Header().Get("Location") != "https://127.0.0.1:1/" || plain.Body.Len() > 0 {
		t.Errorf("plain HTTP from afar got %d: %s", plain.Code, plain.Body)
	}

	f.Must(f.Close())
	if _, again := startServerAt(t, f.Directory, ":0").ConsoleURL(); again != fingerprint {
		t.Error("a restart changed the certificate")
	}
}

func TestShutdownDuringRequests(t *testing.T) {
	f := startServer(t)
	ada := f.enroll("Ada")[0].Player
	var callers, started sync.WaitGroup
	for _, call := range [][2]string{{"POST", "/order"}, {"POST", "/backups"}, {"GET", "/class"},
		{"GET", fmt.Sprint("/person.zip?id=", ada)}} {
		started.Add(1)
		callers.Go(func() {
			begun := sync.OnceFunc(started.Done)
			defer begun()
			for {
				request, _ := http.NewRequestWithContext(f.Ctx, call[0], f.BaseURL+call[1], strings.NewReader("do=freeze"))
				request.Header = http.Header{
					"Authorization": {"Bearer " + f.TeacherLink().Code},
					"Content-Type":  {"application/x-www-form-urlencoded"},
				}
				response, err := f.httpClient.Do(request)
				if err != nil || response.Body.Close() != nil {
					return
				}
				begun()
			}
		})
	}
	started.Wait()
	f.Must(f.Close())
	callers.Wait()
	f.Must(worlddir.Verify(f.Ctx, f.Directory))
	if _, err := server.ReadLoginEndpoint(f.Directory); err == nil {
		t.Error("the console's address is left behind")
	}
}
