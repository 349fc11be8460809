package transport

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base32"
	"errors"
	"fmt"
	"math/big"
	"net"
	"os"
	"strings"
	"time"
)

// fingerprintLength is in characters, which hold 160 bits of a SHA-256.
const fingerprintLength = 32

// alpn stays the same in every version, so that a mismatch gets as far as a message that explains it.
const alpn = "gatecraft"

// Identity is the secret from which a server's certificate and its other keys are derived.
type Identity [ed25519.SeedSize]byte

// NewIdentity returns a random identity.
func NewIdentity() (id Identity) {
	rand.Read(id[:])
	return id
}

// Fingerprint returns the hash of the public key of the identity's certificate.
func (id Identity) Fingerprint() string {
	return computeFingerprint(ed25519.NewKeyFromSeed(id[:]).Public().(ed25519.PublicKey))
}

func computeFingerprint(key ed25519.PublicKey) string {
	sum := sha256.Sum256(key)
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:fingerprintLength])
}

// deriveResetKey returns the QUIC stateless reset key for address, with which a restarted server tells its former
// clients that their connections are gone. It depends on the host and on address, because the nodes of a cluster share
// an identity, and must not reveal the tokens of each other's connections.
func (id Identity) deriveResetKey(address net.Addr) [32]byte {
	host, _ := os.Hostname() // The address alone tells apart the nodes of one machine.
	return sha256.Sum256(fmt.Appendf(nil, "reset %x %q %v", id[:], host, address))
}

func (id Identity) newServerTLS() (*tls.Config, error) {
	key := ed25519.NewKeyFromSeed(id[:])
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		NextProtos:   []string{alpn}, MinVersion: tls.VersionTLS13, SessionTicketsDisabled: true,
	}, err
}

// ErrWrongServer means that the server's certificate does not have the expected fingerprint.
var ErrWrongServer = errors.New("the server's fingerprint is not the expected one")

// newClientTLS trusts only the key whose fingerprint is expected, or any key if expected is empty.
func newClientTLS(expected string) *tls.Config {
	return &tls.Config{
		NextProtos: []string{alpn}, MinVersion: tls.VersionTLS13,
		// No authority signs a classroom's certificate; the fingerprint replaces the chain.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if actual := getPeerFingerprint(state); actual == "" || expected != "" && actual != expected {
				return ErrWrongServer
			}
			return nil
		},
	}
}

func getPeerFingerprint(state tls.ConnectionState) string {
	if key, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey); ok {
		return computeFingerprint(key)
	}
	return ""
}

// adaptTLSToWebSocket returns a copy of config, which is for QUIC, with the ALPN of a WebSocket.
func adaptTLSToWebSocket(config *tls.Config) *tls.Config {
	config = config.Clone()
	config.NextProtos = []string{"http/1.1"}
	return config
}

// TLS returns the identity's certificate for a protocol other than the game's.
func (id Identity) TLS() (*tls.Config, error) {
	config, err := id.newServerTLS()
	config.NextProtos = nil
	return config, err
}

// PinnedTLS trusts only the [Identity.TLS] that has the given fingerprint.
func PinnedTLS(fingerprint string) (*tls.Config, error) {
	if len(fingerprint) != fingerprintLength {
		return nil, errFingerprint
	}
	config := newClientTLS(strings.ToLower(fingerprint))
	config.NextProtos = nil
	return config, nil
}
