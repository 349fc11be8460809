package broker

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"gatecraft/net/transport"
	"gatecraft/world/textfile"
)

// maxLinkBytes bounds a file that holds a link, a key or a token.
const maxLinkBytes = 16 << 10

// ReadLine returns the text of a small file, without the space around it.
func ReadLine(path string) (string, error) {
	text, err := textfile.Read(path, maxLinkBytes)
	if err != nil {
		return "", err
	}
	if len(text) > maxLinkBytes {
		return "", fmt.Errorf("%s is over %d bytes, and should be one line", path, maxLinkBytes)
	}
	text, err = textfile.Decode(path, text)
	return strings.TrimSpace(string(text)), err
}

// Resolve reads the ways to give URLs, of which all but the first keep a secret off the command line:
//
//	URL[,URL...]
//	FILE                          a file that holds them
//	env:NAME                      an environment variable that holds them
//	SCHEME://HOST:PORT?link=FILE  the link in a file, at this address
//
// Errors never repeat a URL.
func Resolve(text string) ([]*url.URL, error) {
	text = strings.TrimSpace(text)
	name, inEnvironment := strings.CutPrefix(text, "env:")
	switch {
	case inEnvironment:
		text = os.Getenv(name)
		if text == "" {
			return nil, fmt.Errorf("the environment variable %s is empty: set it to the URL", name)
		}
	case !strings.Contains(text, "://"):
		return readURLs(text)
	}
	urls, err := parseURLs(text)
	for i, u := range urls {
		query := u.Query()
		if !query.Has("link") {
			continue
		}
		links, err := readURLs(query.Get("link"))
		if err != nil {
			return nil, err
		}
		query.Del("link")
		urls[i] = links[0]
		urls[i].Host = u.Host
		if len(query) > 0 {
			urls[i].RawQuery = query.Encode()
		}
	}
	return urls, err
}

// FormatFileReference returns a URL for [Resolve] that has the address of link and names file instead of the secret.
func FormatFileReference(link url.URL, file string) string {
	return link.Scheme + "://" + link.Host + "?link=" + strings.ReplaceAll(url.QueryEscape(file), "%2F", "/")
}

func readURLs(path string) ([]*url.URL, error) {
	text, err := ReadLine(path)
	if bad, ok := errors.AsType[*fs.PathError](err); ok {
		if strings.Contains(path, "@") {
			path = "that" // It may be a URL with a secret and no scheme.
		}
		return nil, fmt.Errorf("%s is neither a URL, such as nats://HOST:PORT, nor a file that holds one: %w", path, bad.Err)
	}
	if err != nil {
		return nil, err
	}
	urls, err := parseURLs(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return urls, nil
}

func parseURLs(text string) (urls []*url.URL, err error) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		u, err := url.Parse(part)
		if err != nil || u.Scheme == "" || u.Hostname() == "" || strings.Contains(u.Path+u.Fragment, "@") {
			return nil, fmt.Errorf(
				"URL %d does not look like nats://SECRET@HOST:PORT: in a password, write punctuation as %%2C, %%2F and so on",
				len(urls)+1,
			)
		}
		urls = append(urls, u)
	}
	if len(urls) == 0 {
		return nil, errors.New("there is no URL, such as nats://HOST:PORT")
	}
	return urls, nil
}

// ClientTLS trusts the key with a fingerprint, or else the authorities in a PEM file. With neither it returns nil.
func ClientTLS(fingerprint, caFile string) (*tls.Config, error) {
	if fingerprint != "" {
		return transport.PinnedTLS(fingerprint)
	}
	if caFile == "" {
		return nil, nil
	}
	text, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	if !config.RootCAs.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
	}
	return config, nil
}
