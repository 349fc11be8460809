package server

import (
	"context"

	"gatecraft/net/transport"
	"gatecraft/server/avatarsync"
	"gatecraft/server/console"
	"gatecraft/server/presence"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
)

// Server is a running world. Its methods are safe for concurrent use.
type Server struct {
	// Authority is nil on a cluster's follower: see [ErrNotOwner].
	*Authority

	role       Role
	ports      ports
	components *Components

	// endLifetime tells the components that the shutdown has begun.
	endLifetime                  context.CancelFunc
	connections, services, ticks *taskGroup
	closeOnce                    func() error
}

// Close disconnects the players, saves the world exactly as it is, and unlocks it. It is idempotent.
func (s *Server) Close() error { return s.closeOnce() }

// Invite returns the link that admits a player.
func (s *Server) Invite() transport.Link { return s.components.Links.Invite }

// TeacherLink returns the link that has all rights.
func (s *Server) TeacherLink() transport.Link { return s.components.Links.Teacher }

// MetricsURL returns the address of the metrics, or "" without [Config.HTTP].
func (s *Server) MetricsURL() string { return s.components.Links.MetricsURL }

// ConsoleURL returns the console's address or "", and the SHA-256 fingerprint of its certificate if it has one.
func (s *Server) ConsoleURL() (address, fingerprint string) {
	if s.ports.http == nil {
		return "", ""
	}
	return s.ports.http.consoleURL, s.ports.http.fingerprint
}

// Dialer returns the in-process transport, with which clients in this process join without a network.
func (s *Server) Dialer() transport.Dialer { return s.ports.game.Dialer() }

// GetBoundAddresses returns [Config.Listen] and [Config.HTTP] with the ports that were bound, in place of any port 0.
func (s *Server) GetBoundAddresses() (listen, http string) {
	config := s.components.Config
	if s.ports.http != nil {
		http = replacePort(config.HTTP, s.ports.http.server.Addr())
	}
	return replacePort(config.Listen, s.ports.game.Addr()), http
}

// Within returns the avatars on all nodes whose feet are in box, such as [avatarsync.Everywhere], in order of their
// ids. They include those of programs: see [avatarsync.AvatarInfo.Visitor]. With [avatarsync.ErrPartial] it returns
// the avatars of the nodes that answered.
func (s *Server) Within(ctx context.Context, box world.Box) ([]avatarsync.AvatarInfo, error) {
	return s.components.Visitors.Within(ctx, box)
}

// Health returns the state of this server's disk, its memory use and the durations of its recent ticks.
// MaxPlayers is that of the whole cluster on an owner, and that of this node on a follower.
func (s *Server) Health() console.Health {
	if s.Authority != nil {
		return s.monitor.GetHealth()
	}
	return measureHealth(s.components, s.components.Config.MaxPlayers)
}

// Presence returns the key of the presence API, and what it allows.
func (s *Server) Presence() presence.Access { return s.components.Visitors.Key.GetAccess() }

// Backups lists the backups in this server's directory, newest first.
func (s *Server) Backups() ([]worldcopy.Backup, error) { return s.components.Backups.ListBackups() }

// Backup takes a manual backup, with every edit that has been acknowledged.
func (s *Server) Backup(ctx context.Context) (worldcopy.Backup, error) {
	return s.components.Backups.CreateBackup(ctx)
}

// BackupFailure says when and why the latest backup failed. It is nil if that backup succeeded.
func (s *Server) BackupFailure() error { return s.components.Backups.LastError() }
