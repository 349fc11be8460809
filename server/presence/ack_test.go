package presence_test

import (
	"testing"

	"gatecraft/world/classrules"
)

func TestAckConfirmsOnlyAcceptedRequests(t *testing.T) {
	f := startServer(t)
	program := f.joinVisitor("Rover", `,"x":1,"z":1`)

	// The requests without "ack" get no reply, so the first one has ref 3.
	program.send(`{"type":"move","x":2,"ref":1}`).send(`{"type":"say","text":"hello","ref":2}`)
	reply := program.send(`{"type":"move","x":5,"ref":3,"ack":true}`).expectMessage("ack")
	if reply.Ref != 3 || reply.You.X != 5 || reply.You.ID != program.self.ID || reply.You.Name != "Rover" {
		t.Errorf("the ack is %+v, expected ref 3 and Rover at x 5", reply)
	}

	f.executeAction(classrules.Freeze)
	if reply := program.send(`{"type":"move","x":9,"ref":4,"ack":true}`).expectMessage("error"); reply.Ref != 4 {
		t.Errorf("the error has ref %d, expected 4", reply.Ref)
	}
	reply = program.send(`{"type":"say","text":"hello","ref":5,"ack":true}`).expectMessage("ack")
	if reply.Ref != 5 || reply.You.X != 5 {
		t.Errorf("the ack is %+v, expected ref 5 and x 5", reply)
	}
}
