package broker

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base32"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"gatecraft/internal/fileutil"
	"gatecraft/net/transport"
)

// secretBytes makes a secret of 160 bits, in 32 characters.
const secretBytes = 20

// Key is a service's private key. Its certificate and the secrets that it distributes are derived from it.
type Key struct{ transport.Identity }

// LoadKey reads a key's file, and first makes it if it is missing.
func LoadKey(path string) (Key, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createKeyFile(path); err != nil {
			return Key{}, fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	text, err := ReadLine(path)
	if err != nil {
		return Key{}, err
	}
	var key Key
	seed, err := hex.DecodeString(text)
	if err != nil || len(seed) != len(key.Identity) {
		return Key{}, fmt.Errorf("%s is not a key: copy it again, or delete it to make a new key and a new link", path)
	}
	copy(key.Identity[:], seed)
	return key, nil
}

// Secret derives the password for purpose. It reveals neither the key nor the other passwords.
func (k Key) Secret(purpose string) string {
	mac := hmac.New(sha256.New, k.Identity[:])
	mac.Write([]byte(purpose))
	return strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)[:secretBytes]))
}

// ServerTLS returns a configuration with the certificate in certFile and keyFile or, if both are empty, the key's own.
func (k Key) ServerTLS(certFile, keyFile string) (*tls.Config, error) {
	if certFile == "" && keyFile == "" {
		return k.TLS()
	}
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("a certificate takes two PEM files, itself and its key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// WriteLink replaces a link's file with one that only its owner can read.
func WriteLink(path, link string) error {
	if err := fileutil.WriteAtomically(path, []byte(link+"\n"), 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// createKeyFile writes a new key to path unless a file is there, so that programs that start together agree on one key.
func createKeyFile(path string) error {
	identity := transport.NewIdentity()
	line := []byte(hex.EncodeToString(identity[:]) + "\n")
	file, err := fileutil.CreatePending(path, 0o600)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(line); err != nil {
		return err
	}
	err = file.CommitIfAbsent()
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if _, lacksHardLinks := errors.AsType[*os.LinkError](err); lacksHardLinks {
		return fileutil.WriteAtomically(path, line, 0o600)
	}
	return err
}
