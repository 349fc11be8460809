// Package userdir keeps a user's credentials in their own directory: the secret from which player keys are derived,
// and the certificate fingerprints of known servers.
package userdir

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gatecraft/internal/fileutil"
	"gatecraft/net/protocol"
)

// DefaultPath returns the path of the user directory: $GATECRAFT_HOME, or "gatecraft" in [os.UserConfigDir].
func DefaultPath() (string, error) {
	if path := os.Getenv("GATECRAFT_HOME"); path != "" {
		return path, nil
	}
	configDirectory, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: set GATECRAFT_HOME to a folder for your own files", err)
	}
	return filepath.Join(configDirectory, "gatecraft"), nil
}

// Directory is the path of a user directory. The empty Directory stores nothing.
type Directory string

// DeriveKey returns the key that authenticates the user to the server with the certificate fingerprint.
// Each server gets a different key, so none can impersonate the user on another.
// The first call creates the user's secret. The empty Directory returns a random key on every call.
func (d Directory) DeriveKey(fingerprint string) ([protocol.KeyBytes]byte, error) {
	secret, err := d.loadSecret()
	if err != nil {
		return [protocol.KeyBytes]byte{}, fmt.Errorf("cannot keep the key to your name: %w", err)
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(fingerprint))
	return [protocol.KeyBytes]byte(mac.Sum(nil)), nil
}

func (d Directory) loadSecret() ([]byte, error) {
	if d == "" {
		return []byte(rand.Text()), nil
	}
	path := filepath.Join(string(d), "key")
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return createSecret(path)
	}
	return secret, err
}

// createSecret hard-links a complete temporary file to path, so that concurrent clients agree on one secret.
func createSecret(path string) ([]byte, error) {
	tempPath := path + "." + rand.Text()
	if err := writeLine(tempPath, rand.Text()); err != nil {
		return nil, err
	}
	err := os.Link(tempPath, path)
	if err == nil || errors.Is(err, fs.ErrExist) {
		err = os.Remove(tempPath)
	} else {
		// Some file systems have no hard links.
		err = os.Rename(tempPath, path)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// LoadFingerprint returns the fingerprint saved for address, which is HOST:PORT, or "" if there is none.
func (d Directory) LoadFingerprint(address string) (string, error) {
	if d == "" {
		return "", nil
	}
	text, err := os.ReadFile(d.FingerprintPath(address))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(text)), err
}

// SaveFingerprint records fingerprint for address, replacing any earlier one.
func (d Directory) SaveFingerprint(address, fingerprint string) error {
	saved, err := d.LoadFingerprint(address)
	if d == "" || err != nil || saved == fingerprint {
		return err
	}
	return writeLine(d.FingerprintPath(address), fingerprint)
}

// FingerprintPath returns the path of the file that holds the fingerprint for address.
func (d Directory) FingerprintPath(address string) string {
	return filepath.Join(string(d), "servers", url.QueryEscape(address))
}

func writeLine(path, line string) error {
	if err := fileutil.MakePrivateDirectory(filepath.Dir(path)); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(line+"\n"), 0o600)
}
