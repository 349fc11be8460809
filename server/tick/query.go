package tick

import (
	"context"
	"time"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/server/session"
	"gatecraft/world"
)

// Player is the state of an attached player at the start of a tick.
type Player struct {
	Session *session.Session
	// Body is the last saved one if the avatar is on another node.
	Body world.Body
	// ActiveAt is the time of the last edit or flip, or of joining.
	ActiveAt time.Time
}

// ListPlayers returns the attached players as of the next tick, in order of attachment.
func (l *Loop) ListPlayers(ctx context.Context) ([]Player, error) {
	var players []Player
	err := l.RunOnTick(ctx, func(*engine.Inputs) {
		for _, a := range l.attachments.ordered {
			if !a.session.IsPlayer() {
				continue
			}
			body, isLocal := l.config.World.Engine.Body(a.session.Author.Player)
			if !isLocal {
				body = *a.session.SavedBody()
			}
			players = append(players, Player{Session: a.session, Body: body, ActiveAt: a.activeAt})
		}
	})
	if err != nil {
		return nil, err
	}
	return players, nil
}

// ListLoads returns the logic load of each account as of the next tick.
func (l *Loop) ListLoads(ctx context.Context) ([]logic.Load, error) {
	var loads []logic.Load
	err := l.RunOnTick(ctx, func(*engine.Inputs) { loads = l.config.World.Engine.Loads() })
	if err != nil {
		return nil, err
	}
	return loads, nil
}
