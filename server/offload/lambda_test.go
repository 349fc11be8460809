package offload_test

import (
	"strings"
	"testing"

	"gatecraft/server/offload/lambdatest"
)

const runLambdaFunction = "GATECRAFT_TEST_AS_FUNCTION"

func TestLambdaSplitsOversizedReplies(t *testing.T) {
	t.Parallel()
	url := lambdatest.FunctionURL(t, runLambdaFunction+"=1")
	caller := dialWorkers(t, strings.Replace(url, "://", "://"+token+"@", 1))
	requireAllSizesRoundTrip(t, caller, 4_700_000)
	_, err := caller.Call(t.Context(), newRequest(4_800_000, 10))
	requireRejection(t, err, "too large")
	requireError(t, <-startCall(t.Context(), dialWorkers(t, strings.Replace(url, "://", "://wrong@", 1))), "another token")
}
