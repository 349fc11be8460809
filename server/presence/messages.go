package presence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"gatecraft/server/avatarsync"
	"gatecraft/world"
)

const radiansPerDegree = math.Pi / 180

// request is any message from a program. Its type says which of the other fields are read.
type request struct {
	Type string `json:"type"`
	// Ref comes back in the answer.
	Ref int64 `json:"ref"`
	// Ack asks for an "ack" reply once the request has been accepted.
	Ack bool `json:"ack"`

	Key   string `json:"key"`
	Name  string `json:"name"`
	Range int    `json:"range"`

	X    *float64        `json:"x"`
	Y    *float64        `json:"y"`
	Z    *float64        `json:"z"`
	Yaw  *float64        `json:"yaw"`
	Data json.RawMessage `json:"data"`

	Text string         `json:"text"`
	To   world.PlayerID `json:"to"`

	Min []int32 `json:"min"`
	Max []int32 `json:"max"`

	// parseErr says why the message cannot be read.
	parseErr error
}

func parseRequest(text []byte) (parsed request) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&parsed)
	typeErr, isTypeErr := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !utf8.Valid(text):
		parsed.parseErr = errors.New("a message must be UTF-8 text")
	case isTypeErr && typeErr.Field != "":
		parsed.parseErr = fmt.Errorf("%q cannot be this %s: see what the manual's page on "+
			"presence says of it", typeErr.Field, typeErr.Value)
	case isTypeErr || err == nil && !json.Valid(text):
		parsed.parseErr = errors.New("a message must be one JSON object")
	case err != nil:
		parsed.parseErr = fmt.Errorf("a message must be one JSON object with known fields: %w", err)
	case len(parsed.Data) > MaxDataBytes:
		parsed.parseErr = fmt.Errorf(
			`"data" may be at most %d bytes of JSON, and this has %d`,
			MaxDataBytes,
			len(parsed.Data),
		)
	}
	return parsed
}

// getData returns the field "data" as JSON, or "" if it is null.
func (r *request) getData() string {
	if string(r.Data) == "null" {
		return ""
	}
	return string(r.Data)
}

func (r *request) parseBox() (world.Box, error) {
	switch low, high := r.Min, r.Max; {
	case len(low) == 3 && len(high) == 3:
		return world.BoxOf(world.Pos{X: low[0], Y: low[1], Z: low[2]}, world.Pos{X: high[0], Y: high[1], Z: high[2]}), nil
	case len(low) == 2 && len(high) == 2:
		return world.BoxOf(
			world.Pos{X: low[0], Y: avatarsync.Everywhere.Min.Y, Z: low[1]},
			world.Pos{X: high[0], Y: avatarsync.Everywhere.Max.Y, Z: high[1]},
		), nil
	}
	return world.Box{}, errors.New(`a box needs "min" and "max", both as [x, z] or both as [x, y, z]`)
}

// reply is any message to a program.
type reply struct {
	Type string `json:"type"`
	Ref  int64  `json:"ref,omitzero"`
	// You is the avatar of a program that has one.
	You *avatar `json:"you,omitzero"`
	// Avatars is a whole list. Update and Remove are the changes to one.
	Avatars []avatar         `json:"avatars,omitzero"`
	Partial bool             `json:"partial,omitzero"`
	Update  []avatar         `json:"update,omitzero"`
	Remove  []world.PlayerID `json:"remove,omitzero"`

	From world.PlayerID  `json:"from,omitzero"`
	To   world.PlayerID  `json:"to,omitzero"`
	Text string          `json:"text,omitzero"`
	Data json.RawMessage `json:"data,omitempty"`
}

type avatar struct {
	ID   world.PlayerID  `json:"id"`
	Kind string          `json:"kind"`
	Name string          `json:"name,omitzero"`
	X    float64         `json:"x"`
	Y    float64         `json:"y"`
	Z    float64         `json:"z"`
	Yaw  float64         `json:"yaw"`
	Data json.RawMessage `json:"data,omitempty"`
}

// describeAvatar returns as much of an avatar as programs may know.
func (a Access) describeAvatar(info avatarsync.AvatarInfo) avatar {
	round := func(value float64) float64 { return math.Round(value*100) / 100 }
	feet := info.Body.Feet.Vec()
	yaw, _ := info.Body.Look.Radians()
	described := avatar{
		info.Player,
		"player",
		"",
		round(feet.X),
		round(feet.Y),
		round(feet.Z),
		math.Round(yaw / radiansPerDegree),
		json.RawMessage(info.Data),
	}
	if info.Visitor() {
		described.Kind = "visitor"
		described.Name = info.Name[min(len(visitorNamePrefix), len(info.Name)):]
	} else if a.Shared {
		described.Name = info.Name
	}
	return described
}

// diffAvatars returns the reply of type replyType that turns the list old into next. Both are sorted by id.
func (a Access) diffAvatars(replyType string, old, next []avatarsync.AvatarInfo) reply {
	diff := reply{Type: replyType, Update: []avatar{}, Remove: []world.PlayerID{}}
	for _, info := range next {
		for ; len(old) > 0 && old[0].Player < info.Player; old = old[1:] {
			diff.Remove = append(diff.Remove, old[0].Player)
		}
		if len(old) == 0 || old[0] != info {
			diff.Update = append(diff.Update, a.describeAvatar(info))
		}
		if len(old) > 0 && old[0].Player == info.Player {
			old = old[1:]
		}
	}
	for _, info := range old {
		diff.Remove = append(diff.Remove, info.Player)
	}
	return diff
}
