package broker_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"gatecraft/net/broker"
	"gatecraft/net/broker/brokertest"
)

func newKeyPair(t *testing.T, create func() (nkeys.KeyPair, error)) (pair nkeys.KeyPair, public string) {
	pair, err := create()
	requireNoError(t, err)
	public, err = pair.PublicKey()
	requireNoError(t, err)
	return pair, public
}

// formatCredentials returns the text of a .creds file for a new user of an account.
func formatCredentials(t *testing.T, account nkeys.KeyPair) string {
	user, name := newKeyPair(t, nkeys.CreateUser)
	token, err := jwt.NewUserClaims(name).Encode(account)
	requireNoError(t, err)
	seed, err := user.Seed()
	requireNoError(t, err)
	text, err := jwt.FormatUserConfig(token, seed)
	requireNoError(t, err)
	return string(text)
}

func TestConnectUsesCredsFile(t *testing.T) {
	operator, operatorName := newKeyPair(t, nkeys.CreateOperator)
	account, accountName := newKeyPair(t, nkeys.CreateAccount)
	stranger, _ := newKeyPair(t, nkeys.CreateAccount)
	token, err := jwt.NewAccountClaims(accountName).Encode(operator)
	requireNoError(t, err)
	accounts := &server.MemAccResolver{}
	requireNoError(t, accounts.Store(accountName, token))
	s, err := server.NewServer(&server.Options{
		Host:            "127.0.0.1",
		Port:            server.RANDOM_PORT,
		NoSigs:          true,
		TrustedKeys:     []string{operatorName},
		AccountResolver: accounts,
	})
	requireNoError(t, err)
	s.Start()
	defer s.Shutdown()
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server does not start")
	}
	with := func(text string) string {
		file := filepath.Join(t.TempDir(), "class a.creds")
		requireNoError(t, os.WriteFile(file, []byte(text), 0o600))
		return s.ClientURL() + "?creds=" + url.QueryEscape(file)
	}

	good := formatCredentials(t, account)
	for _, text := range []string{good, "\ufeff" + strings.ReplaceAll(good, "\n", "\r\n")} {
		if !brokertest.Connect(t, with(text)).IsConnected() {
			t.Error("good credentials do not get in")
		}
	}
	noSeed, _, _ := strings.Cut(good, "****")
	for text, expected := range map[string]string{
		s.ClientURL():                        "refused the credentials",
		with(formatCredentials(t, stranger)): "refused the credentials",
		with(noSeed):                         "not a NATS .creds file",
		with(""):                             "not a NATS .creds file",
		s.ClientURL() + "?creds=gone.creds":  "gone.creds",
	} {
		conn, err := broker.Connect(text, "")
		conn.Close()
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s gives %v, expected an error that says %q", text, err, expected)
		}
	}
}
