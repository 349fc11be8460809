package offload_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gatecraft/logic/speculation"
)

func TestHTTPCallerClassifiesStatus(t *testing.T) {
	for _, c := range []struct {
		status              int
		rejected, throttled bool
		expectedText        string
	}{
		{http.StatusRequestEntityTooLarge, true, false, "413"},
		{http.StatusUnprocessableEntity, true, false, "422"},
		{http.StatusTooManyRequests, false, true, "429"},
		{http.StatusForbidden, false, false, "lambda:InvokeFunctionUrl and lambda:InvokeFunction"},
		{http.StatusServiceUnavailable, false, false, "503"},
	} {
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
		}))
		t.Cleanup(endpoint.Close)
		_, err := dialWorkers(t, strings.Replace(endpoint.URL, "://", "://"+token+"@", 1)).Call(t.Context(), newRequest(8, 8))
		requireError(t, err, c.expectedText)
		if errors.Is(err, speculation.ErrRejected) != c.rejected || errors.Is(err, speculation.ErrThrottled) != c.throttled {
			t.Errorf("status %d gives %q, expected rejected=%t throttled=%t", c.status, err, c.rejected, c.throttled)
		}
	}
}

func TestHTTPWorkerReportsCancellationAsUnavailable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	handler := newWorker(func(ctx context.Context, _ []byte) ([]byte, error) {
		cancel()
		return nil, ctx.Err()
	}).Handler(token)
	post := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
	post.Header.Set("Authorization", "Bearer "+token)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, post)
	if response.Code != http.StatusServiceUnavailable {
		t.Errorf("status is %d, expected 503", response.Code)
	}
}
