package console_test

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"gatecraft/net/netnstest"
	"gatecraft/server/console"
	"gatecraft/server/presence"
)

// startHTTPSConsole starts a server whose console listens on listenAddress, inside [netnstest.Run].
// Its fixture sends requests to the address that the server prints, and trusts only the server's certificate.
func startHTTPSConsole(t *testing.T, directory, listenAddress string) *fixture {
	f := startServerAt(t, directory, listenAddress)
	address, _ := f.ConsoleURL()
	if !strings.HasPrefix(address, "https://"+netnstest.Host+":") {
		t.Fatalf("the console is at %s, expected https://%s", address, netnstest.Host)
	}
	f.BaseURL = strings.TrimSuffix(address, "/")
	certificate, err := os.ReadFile(filepath.Join(directory, "console.pem"))
	f.Must(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	f.httpClient.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	return f
}

func TestHTTPSServesPrintedCertificateAcrossRestarts(t *testing.T) {
	netnstest.Run(t, func(t *testing.T) {
		directory := t.TempDir()
		fingerprints := map[string]bool{}
		for _, listenAddress := range []string{":0", netnstest.Host + ":0"} {
			f := startHTTPSConsole(t, directory, listenAddress)
			page := f.requestAsTeacher("GET", "/class", nil)
			f.assertStatus("the class page", page, http.StatusOK)
			digest := sha256.Sum256(page.TLS.PeerCertificates[0].Raw)
			actual := hex.EncodeToString(digest[:])
			if _, printed := f.ConsoleURL(); actual != printed {
				t.Errorf("on %s the fingerprint is %s, expected %s", listenAddress, actual, printed)
			}
			fingerprints[actual] = true
			f.assertStatus("a ticket", f.request("GET", f.createTicket(time.Now()), nil), http.StatusSeeOther)
			f.Must(f.Close())
		}
		if len(fingerprints) != 1 {
			t.Errorf("the fingerprints are %v, expected one", fingerprints)
		}
	})
}

func TestHTTPSRequiresTeacherKeyOnEveryRoute(t *testing.T) {
	netnstest.Run(t, func(t *testing.T) {
		f := startHTTPSConsole(t, t.TempDir(), ":0")
		studentCode := f.enroll("Ada")[0].Code
		for _, route := range console.Routes() {
			for _, code := range []string{"", studentCode, f.Invite().Code, f.Presence().Key} {
				response := f.request(route.Method, route.Path, nil, "Authorization", "Bearer "+code)
				f.assertStatus(route.Method+" "+route.Path, response, http.StatusUnauthorized)
			}
		}

		root, cookie := f.signIn()
		if !cookie.Secure || !cookie.HttpOnly {
			t.Errorf("the cookie is %v, expected Secure and HttpOnly", cookie)
		}
		session := cookie.Name + "=" + cookie.Value
		form := url.Values{"do": {"freeze"}}
		forged := f.request("POST", root+"/order", form, "Cookie", session, "Sec-Fetch-Site", "cross-site")
		f.assertStatus("a cross-site order", forged, http.StatusForbidden)
		if f.Class().Rules().Frozen {
			t.Error("a cross-site request froze the class")
		}
		f.assertStatus("an order", f.request("POST", root+"/order", form, "Cookie", session, "Origin", f.BaseURL),
			http.StatusOK)
		if !f.Class().Rules().Frozen {
			t.Error("the teacher's order did not freeze the class")
		}
	})
}

func TestPlainHTTPFromNetworkIsRedirected(t *testing.T) {
	netnstest.Run(t, func(t *testing.T) {
		f := startHTTPSConsole(t, t.TempDir(), ":0")
		secureRoot := f.BaseURL + "/"
		f.BaseURL = strings.Replace(f.BaseURL, "https:", "http:", 1)
		f.enroll("Ada")
		form := url.Values{"do": {"freeze"}, "key": {f.TeacherLink().Code}}
		routes := append(console.Routes(),
			console.Route{Method: "POST", Path: "/sign-in"}, console.Route{Method: "GET", Path: presence.Path})
		for _, route := range routes {
			response := f.requestAsTeacher(route.Method, route.Path, form)
			if response.Header.Get("Location") != secureRoot || response.text != "" || len(response.Cookies()) > 0 {
				t.Errorf("%s %s gave %s %v %q, expected only a redirect to %s",
					route.Method, route.Path, response.Status, response.Header, response.text, secureRoot)
			}
		}
		// The peer's address decides, not the Host header.
		response := f.request("GET", "/class", nil, "Authorization", "Bearer "+f.TeacherLink().Code, "Host", "localhost")
		f.assertStatus("a loopback Host header", response, http.StatusSeeOther)
		if f.Class().Rules().Frozen {
			t.Error("a plain HTTP request froze the class")
		}
		f.assertStatus("the metrics", f.request("GET", "/metrics", nil), http.StatusOK)
	})
}

func TestHTTPSSessionInBrowser(t *testing.T) {
	netnstest.Run(t, func(t *testing.T) {
		f := startHTTPSConsole(t, t.TempDir(), ":0")
		// The browser accepts this one public key, as after a teacher has compared the fingerprint.
		keyDigest := sha256.Sum256(f.request("GET", "/", nil).TLS.PeerCertificates[0].RawSubjectPublicKeyInfo)
		keyPin := base64.StdEncoding.EncodeToString(keyDigest[:])
		browser := f.startBrowser(chromedp.Flag("ignore-certificate-errors-spki-list", keyPin))

		browser.run(chromedp.Navigate(strings.Replace(f.BaseURL, "https:", "http:", 1)))
		browser.waitForText("h1", "The teacher's console")
		browser.run(chromedp.SendKeys(chromedp.CSS("#key"), f.TeacherLink().String()+"\r"))
		browser.waitForText("#grid", "Nobody is here yet")
		if origin := browser.eval("location.origin"); origin != f.BaseURL {
			t.Fatalf("the browser is at %s, expected %s", origin, f.BaseURL)
		}
		f.enroll("Ada")
		browser.waitForText("#grid", "Ada")
		browser.sendCommand("chat-off", "Chat is off")
		browser.uploadRoster("id,name\n7,Ben\n")
		browser.click("[value=enrol]")
		browser.waitForText(".cards", "Ben")
		if cards := browser.fetchLink("[href^='cards.csv']"); !strings.Contains(cards, "7,Ben,") {
			t.Errorf("cards.csv is %q, expected a row for Ben", cards)
		}
		browser.click("[action=sign-out] button")
		browser.waitForText("h1", "The teacher's console")

		browser.openPage(presence.Path + "/example")
		browser.setValue("#name", "Walker")
		browser.setValue("#key", f.Presence().Key)
		browser.click("#join button")
		browser.waitForText("#status", "Walk with")
	})
}
