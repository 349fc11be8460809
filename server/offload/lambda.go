package offload

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
)

const (
	// LambdaVariable is set by AWS Lambda, for the function that it runs.
	LambdaVariable = "AWS_LAMBDA_RUNTIME_API"
	// maxLambdaBodyBytes is the most that fits Lambda's 6 MiB in base64, with room for the headers. Lambda itself
	// refuses a larger request. A larger reply goes in parts, for each of which the request is sent and simulated again.
	maxLambdaBodyBytes = (6<<20)/4*3 - 16<<10

	// A request with fromHeader asks for the reply from that byte on. A part has the status 206, and the size and hash
	// of the whole.
	fromHeader  = "gatecraft-from"
	totalHeader = "gatecraft-total"
	hashHeader  = "gatecraft-sha256"
)

func computeHash(reply []byte) string {
	sum := sha256.Sum256(reply)
	return hex.EncodeToString(sum[:])
}

// RunLambda answers the events of a function URL in its buffered mode. It never returns, and ends the process if
// Lambda's runtime fails.
func (w Worker) RunLambda(ctx context.Context, token Token) {
	lambda.StartHandlerFunc(
		func(ctx context.Context, event events.LambdaFunctionURLRequest) (events.LambdaFunctionURLResponse, error) {
			return w.handleEvent(ctx, token, event), nil
		},
		lambda.WithContext(ctx),
	)
}

// handleEvent answers event. It relies on Lambda passing header names in lower case.
func (w Worker) handleEvent(
	ctx context.Context,
	token Token,
	event events.LambdaFunctionURLRequest,
) events.LambdaFunctionURLResponse {
	if refusal, refused := token.checkRequest(event.RequestContext.HTTP.Method, event.Headers["authorization"]); refused {
		return refusal.toLambdaResponse()
	}
	request := []byte(event.Body)
	if event.IsBase64Encoded {
		var err error
		if request, err = base64.StdEncoding.AppendDecode(nil, request); err != nil {
			return newErrorResult(http.StatusBadRequest, err).toLambdaResponse()
		}
	}
	whole := w.simulateForHTTP(ctx, request)
	if whole.status != http.StatusOK || len(whole.body) <= maxLambdaBodyBytes {
		return whole.toLambdaResponse()
	}
	from, _ := strconv.Atoi(event.Headers[fromHeader])
	if from < 0 || from >= len(whole.body) {
		return newErrorResult(http.StatusBadRequest, errors.New("the reply has no such part")).toLambdaResponse()
	}
	part := httpResult{
		http.StatusPartialContent,
		whole.body[from:min(from+maxLambdaBodyBytes, len(whole.body))],
	}.toLambdaResponse()
	part.Headers[totalHeader] = strconv.Itoa(len(whole.body))
	part.Headers[hashHeader] = computeHash(whole.body)
	return part
}

func (a httpResult) toLambdaResponse() events.LambdaFunctionURLResponse {
	return events.LambdaFunctionURLResponse{
		StatusCode: a.status, Headers: a.headers(), Body: base64.StdEncoding.EncodeToString(a.body), IsBase64Encoded: true,
	}
}
