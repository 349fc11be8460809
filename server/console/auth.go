package console

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gatecraft/net/transport"
	"gatecraft/server/classroom/roster"
)

const (
	// sessionLifetime is how long a browser stays signed in, unless the server stops first.
	sessionLifetime = 12 * time.Hour
	// MaxRequestBytes bounds the teacher's requests, and maxSignInBytes anyone else's. A larger one is refused.
	MaxRequestBytes = roster.MaxBytes + 64<<10
	maxSignInBytes  = 4 << 10

	cookieName            = "gatecraft"
	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src " +
		"'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// session is a signed-in browser. Browsers send a cookie to every port of its host, so each session has its pages
// under a random path, /at/NAME/, to which the cookie is confined. A program on another port cannot guess it.
type session struct{ cookie string }

// buildAuthenticatedHandler returns the handler that requires the teacher's key or a session for the routes.
func (c *console) buildAuthenticatedHandler() http.Handler {
	publicMux := http.NewServeMux()
	publicMux.HandleFunc("GET /enter", c.handleTicket)
	publicMux.Handle("POST /sign-in", http.MaxBytesHandler(http.HandlerFunc(c.handleSignIn), maxSignInBytes))
	publicMux.Handle("GET /static/console.css", http.FileServerFS(embeddedFiles))
	publicMux.Handle("GET /static/icon.svg", http.FileServerFS(embeddedFiles))
	routes := http.MaxBytesHandler(c.routes, MaxRequestBytes)
	publicMux.HandleFunc("/at/{session}/", func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("session"); c.isSignedIn(r, name) {
			r.Header.Set(sessionHeader, name)
			http.StripPrefix("/at/"+name, routes).ServeHTTP(w, r)
		} else {
			renderSignInPage(w, "You are signed out.")
		}
	})
	publicMux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if key, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok && c.isTeacherKey(key) {
			routes.ServeHTTP(w, r)
		} else {
			renderSignInPage(w, "")
		}
	})
	protected := RequireSecureTransport(http.NewCrossOriginProtection().Handler(publicMux))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		protected.ServeHTTP(w, r)
	})
}

// RequireSecureTransport passes on only requests that come over TLS, or from this machine and to a name for it.
func RequireSecureTransport(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.TLS == nil && !IsLoopback(r.RemoteAddr):
			redirect(w, "https://"+r.Host+"/")
		case r.TLS == nil && !IsLoopback(r.Host):
			// A site that points its own name at this machine still sends that name. Over TLS the certificate stops it.
			http.Error(w, "Open the console at 127.0.0.1 or localhost, or over https.", http.StatusMisdirectedRequest)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// sessionHeader passes a session's name on to the routes.
const sessionHeader = "Gatecraft-Session"

// IsLoopback reports whether HOST or HOST:PORT can only mean this machine.
func IsLoopback(address string) bool {
	return transport.IsLoopback(strings.ToLower((&url.URL{Host: address}).Hostname()))
}

// isTeacherKey reports whether typed is the teacher's key, or a link that has it. The key has 125 bits, so attempts
// need no rate limit.
func (c *console) isTeacherKey(typed string) bool {
	if link, err := transport.ParseLink(typed); err == nil && link.Code != "" {
		typed = link.Code
	}
	return transport.IsSameCode(strings.TrimSpace(typed), c.config.TeacherCode)
}

func (c *console) isSignedIn(r *http.Request, name string) bool {
	session, isActive := c.sessions.get(name)
	// A page on another port can add cookies of the same name.
	for _, cookie := range r.CookiesNamed(cookieName) {
		if isActive && subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(session.cookie)) == 1 {
			return true
		}
	}
	return false
}

func (c *console) handleTicket(w http.ResponseWriter, r *http.Request) {
	if !c.redeemTicket(r.URL.Query().Get("ticket")) {
		renderSignInPage(w, "That address has been used, or is too old.")
		return
	}
	c.startSession(w, r)
}

func (c *console) handleSignIn(w http.ResponseWriter, r *http.Request) {
	if !c.isTeacherKey(r.PostFormValue("key")) {
		renderSignInPage(w, "That is not the teacher's key. The invite and personal codes do not work here.")
		return
	}
	c.startSession(w, r)
}

func (c *console) startSession(w http.ResponseWriter, r *http.Request) {
	name := rand.Text()
	session := session{cookie: rand.Text()}
	c.sessions.addIfAbsent(name, session)
	root := "/at/" + name + "/"
	http.SetCookie(
		w,
		&http.Cookie{
			Name:     cookieName,
			Value:    session.cookie,
			Path:     root,
			HttpOnly: true,
			Secure:   r.TLS != nil,
			SameSite: http.SameSiteStrictMode,
		},
	)
	redirect(w, root+"class")
}

func (c *console) handleSignOut(w http.ResponseWriter, r *http.Request) error {
	c.sessions.remove(r.Header.Get(sessionHeader))
	redirect(w, "/")
	return nil
}

func renderSignInPage(w http.ResponseWriter, problem string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	w.Header().Set("Content-Type", htmlContentType)
	w.WriteHeader(http.StatusUnauthorized)
	_ = getTemplates()["sign-in"].ExecuteTemplate(w, "sign-in", problem) // It fails only if the client has disconnected.
}
