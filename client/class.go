package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Name returns the player's name, as the server spells it.
func (c *Client) Name() string { return c.class.load().welcome.Name }

// ID returns the player's ID in this world.
func (c *Client) ID() world.PlayerID { return c.class.load().welcome.Player }

// Role returns the player's role.
func (c *Client) Role() classrules.Role { return c.class.load().welcome.Role }

// Teacher reports whether the player is staff, and so may act anywhere.
func (c *Client) Teacher() bool { return c.Role().IsStaff() }

// Principal returns the player's ID and role, for the checks of [classrules.Rules].
func (c *Client) Principal() classrules.Principal {
	welcome := c.class.load().welcome
	return classrules.Principal{Player: welcome.Player, Role: welcome.Role}
}

// Rules returns the class rules as the server last sent them. The caller must not modify them.
// The server checks every request again.
func (c *Client) Rules() *classrules.Rules { return &c.class.load().rules }

// Status returns the player's plot, the current lab, and whether the player is frozen, muted or asking for help.
func (c *Client) Status() classrules.PlayerStatus { return c.class.load().status }

// Do executes a class command. The error is a [Refusal] if the player's role does not allow it.
// If command.ID is empty it gets a random one, so that it is executed once even if it is sent again after a lost
// connection. If codes were issued but could not be saved, Do returns the outcome together with the error.
func (c *Client) Do(ctx context.Context, command classrules.Command) (outcome classrules.Outcome, err error) {
	if command.ID == "" {
		command.ID = rand.Text()
	}
	encoded, err := json.Marshal(command)
	if err != nil {
		return outcome, err
	}
	data, err := c.state.enqueue(request.New(protocol.ClassCommand, encoded)).WaitForData(ctx)
	if err != nil {
		return outcome, err
	}
	err = json.Unmarshal(data, &outcome)
	if err == nil && outcome.SaveError != "" {
		err = errors.New(outcome.SaveError)
	}
	return outcome, err
}
