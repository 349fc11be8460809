package presence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"gatecraft/server/avatarsync"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// visitorNamePrefix comes before a visitor's name in the game, so that none passes for a student.
	visitorNamePrefix = "Visitor: "
	// defaultRange and maxRange are how far an avatar sees, in blocks.
	defaultRange = 64
	maxRange     = world.MaxViewRadius * world.ChunkSize
)

var errNoAvatar = errors.New(`that needs an avatar: connect again, with a "name" in the hello`)

type subscription struct {
	ref      int64
	lists    <-chan []avatarsync.AvatarInfo
	lastList []avatarsync.AvatarInfo
	cancel   context.CancelFunc
}

// cachedColumn is the last column that a visitor stood on.
type cachedColumn struct {
	pos    world.ColumnPos
	chunks *world.Column
}

// sendWelcome creates the avatar that hello asks for, if any, and replies.
func (p *program) sendWelcome(ctx context.Context, hello request) (err error) {
	p.visitor = new(avatarsync.Visitor)
	if hello.Name == "" {
		return p.write(ctx, reply{Type: "welcome"})
	}
	name := strings.Join(strings.Fields(hello.Name), " ")
	viewRange := cmp.Or(hello.Range, defaultRange)
	if name == "" || strings.ContainsFunc(name, func(character rune) bool { return !unicode.IsPrint(character) }) {
		return errors.New(`"name" must be made of characters that show`)
	}
	if viewRange < 1 || viewRange > maxRange {
		return fmt.Errorf(`"range" must be from 1 to %d blocks`, maxRange)
	}
	p.body.Feet = p.api.world.Spawn.BottomCenter()
	err = cmp.Or(world.CheckText(`"name"`, name, MaxNameBytes), p.api.sharedLimiter.Wait(ctx), p.updateAvatar(ctx, hello))
	if err != nil {
		return err
	}
	profile := replication.Profile{
		Name:   visitorNamePrefix + name,
		Radius: (viewRange + world.ChunkSize - 1) / world.ChunkSize,
		Data:   p.data,
	}
	visitor, err := p.api.world.Avatars.AddVisitor(ctx, profile, p.body)
	if err != nil {
		return err
	}
	p.visitor = visitor
	profile.Player = visitor.ID
	p.profile = profile
	return p.write(ctx, reply{Type: "welcome", You: p.describeSelf()})
}

// describeSelf returns the program's avatar as it is now, or nil if the program has none.
func (p *program) describeSelf() *avatar {
	if p.visitor.ID == 0 {
		return nil
	}
	profile := p.profile
	profile.Data = p.data
	return new(p.access.describeAvatar(avatarsync.AvatarInfo{Profile: profile, Body: p.body}))
}

// handleRequest executes request. Its error is sent to the program.
func (p *program) handleRequest(ctx context.Context, request request) error {
	if request.parseErr != nil {
		return request.parseErr
	}
	switch request.Type {
	case "move":
		return p.handleMove(ctx, request)
	case "say":
		return p.handleSay(request)
	case "query":
		return p.handleQuery(ctx, request)
	case "subscribe":
		return p.handleSubscribe(ctx, request)
	case "unsubscribe":
		p.unsubscribe()
		return nil
	}
	return fmt.Errorf(
		`%.32q is no "type": after the hello they are move, say, query, subscribe and unsubscribe`,
		request.Type,
	)
}

func (p *program) handleMove(ctx context.Context, request request) error {
	if p.visitor.ID == 0 {
		return errNoAvatar
	}
	err := p.api.world.Rules().CheckMove(classrules.Visitor)
	if err == nil {
		err = p.updateAvatar(ctx, request)
	}
	p.visitor.SetState(p.body, p.data)
	return err
}

