package connection_test

import (
	"bytes"
	"errors"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

func TestManagerResumesSameSession(t *testing.T) {
	server := startNode(t)
	s := startSession(t, server.address, "")
	first := s.acceptLogin(t, server, false)
	manager := receive(t, s.managers)
	first.Close(protocol.Stalled, "stalled")
	second := s.acceptLogin(t, server, true)

	expected := *first.hello
	expected.Resuming = true
	expected.FirstPendingSeq = pendingSeq
	expected.NoRedirect = true
	if *second.hello != expected || first.hello.Key == [protocol.KeyBytes]byte{} {
		t.Errorf("second hello is %+v, expected %+v with a key", *second.hello, expected)
	}
	if status := manager.Status(); !status.IsConnected || status.ResumeCount != 1 || status.LastLoss == nil {
		t.Errorf("status is %+v, expected one resumed loss", status)
	}
}

func TestManagerEndsOnPermanentError(t *testing.T) {
	server := startNode(t)
	s := startSession(t, server.address, "")
	s.acceptLogin(t, server, false).Close(protocol.WrongCode, "revoked")
	err := receive(t, s.result)
	if closeErr, ok := errors.AsType[*protocol.CloseError](err); !ok || closeErr.Reason != protocol.WrongCode {
		t.Errorf("error %v, expected the server's refusal", err)
	}
	isSent := receive(t, s.managers).Send(protocol.Append(nil, &protocol.Chat{Text: "hello"}))
	if isSent {
		t.Error("Send succeeded without a connection")
	}
}

func TestManagerReassemblesFragments(t *testing.T) {
	server := startNode(t)
	s := startSession(t, server.address, "")
	accepted := s.acceptLogin(t, server, false)
	expected := bytes.Repeat([]byte("data"), protocol.FragmentBytes)
	stream, rest := protocol.AppendFragments(nil, expected)
	_, err := accepted.Write(protocol.Append(stream, &protocol.Result{Seq: 1, Data: rest}))
	must(t, err)
	if result, ok := receive(t, s.messages).(*protocol.Result); !ok || !bytes.Equal(result.Data, expected) {
		t.Errorf("the first message is not a result with the %d bytes that were sent", len(expected))
	}
}

func TestManagerFailsOverFromSilentNode(t *testing.T) {
	silent := startNode(t)
	other := startNode(t)
	s := startSession(t, silent.address, "")
	s.acceptLogin(t, silent, false).send(t, &protocol.Nodes{Addresses: []string{other.address}})
	if hello := s.acceptLogin(t, other, true).hello; !hello.Resuming || hello.NoRedirect {
		t.Errorf("hello is %+v, expected Resuming and not Placed", hello)
	}
	if address := receive(t, s.managers).Address(); address != other.address {
		t.Errorf("address is %s, expected %s", address, other.address)
	}
}

func TestOpenFollowsRedirect(t *testing.T) {
	entry := startNode(t)
	target := startNode(t)
	s := startSession(t, entry.address, "")
	receive(t, entry.logins).Close(protocol.Moved, "", target.address)
	if hello := s.acceptLogin(t, target, false).hello; !hello.NoRedirect {
		t.Errorf("hello is %+v, expected Placed", hello)
	}
}

func TestOpenRetriesAfterServerFailure(t *testing.T) {
	server := startNode(t)
	s := startSession(t, server.address, identity.Fingerprint())
	receive(t, server.logins).Close(protocol.Failed, "try again")
	if hello := s.acceptLogin(t, server, false).hello; hello.Resuming {
		t.Errorf("hello is %+v, expected a first connection", hello)
	}
}

func TestOpenRejectsWrongFingerprint(t *testing.T) {
	server := startNode(t)
	s := startSession(t, server.address, transport.NewIdentity().Fingerprint())
	if err := receive(t, s.result); !errors.Is(err, transport.ErrWrongServer) || len(server.logins) != 0 {
		t.Errorf("error %v after %d hellos, expected ErrWrongServer and none", err, len(server.logins))
	}
}
