package admin

import (
	"context"
	"errors"
	"fmt"

	"gatecraft/engine"
	"gatecraft/server/admin/teleport"
	"gatecraft/server/classroom"
	"gatecraft/world/classrules"
)

var errNoAvatar = errors.New("that moves you, so give the order in the game")

// teleportHandlers executes the commands that move players.
type teleportHandlers struct{ config Config }

func (h teleportHandlers) goHome(ctx context.Context, c command) (classrules.Outcome, error) {
	if _, err := h.listOnlineWithSender(ctx, c); err != nil {
		return classrules.Outcome{}, err
	}
	if err := h.config.Class.Rules().CheckMove(c.sender.Role); err != nil {
		return classrules.Outcome{}, err
	}
	return h.movePlayers(ctx, "", h.config.Planner.PlanLabSite(c.sender.Player, h.config.Labs.Course().Find(c.Lab)))
}

func (h teleportHandlers) visitStudent(ctx context.Context, c command) (classrules.Outcome, error) {
	online, err := h.listOnlineWithSender(ctx, c)
	host := c.target
	if err == nil && len(c.targets) == 0 {
		host, err = h.config.Planner.FindLongestWaiting(online)
	}
	if err != nil {
		return classrules.Outcome{}, err
	}
	destination := h.config.Planner.PlanVisit(online, c.sender.Player, host.Player)
	return h.movePlayers(ctx, fmt.Sprintf("You are with %s.", host.Name), destination)
}

func (h teleportHandlers) gatherPlayers(ctx context.Context, c command) (classrules.Outcome, error) {
	online, err := h.config.ListOnline(ctx)
	if err != nil {
		return classrules.Outcome{}, err
	}
	destinations := h.config.Planner.PlanGather(online, c.sender.Player, teleport.SelectPlayers(online, c.People))
	return h.movePlayers(ctx, fmt.Sprintf("%d moved.", len(destinations)), destinations...)
}

func (h teleportHandlers) sendPlayersHome(ctx context.Context, c command) (classrules.Outcome, error) {
	online, err := h.config.ListOnline(ctx)
	if err != nil {
		return classrules.Outcome{}, err
	}
	var destinations []teleport.Destination
	for _, player := range teleport.SelectPlayers(online, c.People) {
		destinations = append(destinations, h.config.Planner.PlanHome(player))
	}
	return h.movePlayers(ctx, fmt.Sprintf("%d moved.", len(destinations)), destinations...)
}

// listOnlineWithSender returns the online players, or errNoAvatar if the sender of c is not among them.
func (h teleportHandlers) listOnlineWithSender(ctx context.Context, c command) ([]classroom.OnlinePlayer, error) {
	online, err := h.config.ListOnline(ctx)
	if err != nil {
		return nil, err
	}
	if _, isOnline := teleport.FindPresence(online, c.sender.Player); !isOnline {
		return nil, errNoAvatar
	}
	return online, nil
}

// movePlayers teleports the players of destinations in one tick, and returns text as the outcome.
func (h teleportHandlers) movePlayers(
	ctx context.Context, text string, destinations ...teleport.Destination,
) (classrules.Outcome, error) {
	actions := make([]engine.Teleport, len(destinations))
	for index, destination := range destinations {
		actions[index] = destination.ToAction()
	}
	return classrules.Outcome{Text: text}, h.config.Teleport(ctx, actions...)
}
