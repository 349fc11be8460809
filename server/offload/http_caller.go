package offload

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"gatecraft/logic/speculation"
	"gatecraft/net/broker"
	"gatecraft/net/transport"
)

const (
	contentType = "application/octet-stream"
	// idleConnections is how many stay open between requests, each of which saves a handshake.
	idleConnections = 64
	idleTimeout     = time.Minute
)

type httpCaller struct {
	client *http.Client
	// address holds no secret, since errors repeat it.
	address string
	token   Token
}

// dialHTTP takes https://[TOKEN@]HOST[:PORT][/PATH][?ca=FILE][#FINGERPRINT].
func dialHTTP(u url.URL) (Caller, error) {
	if u.Scheme == "http" && !transport.IsLoopback(u.Hostname()) {
		return nil, errors.New("http:// would show the token to the network: use https://, unless the worker is on loopback")
	}
	c := httpCaller{token: Token(u.User.Username())}
	if password, ok := u.User.Password(); ok {
		c.token = Token(password)
	}
	var err error
	if c.token == "" {
		if c.token, err = LoadToken(""); err != nil {
			return nil, err
		}
	}
	if c.token == "" {
		return nil, fmt.Errorf(
			"an HTTP worker needs its token: set %s, or give the worker's %s in place of the URL",
			TokenVariable,
			LinkFile,
		)
	}
	query := u.Query()
	tlsConfig, err := broker.ClientTLS(u.Fragment, query.Get("ca"))
	query.Del("ca")
	if len(query) > 0 {
		return nil, errors.New("after its ?, a worker's URL takes only link=FILE and ca=FILE")
	}
	u.User = nil
	u.RawQuery = ""
	u.Fragment = ""
	c.address = u.String()
	c.client = &http.Client{
		Timeout:       CallTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: tlsConfig, DisableCompression: true,
			MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: idleTimeout,
		},
	}
	return c, err
}

func (c httpCaller) Close() { c.client.CloseIdleConnections() }

func (c httpCaller) Call(ctx context.Context, request []byte) ([]byte, error) {
	if err := requestLimit.checkSize(len(request)); err != nil {
		return nil, err
	}
	reply, header, err := c.postRequest(ctx, request, 0)
	if err != nil || header.Get(totalHeader) == "" {
		return reply, err
	}
	total, err := strconv.Atoi(header.Get(totalHeader))
	if err = errors.Join(err, replyLimit.checkSize(total)); err != nil {
		return nil, err
	}
	hash := header.Get(hashHeader)
	for part := reply; len(reply) < total && len(part) > 0; reply = append(reply, part...) {
		// Another instance of the function may give a reply of its own that fits.
		if part, header, err = c.postRequest(ctx, request, len(reply)); err != nil || header.Get(totalHeader) == "" {
			return part, err
		}
	}
	if computeHash(reply) != hash {
		return nil, errors.New("the parts of the reply do not belong together")
	}
	return reply, nil
}

// postRequest returns the reply to request. From Lambda it returns as much as fits, starting at the byte offset.
func (c httpCaller) postRequest(ctx context.Context, request []byte, offset int) ([]byte, http.Header, error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, bytes.NewReader(request))
	if err != nil {
		return nil, nil, err
	}
	// An empty Idempotency-Key is not sent, and lets the request be repeated if a kept connection turns out to be closed.
	post.Header = http.Header{
		"Authorization":   {"Bearer " + string(c.token)},
		"Content-Type":    {contentType},
		"Idempotency-Key": nil,
	}
	if offset > 0 {
		post.Header.Set(fromHeader, strconv.Itoa(offset))
	}
	response, err := c.client.Do(post)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		return nil, nil, c.decodeError(response)
	}
	body, err := replyLimit.readBody(response.Body, response.ContentLength)
	return body, response.Header, err
}

// decodeError returns the error for a response that has no reply. Its status says whom the failure affects.
func (c httpCaller) decodeError(response *http.Response) error {
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxRemoteErrorBytes)) // The status alone is enough.
	err := fmt.Errorf("%s answers %s: %s", c.address, response.Status, quoteRemoteError(bytes.TrimSpace(text)))
	switch response.StatusCode {
	case http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return rejectionError{err}
	case http.StatusTooManyRequests:
		return fmt.Errorf("%w: %w", speculation.ErrThrottled, err)
	case http.StatusForbidden:
		return fmt.Errorf("%w: if this is a Lambda function URL, grant everyone the permissions "+
			"lambda:InvokeFunctionUrl and lambda:InvokeFunction, as docs/workers.md shows", err)
	}
	return err
}

// readBody reads size bytes from body or, if size is -1, all of it. It fails if they exceed the limit.
func (l sizeLimit) readBody(body io.Reader, size int64) ([]byte, error) {
	if size < 0 {
		data, err := io.ReadAll(io.LimitReader(body, int64(l.maxBytes)+1))
		return data, errors.Join(err, l.checkSize(len(data)))
	}
	if err := l.checkSize(int(min(size, int64(l.maxBytes)+1))); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(body, data)
	return data, err
}
