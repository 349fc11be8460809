package offload

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"gatecraft/logic/speculation"
)

// httpResult is an HTTP status, with a reply or the text of an error.
type httpResult struct {
	status int
	body   []byte
}

func newErrorResult(status int, err error) httpResult {
	return httpResult{status, []byte(err.Error() + "\n")}
}

func (a httpResult) headers() map[string]string {
	headers := map[string]string{"Content-Type": "text/plain; charset=utf-8"}
	switch a.status {
	case http.StatusOK, http.StatusPartialContent:
		headers["Content-Type"] = contentType
	case http.StatusUnauthorized:
		headers["WWW-Authenticate"] = "Bearer"
	case http.StatusMethodNotAllowed:
		headers["Allow"] = http.MethodPost
	}
	return headers
}

// checkRequest returns a refusal unless authorization holds the token and method is POST.
func (t Token) checkRequest(method, authorization string) (refusal httpResult, refused bool) {
	if !t.isAuthorized(authorization) {
		return newErrorResult(http.StatusUnauthorized, errors.New("this Gatecraft worker takes another token")), true
	}
	if method != http.MethodPost {
		return newErrorResult(http.StatusMethodNotAllowed, errors.New("a Gatecraft worker takes only POST")), true
	}
	return httpResult{}, false
}

func (w Worker) simulateForHTTP(ctx context.Context, request []byte) httpResult {
	reply, err := w.simulate(ctx, request)
	if errors.Is(err, speculation.ErrRejected) {
		return newErrorResult(http.StatusUnprocessableEntity, err)
	}
	if err != nil {
		return newErrorResult(http.StatusServiceUnavailable, err)
	}
	return httpResult{http.StatusOK, reply}
}

type handler struct {
	Worker
	token        Token
	slots        chan struct{}
	requestCount atomic.Int64
}

// Handler answers a POST of a request, at any path, with its reply.
func (w Worker) Handler(token Token) http.Handler {
	return &handler{Worker: w, token: token, slots: make(chan struct{}, w.Slots)}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a, refused := h.token.checkRequest(r.Method, r.Header.Get("Authorization"))
	if !refused {
		a = h.handleWithSlot(r)
	}
	for name, value := range a.headers() {
		w.Header().Set(name, value)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // The caller has gone.
}

// handleWithSlot reads the body of r only once it has a slot, so that waiting requests take no memory.
func (h *handler) handleWithSlot(r *http.Request) httpResult {
	busy := newErrorResult(http.StatusServiceUnavailable, errors.New("the worker is too busy"))
	defer h.requestCount.Add(-1)
	if h.requestCount.Add(1) > int64(h.Slots+maxWaiting) {
		return busy
	}
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-time.After(CallTimeout):
		return busy
	case <-r.Context().Done():
		return busy
	}
	request, err := requestLimit.readBody(r.Body, r.ContentLength)
	if err != nil {
		return newErrorResult(http.StatusRequestEntityTooLarge, err)
	}
	return h.simulateForHTTP(r.Context(), request)
}
