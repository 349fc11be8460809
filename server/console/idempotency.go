package console

import (
	"bytes"
	"context"
	"crypto/sha256"
	"maps"
	"net/http"
	"regexp"
	"time"
)

const (
	// requestIDField is the hidden field that makes a form safe to send twice. static/console.js renews its value.
	requestIDField = "request-id"
	// responseLifetime is how long the response to a form is kept for a repetition.
	responseLifetime = 10 * time.Minute
)

var postFormTag = regexp.MustCompile(`(?i)<form\b[^>]*\smethod="post"[^>]*>`)

// addRequestIDFields adds the request id field to each POST form in the text of a template.
func addRequestIDFields(template []byte) string {
	const field = `<input type="hidden" name="` + requestIDField + `" value="{{newRequestID}}">`
	return postFormTag.ReplaceAllString(string(template), "${0}"+field)
}

// recordedResponse is an [http.ResponseWriter] that keeps the response, to be sent any number of times.
type recordedResponse struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (r *recordedResponse) Header() http.Header            { return r.header }
func (r *recordedResponse) WriteHeader(status int)         { r.status = status }
func (r *recordedResponse) Write(data []byte) (int, error) { return r.body.Write(data) }

func (r *recordedResponse) sendTo(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body.Bytes()) // It fails only if the client has disconnected.
}

// deduplicate calls next once for each request id and set of fields, and answers a repetition with the first
// response. A failure is not kept, so the form can be tried again. File uploads are passed through, so their
// handlers must change nothing.
func (c *console) deduplicate(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			c.sendError(w, r, err)
			return
		}
		if r.PostForm.Get(requestIDField) == "" {
			next(w, r)
			return
		}
		digest := sha256.Sum256([]byte(r.URL.Path + "?" + r.Form.Encode()))
		key := string(digest[:])
		shared, _, _ := c.formsInProgress.Do(key, func() (any, error) { // It returns no error.
			response, found := c.responses.get(key)
			if !found {
				response = c.recordResponse(next, r)
			}
			if response.status < http.StatusBadRequest {
				c.responses.addIfAbsent(key, response)
			}
			return response, nil
		})
		shared.(*recordedResponse).sendTo(w)
	}
}

// recordResponse runs handler to its end unless the server stops. A browser aborts the first request of a double
// click, and the second needs its response.
func (c *console) recordResponse(handler http.HandlerFunc, r *http.Request) *recordedResponse {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	defer cancel()
	go func() {
		select {
		case <-c.config.Stopped:
			cancel()
		case <-ctx.Done():
		}
	}()
	response := &recordedResponse{status: http.StatusOK, header: http.Header{}}
	handler(response, r.WithContext(ctx))
	return response
}
