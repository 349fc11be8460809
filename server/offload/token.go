package offload

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"os"
	"strings"

	"gatecraft/net/broker"
)

const (
	// TokenVariable is the environment variable that holds the bearer token, for a worker and for its servers.
	TokenVariable = "GATECRAFT_WORKER_TOKEN"
	// MinTokenLength keeps a token from being guessed, since wrong attempts are not rate-limited.
	MinTokenLength = 16
)

// Token is a secret that an HTTP worker shares with its servers.
type Token string

// LoadToken reads a file, or with no file [TokenVariable]. If that is empty too, so is the token.
func LoadToken(file string) (Token, error) {
	text := strings.TrimSpace(os.Getenv(TokenVariable))
	from := TokenVariable
	if file != "" {
		var err error
		if text, err = broker.ReadLine(file); err != nil {
			return "", err
		}
		from = file
	} else if text == "" {
		return "", nil
	}
	if len(text) < MinTokenLength || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf(
			"%s must hold a token of at least %d ASCII characters, with no spaces: \"openssl rand -hex 20\" makes one",
			from,
			MinTokenLength,
		)
	}
	return Token(text), nil
}

// isAuthorized reports whether the header value authorization holds t. Its duration reveals nothing of t, not even its
// length.
func (t Token) isAuthorized(authorization string) bool {
	scheme, given, _ := strings.Cut(authorization, " ")
	actual := sha256.Sum256([]byte(given))
	expected := sha256.Sum256([]byte(t))
	return subtle.ConstantTimeCompare(actual[:], expected[:]) == 1 && t != "" && strings.EqualFold(scheme, "Bearer")
}
