package tick

import (
	"log/slog"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/metrics"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/world"
)

// checkpointTicks is the number of ticks between checkpoints, and so about how far a crash can set signals back.
const checkpointTicks = 5 * world.TickRate

// saver passes edits and bodies to the storage, schedules checkpoints, and reports write errors.
// It belongs to the tick goroutine.
type saver struct {
	storage       Storage
	engine        *engine.Engine
	attachments   *attachmentSet
	metrics       *metrics.Metrics
	log           *slog.Logger
	bodySaveTicks uint32

	stepCount int
	// isCheckpointPending is set from the step that takes a checkpoint until that checkpoint is durable.
	isCheckpointPending bool
	// writeError is that of storage at the start of the tick.
	writeError error
}

func newSaver(config Config, storage Storage, attachments *attachmentSet) *saver {
	return &saver{
		storage:       storage,
		engine:        config.World.Engine,
		attachments:   attachments,
		metrics:       config.Metrics,
		log:           config.Log,
		bodySaveTicks: storage.BodySaveTicks(),
	}
}

// prepareStep sets inputs.ReadOnly and inputs.Checkpoint. inputs.SavedCheckpoint must be set already.
func (s *saver) prepareStep(inputs *engine.Inputs) {
	s.pollWriteError()
	inputs.ReadOnly = s.writeError
	s.stepCount++
	if s.stepCount%checkpointTicks == 0 {
		s.requestCheckpoint(inputs)
	}
	if inputs.SavedCheckpoint != nil {
		s.isCheckpointPending = false
	}
}

// requestCheckpoint has the step of inputs take a checkpoint, unless an earlier one is still being written.
func (s *saver) requestCheckpoint(inputs *engine.Inputs) { inputs.Checkpoint = !s.isCheckpointPending }

// pollWriteError updates writeError, and notifies the log and the players when it appears or disappears.
func (s *saver) pollWriteError() {
	previous := s.writeError
	s.writeError = s.storage.WriteError()
	switch {
	case s.writeError != nil && previous == nil:
		s.log.Error("edits are refused", "reason", s.writeError)
		s.metrics.SetDiskFailing(true)
		s.attachments.broadcast(formatWriteError(s.writeError))
	case s.writeError == nil && previous != nil:
		s.log.Info("the disk has caught up, and edits are accepted again")
		s.metrics.SetDiskFailing(false)
		s.attachments.broadcast(protocol.Chat{Text: "The server takes edits again."})
	}
}

// notifyOfWriteError sends the current write error, if there is one, to a session that has just attached.
func (s *saver) notifyOfWriteError(recipient *session.Session) {
	if s.writeError != nil {
		recipient.SendChat(replication.NewMessage(new(formatWriteError(s.writeError))))
	}
}

func formatWriteError(err error) protocol.Chat {
	return protocol.Chat{Text: "Tell your teacher: " + err.Error()}
}

// saveChanges queues the edits and bodies of changes. The token of each edit completes once that edit is durable.
func (s *saver) saveChanges(changes *engine.Changes, now time.Time) {
	for _, edit := range changes.Accepted {
		s.storage.Append(edit, now, func() { edit.Token.Complete(engine.EditResult{Number: edit.Number}, nil) })
	}
	if changes.Checkpoint != nil {
		s.isCheckpointPending = true
	}
	if s.writeError != nil {
		return
	}
	if changes.Tick%s.bodySaveTicks == 0 {
		for _, a := range s.attachments.ordered {
			s.saveLocalBody(a.session)
		}
	}
	// After a crash a client can replay its own steps, but not a teleport.
	for _, avatar := range changes.Avatars {
		if avatar.Steps != 0 {
			continue
		}
		if a := s.attachments.byPlayer[avatar.Player]; a != nil {
			s.saveBody(a.session, avatar.Body)
		}
	}
}

// saveFinalBody saves the body with which a session detaches.
func (s *saver) saveFinalBody(player *session.Session) {
	if player.Remote == nil {
		s.saveLocalBody(player)
		return
	}
	if body := player.Remote.Last(); body != nil {
		s.saveBody(player, *body)
	}
}

// saveLocalBody saves the engine's body of player, if there is one.
func (s *saver) saveLocalBody(player *session.Session) {
	if body, exists := s.engine.Body(player.Author.Player); exists {
		s.saveBody(player, body)
	}
}

func (s *saver) saveBody(player *session.Session, body world.Body) {
	player.SetSavedBody(body)
	s.storage.SaveBody(player.Author.Player, body)
}
