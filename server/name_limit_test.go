package server_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/login"
)

// tryJoin joins as name and leaves again. An empty home gives the client a new key.
func tryJoin(f *fixture, name, home string) error {
	player, err := client.Join(f.ctx, client.Options{
		Link: f.Invite(), Name: name, Home: home, Radius: 1, Dialer: f.Dialer(),
	})
	if err == nil {
		player.Close()
	}
	return err
}

// takeNames takes count new names, in groups that join concurrently.
func takeNames(f *fixture, count int, home string) {
	const groupSize = 25
	for first := 0; first < count; first += groupSize {
		errs := make([]error, min(groupSize, count-first))
		var joins sync.WaitGroup
		for index := range errs {
			joins.Go(func() { errs[index] = tryJoin(f, fmt.Sprint("player-", first+index), home) })
		}
		joins.Wait()
		f.must(errors.Join(errs...))
	}
}

func TestNamesPerClientAreLimited(t *testing.T) {
	t.Parallel()
	f := start(t, server.Config{})
	f.must(tryJoin(f, "first", f.home))
	takeNames(f, login.MaxNamesPerClient-1, f.home)
	f.must(f.Close())
	f.startServer()
	err := tryJoin(f, "another", f.home)
	if err == nil || !strings.Contains(err.Error(), "has taken 100 names") {
		t.Errorf("error = %v, expected the limit of one client", err)
	}
	f.must(tryJoin(f, "first", f.home))
	f.must(tryJoin(f, "another", t.TempDir()))
	f.joinWith(client.Options{Link: f.TeacherLink(), Name: "teacher", Home: f.home})
}

func TestNamesPerAddressAreLimited(t *testing.T) {
	t.Parallel()
	const maxPlayers = 60
	f := start(t, server.Config{MaxPlayers: maxPlayers})
	f.must(tryJoin(f, "first", f.home))
	takeNames(f, 5*maxPlayers-1, "")
	// The allowance regains one name in 10 s, so a slow run may have a few left.
	var err error
	for index := 0; err == nil && index < 10; index++ {
		err = tryJoin(f, fmt.Sprint("extra-", index), "")
	}
	if err == nil || !strings.Contains(err.Error(), "too many new names") {
		t.Errorf("error = %v, expected the limit of one address", err)
	}
	f.must(tryJoin(f, "first", f.home))
	f.joinWith(client.Options{Link: f.TeacherLink(), Name: "teacher", Dialer: f.Dialer()})
	// This client comes over QUIC, and so from another address.
	f.join("neighbour")
}
