package transport_test

import (
	"strings"
	"testing"

	"gatecraft/net/transport"
)

func TestParseLinkAcceptsVariants(t *testing.T) {
	fingerprint := transport.NewIdentity().Fingerprint()
	for text, expected := range map[string]transport.Link{
		"gatecraft://lab.example:9/AB-CD/" + fingerprint: {
			Address: "lab.example:9", Code: "AB-CD", Fingerprint: fingerprint,
		},
		" GateCraft://Lab.Example/AB-CD/" + strings.ToUpper(fingerprint) + "/\r\n": {
			Address: "lab.example:7450", Code: "AB-CD", Fingerprint: fingerprint,
		},
		"127.0.0.1:80/AB": {Address: "127.0.0.1:80", Code: "AB"},
		"[::1]":           {Address: "[::1]:7450"},
	} {
		actual, err := transport.ParseLink(text)
		if again, _ := transport.ParseLink(actual.String()); err != nil || actual != expected || again != expected {
			t.Errorf("%q gives %+v (%v), expected %+v", text, actual, err, expected)
		}
	}
}

func TestParseLinkErrorOmitsCode(t *testing.T) {
	for text, expected := range map[string]string{
		"https://host/SECRET":          "starts with gatecraft://",
		"gatecraft://host/SECRET/abcd": "copy the whole",
		"gatecraft:///SECRET":          "names no server",
		"host::7450/SECRET":            "names no server",
		"0[0":                          "names no server",
		"host:99999/SECRET":            "port",
		"":                             "names no server",
	} {
		_, err := transport.ParseLink(text)
		if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %v, expected an error that says %q", text, err, expected)
		}
	}
}

func TestSameCodeNormalizesTyping(t *testing.T) {
	for typed, same := range map[string]bool{
		"BOI23-ABCDE": true, "80123 abcde": true, "BOI23-ABCDF": false, "BOI23": false, "": false,
	} {
		if transport.IsSameCode(typed, "BOI23-ABCDE") != same {
			t.Errorf("%q: want %v", typed, same)
		}
	}
}

func FuzzParseLink(f *testing.F) {
	f.Add("gatecraft://lab.example:9/AB-CD/rhgwwljbn55fr6dfedrcz6dlngl44ukx")
	f.Add(" [::1]/AB/\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if link, err := transport.ParseLink(text); err == nil {
			if again, err := transport.ParseLink(link.String()); err != nil || again != link {
				t.Errorf("%#v came back as %#v (%v)", link, again, err)
			}
		}
	})
}
