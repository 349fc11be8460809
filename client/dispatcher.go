package client

import (
	"context"
	"fmt"
	"time"

	"gatecraft/client/connection"
	"gatecraft/client/replica"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// dispatcher is the client's [connection.Handler]. It decodes what the server sends, outside any lock, and passes it
// to the component that owns that state. Its fields never change.
type dispatcher struct {
	cache    *Cache
	onBlock  func(world.Pos, world.Block)
	state    *predictedState
	class    *classState
	players  *remotePlayers
	messages *messageLog
	changes  *changeNotifier
}

func newDispatcher(options Options) *dispatcher {
	return &dispatcher{
		cache:    options.Cache,
		onBlock:  options.OnBlock,
		state:    newPredictedState(options.Cache),
		class:    &classState{},
		players:  &remotePlayers{names: map[world.PlayerID]string{}},
		messages: &messageLog{},
		changes:  &changeNotifier{},
	}
}

func (d *dispatcher) HandleWelcome(conn *connection.Conn, welcome *protocol.Welcome, isResumed bool) {
	d.class.reset(welcome)
	d.state.attach(conn, welcome)
	if isResumed {
		d.messages.add(Message{Text: "You are connected again."})
	}
	d.changes.notifyAll()
}

func (d *dispatcher) HandleDisconnect(willResume bool) (firstPendingSeq uint32) {
	firstPendingSeq = d.state.detach()
	d.players.clear()
	if willResume {
		d.messages.add(Message{Text: "The connection was lost. Trying to get it back…"})
		d.changes.notifyAll()
	}
	return firstPendingSeq
}

func (d *dispatcher) HandleMessage(message protocol.Message) (err error) {
	switch message := message.(type) {
	case *protocol.Column:
		err = d.handleColumn(message)
	case *protocol.Unload:
		d.state.withReplica(func(r *replica.Replica) { r.UnloadColumn(message.Pos, message.Tick) })
	case *protocol.Patch:
		err = d.handlePatch(message)
	case *protocol.Signals:
		err = d.handleSignals(message)
	case *protocol.Result:
		d.handleResult(message)
	case *protocol.Name:
		d.players.setName(message.Player, message.Name)
	case *protocol.Chat:
		d.messages.add(Message(*message))
	case *protocol.Plots:
		d.class.updatePlots(message.Plots)
	case *protocol.PlayerStatus:
		d.class.setStatus(classrules.PlayerStatus(*message))
	case *protocol.Nodes:
		// Package connection keeps the node list.
	default:
		err = fmt.Errorf("unexpected message type %T", message)
	}
	d.changes.notifyAll()
	return err
}

func (d *dispatcher) handleColumn(message *protocol.Column) error {
	column, err := d.cache.UnpackColumn(message.Chunks)
	if err != nil {
		return err
	}
	d.state.withReplica(func(r *replica.Replica) { r.LoadColumn(message.Pos, column) })
	return nil
}

func (d *dispatcher) handlePatch(message *protocol.Patch) error {
	batch, err := d.cache.UnpackBatch(message.Batch)
	if err != nil {
		return err
	}
	d.state.withReplica(func(r *replica.Replica) {
		r.ApplyBatch(batch)
		// Under the lock, no reader can see a block before onBlock has.
		if d.onBlock != nil {
			for pos, block := range batch.Blocks {
				d.onBlock(pos, block)
			}
		}
	})
	return nil
}

func (d *dispatcher) handleSignals(message *protocol.Signals) error {
	frame, err := protocol.UnpackFrame(message.Frame)
	if err != nil {
		return err
	}
	d.state.withReplica(func(r *replica.Replica) { r.ApplyFrame(frame, message.Tick) })
	return nil
}

func (d *dispatcher) handleResult(result *protocol.Result) {
	// The notice comes first, so that it can be read as soon as the receipt has failed.
	if result.Refusal != "" && d.state.isInFlight(result.Seq) {
		d.messages.add(Message{Text: result.Refusal})
	}
	d.state.handleResult(result)
}

func (d *dispatcher) HandleUpdate(conn *connection.Conn, update *protocol.Update) {
	now := time.Now()
	isNewest := d.state.handleUpdate(update, now)
	if isNewest {
		d.players.handleUpdate(update, now, conn.RTT())
		d.changes.notifyAll()
	}
}

func (d *dispatcher) SendInputs(ctx context.Context, conn *connection.Conn) error {
	return d.state.sendInputs(ctx, conn)
}
