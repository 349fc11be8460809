package userdir_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"gatecraft/client/userdir"
	"gatecraft/net/protocol"
)

func deriveKey(t *testing.T, directory userdir.Directory, fingerprint string) [protocol.KeyBytes]byte {
	t.Helper()
	key, err := directory.DeriveKey(fingerprint)
	if err != nil {
		t.Error(err)
	}
	return key
}

func TestDefaultPathUsesEnvironment(t *testing.T) {
	expected := t.TempDir()
	t.Setenv("GATECRAFT_HOME", expected)
	if actual, err := userdir.DefaultPath(); actual != expected || err != nil {
		t.Errorf("path %q and error %v, expected %q", actual, err, expected)
	}
}

// The derivation is a stored format: a change would lock users out of their names.
func TestDeriveKeyIsHMACOfFingerprint(t *testing.T) {
	path := t.TempDir()
	secret := []byte("SECRET\n")
	if err := os.WriteFile(filepath.Join(path, "key"), secret, 0o600); err != nil {
		t.Fatal(err)
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("server"))
	if actual := deriveKey(t, userdir.Directory(path), "server"); !hmac.Equal(actual[:], mac.Sum(nil)) {
		t.Errorf("key is %x, expected %x", actual, mac.Sum(nil))
	}
}

func TestDeriveKeyAgreesBetweenConcurrentClients(t *testing.T) {
	directory := userdir.Directory(filepath.Join(t.TempDir(), "new"))
	var keys [8][protocol.KeyBytes]byte
	var clients sync.WaitGroup
	for i := range keys {
		clients.Go(func() { keys[i] = deriveKey(t, directory, "server") })
	}
	clients.Wait()
	for i, key := range keys {
		if key != keys[0] {
			t.Errorf("key %d is %x, expected %x", i, key, keys[0])
		}
	}
	if files, err := os.ReadDir(string(directory)); len(files) != 1 {
		t.Errorf("files %v and error %v, expected only the key", files, err)
	}
}

func TestFingerprintIsSavedByAddress(t *testing.T) {
	directory := userdir.Directory(t.TempDir())
	for _, fingerprint := range []string{"old", "new"} {
		if err := directory.SaveFingerprint("[::1]:4000", fingerprint); err != nil {
			t.Fatal(err)
		}
	}
	for address, expected := range map[string]string{"[::1]:4000": "new", "[::1]:4001": ""} {
		if actual, err := directory.LoadFingerprint(address); actual != expected || err != nil {
			t.Errorf("%s has fingerprint %q and error %v, expected %q", address, actual, err, expected)
		}
	}
}

func TestEmptyDirectoryStoresNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	var directory userdir.Directory
	firstKey := deriveKey(t, directory, "server")
	if deriveKey(t, directory, "server") == firstKey {
		t.Error("two clients without a directory have the same key")
	}
	if err := directory.SaveFingerprint("host:1", "fingerprint"); err != nil {
		t.Fatal(err)
	}
	if files, err := os.ReadDir("."); len(files) != 0 || err != nil {
		t.Errorf("files %v and error %v, expected none", files, err)
	}
}
