package textfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"gatecraft/world/textfile"
)

func TestDecodeNormalizesEncodings(t *testing.T) {
	for _, saved := range []string{"é\n\nb", "\ufeffé\r\n\r\nb", "é\r\rb", "\xff\xfe\xe9\x00\n\x00\n\x00b\x00",
		"\xfe\xff\x00\xe9\x00\n\x00\n\x00b"} {
		if text, err := textfile.Decode("a", []byte(saved)); err != nil || string(text) != "é\n\nb" {
			t.Errorf("%q gives %q (%v)", saved, text, err)
		}
	}
}

func TestReadStopsAfterLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(path, []byte("0123456789"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := textfile.Read(path, 3); err != nil || string(text) != "0123" {
		t.Errorf("got %q (%v)", text, err)
	}
}
