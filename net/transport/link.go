package transport

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
)

const (
	// DefaultPort is the port of a server, and of a link, that names none.
	DefaultPort = 7450
	scheme      = "gatecraft://"
)

var errFingerprint = fmt.Errorf(
	"the link does not end in a fingerprint of %d characters: copy the whole of it again",
	fingerprintLength,
)

// Link is all that a client needs to join: gatecraft://HOST:PORT/CODE/FINGERPRINT.
// It holds nothing that a shell would expand.
type Link struct {
	// Address is HOST:PORT.
	Address string
	Code    string
	// Fingerprint is empty if the user gave only an address and a code.
	Fingerprint string
}

// ParseLink reads a link. Its scheme, port, code and fingerprint may be left out.
// Errors never repeat the code.
func ParseLink(text string) (Link, error) {
	text = strings.TrimSpace(text)
	if start, rest, found := strings.Cut(text, "://"); found {
		if !strings.EqualFold(start+"://", scheme) {
			return Link{}, fmt.Errorf("a link starts with %s, and this one with %q", scheme, start+"://")
		}
		text = rest
	}
	parts := append(strings.Split(strings.TrimSuffix(text, "/"), "/"), "", "")
	link := Link{Code: strings.TrimSpace(parts[1]), Fingerprint: strings.ToLower(strings.TrimSpace(parts[2]))}
	if len(parts) > 5 || link.Fingerprint != "" && len(link.Fingerprint) != fingerprintLength {
		return Link{}, errFingerprint
	}
	host, port, err := net.SplitHostPort(parts[0])
	if err != nil {
		host = strings.Trim(parts[0], "[]")
		port = strconv.Itoa(DefaultPort)
	}
	_, notIP := netip.ParseAddr(host)
	if host == "" || strings.ContainsFunc(host, unicode.IsSpace) || strings.ContainsAny(host, "[]") ||
		notIP != nil && strings.Contains(host, ":") {
		return Link{}, fmt.Errorf("the link names no server: it should look like %sHOST:PORT/CODE/FINGERPRINT", scheme)
	}
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return Link{}, fmt.Errorf("the link's port, %q, is not a number from 1 to 65535", port)
	}
	link.Address = net.JoinHostPort(strings.ToLower(host), port)
	return link, nil
}

func (l Link) String() string {
	return strings.TrimRight(scheme+l.Address+"/"+l.Code+"/"+l.Fingerprint, "/")
}

// PersonalGroups is the number of groups in a personal code, which no other kind of code has. Its 75 bits cannot be
// recovered from a hash, so the hash need not be a slow one.
const PersonalGroups = 3

// Personal reports whether the link has the code of one person, whose name the server knows.
func (l Link) Personal() bool { return len(NormalizeCode(l.Code)) == 5*PersonalGroups }

// NewCode returns a random code with the given number of groups. Each group has five characters and 25 random bits.
func NewCode(groups int) string {
	words := make([]string, groups)
	for i := range words {
		words[i] = rand.Text()[:5]
	}
	return strings.Join(words, "-")
}

// codeNormalizer removes separators, and corrects the digits 0, 1 and 8, which no code contains, to the letters that
// they resemble.
var codeNormalizer = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

// IsSameCode compares a typed code with a real one, whatever its case and dashes, in constant time.
func IsSameCode(typed, code string) bool {
	return subtle.ConstantTimeCompare(NormalizeCode(typed), NormalizeCode(code)) == 1
}

// NormalizeCode returns the canonical form of typed: in upper case, without separators or look-alike digits.
func NormalizeCode(typed string) []byte {
	return []byte(codeNormalizer.Replace(strings.ToUpper(typed)))
}