// updateAvatar applies whichever of a position, a yaw and data request has, or none if one is invalid.
func (p *program) updateAvatar(ctx context.Context, request request) (err error) {
	current := p.body.Feet.Vec()
	x := *cmp.Or(request.X, &current.X)
	y := *cmp.Or(request.Y, &current.Y)
	z := *cmp.Or(request.Z, &current.Z)
	if max(math.Abs(x), math.Abs(z)) >= world.Extent || y < 0 || y > world.Height {
		return fmt.Errorf(
			`that is outside the world: "x" and "z" are within ±%d, and "y" runs from 0 to %d`,
			world.Extent,
			world.Height,
		)
	}
	toUnits := func(value float64) int32 { return int32(math.Round(value * world.Unit)) }
	feet := world.Point{X: toUnits(x), Y: toUnits(y), Z: toUnits(z)}
	if request.Y == nil && (request.X != nil || request.Z != nil) {
		if feet.Y, err = p.findSurfaceHeight(ctx, feet.Block()); err != nil {
			return err
		}
	}
	p.body.Feet = feet
	if request.Yaw != nil {
		p.body.Look = world.LookAt(math.Mod(*request.Yaw, 360)*radiansPerDegree, 0)
	}
	if request.Data != nil {
		p.data = request.getData()
	}
	return nil
}

// findSurfaceHeight returns the height of the top of the highest solid block at the X and Z of probe, in units.
func (p *program) findSurfaceHeight(ctx context.Context, probe world.Pos) (int32, error) {
	if pos := probe.Chunk().Column(); p.cachedColumn.chunks == nil || p.cachedColumn.pos != pos {
		if err := p.api.sharedLimiter.Wait(ctx); err != nil {
			return 0, err
		}
		chunks, err := p.api.world.Column(pos)
		if err != nil {
			return 0, errors.New(`the ground there cannot be read: give a "y"`)
		}
		p.cachedColumn = cachedColumn{pos, chunks}
	}
	for probe.Y = world.Height - 1; probe.Y > 0 &&
		!p.cachedColumn.chunks[probe.Chunk().Y].Kind(probe.Cell()).Spec().Solid; {
		probe.Y--
	}
	return (probe.Y + 1) * world.Unit, nil
}

func (p *program) handleSay(request request) error {
	message := avatarsync.ChatMessage{
		From:  p.visitor.ID,
		To:    request.To,
		Text:  strings.TrimSpace(request.Text),
		Data:  request.getData(),
		Aside: !p.access.Shared,
	}
	switch err := world.CheckText(`"text"`, message.Text, MaxTextBytes); {
	case err != nil:
		return err
	case message.From == 0:
		return errNoAvatar
	case message.Text == "" && message.Data == "":
		return errors.New(`there is nothing to say: give "text", "data" or both`)
	case p.api.world.Rules().ChatOff:
		return errors.New("that was not sent: chat is off")
	case message.Text != "" && !p.textLimiter.Allow():
		return errors.New("that was not sent: wait a moment between lines of text")
	}
	p.api.world.Avatars.SendChat(message)
	return nil
}

// admitQuery waits for the rate limiter, and returns the box of request, a query or a subscription.
func (p *program) admitQuery(ctx context.Context, request request) (world.Box, error) {
	box, err := request.parseBox()
	if err == nil && !p.queryLimiter.Allow() {
		err = fmt.Errorf("that is more than %d queries a second: subscribe instead", QueriesPerSecond)
	}
	if err != nil {
		return box, err
	}
	return box, p.api.sharedLimiter.Wait(ctx)
}

func (p *program) handleQuery(ctx context.Context, request request) error {
	if p.queryResult != nil {
		return errors.New("the last query has no answer yet: wait for that")
	}
	box, err := p.admitQuery(ctx, request)
	if err != nil {
		return err
	}
	found := make(chan reply, 1)
	p.queryResult = found
	p.goroutines.Go(func() {
		list, err := p.api.world.Avatars.Within(ctx, box)
		found <- reply{Type: "found", Ref: request.Ref, Avatars: p.access.diffAvatars("", nil, list).Update,
			Partial: err != nil}
	})
	return nil
}

func (p *program) handleSubscribe(ctx context.Context, request request) error {
	box, err := p.admitQuery(ctx, request)
	if err != nil {
		return err
	}
	p.unsubscribe()
	if !p.api.subscriptionSlots.TryAcquire(1) {
		return fmt.Errorf("this server has %d subscriptions already, which is the most: query instead", MaxSubscriptions)
	}
	ctx, cancel := context.WithCancel(ctx)
	p.subscription = subscription{ref: request.Ref, lists: p.api.world.Avatars.Watch(ctx, box), cancel: cancel}
	return nil
}

func (p *program) unsubscribe() {
	if p.subscription.cancel != nil {
		p.subscription.cancel()
		p.api.subscriptionSlots.Release(1)
	}
	p.subscription = subscription{}
}
