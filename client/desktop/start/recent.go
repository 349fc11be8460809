package start

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"gatecraft/client/desktop/settings"
	"gatecraft/net/transport"
)

// MaxRecentServers is the number of servers that are stored. The oldest is dropped first.
const MaxRecentServers = 4

// recentState is the state that the screen stores between runs.
type recentState struct {
	Name string `toml:"name"`
	// World is the name of the last one that was played alone.
	World string `toml:"world"`
	// Servers holds links, newest first.
	Servers []string `toml:"servers"`
}

func (r recentState) Check() error {
	for i, text := range r.Servers {
		if _, err := transport.ParseLink(text); err != nil {
			return fmt.Errorf("server %d: %w", i+1, err)
		}
	}
	return nil
}

func (r recentState) links() (links []transport.Link) {
	for _, text := range r.Servers[:min(len(r.Servers), MaxRecentServers)] {
		if link, err := transport.ParseLink(text); err == nil {
			links = append(links, link)
		}
	}
	return links
}

// removeServer drops the server at an address.
func (r *recentState) removeServer(address string) {
	links := r.links()
	r.Servers = nil
	for _, link := range links {
		if link.Address != address {
			r.Servers = append(r.Servers, link.String())
		}
	}
}

// loadRecent reads the file. Call it before each change too, because another window may have written it.
func (s *Screen) loadRecent() {
	var err error
	if s.file, s.recent, err = settings.Load(filepath.Join(s.Home, "recent.toml"), recentState{}); err != nil {
		s.notice = fmt.Sprintf("Your recent servers cannot be read. %v.", err)
	}
}

func (s *Screen) recordSession(session *Session) {
	s.loadRecent()
	r := &s.recent
	link := session.destination.Link
	if name := session.Client.Name(); name != s.Name && !link.Personal() {
		r.Name = name
	}
	isSessionWorld := func(w worldEntry) bool { return w.dir == session.destination.World.Dir }
	if i := slices.IndexFunc(s.listWorlds(), isSessionWorld); i >= 0 {
		r.World = s.worlds[i].name
	}
	if !session.destination.isLocal() {
		isRemembered := s.rememberCodeChoice == 1 || slices.Contains(r.links(), link)
		if session.Client.Teacher() || link.Personal() && !isRemembered {
			// A teacher's code grants every right, and the computer may be shared, so these codes are not stored.
			link = transport.Link{Address: link.Address}
		}
		r.removeServer(link.Address)
		r.Servers = slices.Insert(r.Servers[:min(len(r.Servers), MaxRecentServers-1)], 0, link.String())
	}
	s.saveRecent()
}

func (s *Screen) saveRecent() { s.notice = cmp.Or(s.file.Save(s.recent), s.notice) }
