package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"gatecraft/net/transport"
)

func TestConsolePrintsSignInURL(t *testing.T) {
	directory := t.TempDir()
	refused := func() {
		t.Helper()
		_, log := runExpectingStatus(t, exitCannotRun, "console", "--world", directory, "--print")
		if !strings.Contains(log, "no server is running") {
			t.Errorf("without a server it says %q", log)
		}
	}
	refused()
	process := startServer(t, directory, "--terrain", "flat")
	address, _ := runExpectingStatus(t, 0, "console", "--world", directory, "--print")
	teacher, err := transport.ParseLink(process.teacherLink)
	must(t, err)
	jar, err := cookiejar.New(nil)
	must(t, err)
	request, err := http.NewRequestWithContext(newTestContext(t), http.MethodGet, strings.TrimSpace(address), nil)
	must(t, err)
	response, err := (&http.Client{Jar: jar}).Do(request)
	must(t, err)
	page, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	if !strings.Contains(string(page), "Sign out") || strings.Contains(address, teacher.Code) {
		t.Errorf("%s gives\n%s", address, page)
	}
	process.kill()
	refused()
	if !strings.Contains(process.log.String(), "console: http://127.0.0.1:") {
		t.Errorf("the server did not say where its console is:\n%s", process.log)
	}
}
