package httpserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"

	"gatecraft/internal/fileutil"
)

// certificateValidityDays is within the 825 days that Apple's systems allow.
const certificateValidityDays = 800

// LoadOrCreateCertificate returns the certificate in the PEM file at path. If that is missing or has expired,
// it writes a self-signed one there, for 127.0.0.1 and for the IP address in address, which is HOST:PORT.
// The world's identity cannot be used, because browsers accept no Ed25519 certificate.
func LoadOrCreateCertificate(path, address string) (tls.Certificate, error) {
	now := time.Now()
	stored, err := tls.LoadX509KeyPair(path, path)
	if err == nil && now.Before(stored.Leaf.NotAfter) {
		return stored, nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Gatecraft console"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   now.AddDate(0, 0, -1),
		NotAfter:    now.AddDate(0, 0, certificateValidityDays),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	host, _, _ := net.SplitHostPort(address)
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = append(template.IPAddresses, ip)
	}
	certificateDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return tls.Certificate{}, err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificateDER})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})...)
	return tls.Certificate{Certificate: [][]byte{certificateDER}, PrivateKey: key}, fileutil.WriteSecret(path, text)
}

// ComputeFingerprint returns the SHA-256 fingerprint of certificate in hexadecimal, as a browser shows it.
func ComputeFingerprint(certificate tls.Certificate) string {
	return fmt.Sprintf("%x", sha256.Sum256(certificate.Certificate[0]))
}
