package login

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/classroom"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	errWrongCode = &protocol.CloseError{
		Reason: protocol.WrongCode,
		Text:   "the join code is wrong: copy the link or the code again",
	}
	errTeacherLinkRequired = &protocol.CloseError{
		Reason: protocol.WrongCode,
		Text:   "this takes the teacher's link, not the invite: it is in the file teacher.link in the world's folder",
	}
	errTrialSucceeded = &protocol.CloseError{Reason: protocol.Left, Text: "this was only a trial, and all is well"}
)

func newRefusal(reason protocol.CloseReason, err error) *protocol.CloseError {
	return &protocol.CloseError{Reason: reason, Text: err.Error()}
}

// authenticate sets s.Author and s.Name from hello, or refuses s. It returns the zero person for a tool.
func (l *Service) authenticate(
	ctx context.Context, s *session.Session, hello *protocol.Hello,
) (classroom.Person, *protocol.CloseError) {
	attempt, refusal := l.checkHello(ctx, hello, s.Peer())
	if refusal != nil {
		return classroom.Person{}, refusal
	}
	s.Author = engine.Author{
		Session: engine.SessionID(hello.Session),
		Player:  world.SystemPlayerID,
		Role:    classrules.Teacher,
	}
	if hello.Name == "" && attempt.Teacher {
		return classroom.Person{}, nil
	}
	person, err := l.admitPerson(attempt, s.Peer())
	if errors.Is(err, classroom.ErrBanned) {
		return person, newRefusal(protocol.Kicked, err)
	}
	if err != nil {
		return person, newRefusal(protocol.BadName, err)
	}
	s.Author.Player = person.Player
	s.Author.Role = person.Role
	s.Name = truncateName(person.Name)
	return person, nil
}

// checkHello validates the version and the code of hello, which came from address, and checks that there is room.
func (l *Service) checkHello(
	ctx context.Context, hello *protocol.Hello, address string,
) (attempt classroom.LoginAttempt, refusal *protocol.CloseError) {
	if hello.Version != protocol.Version {
		err := fmt.Errorf("the server speaks version %d of the protocol and this client version %d: "+
			"use the same release of Gatecraft on both", protocol.Version, hello.Version)
		return attempt, newRefusal(protocol.WrongVersion, err)
	}
	if refusal := l.codeLimiter.waitForTurn(ctx, address); refusal != nil {
		return attempt, refusal
	}
	settings := l.config.Store.Settings()
	person, isPersonalCode := l.config.Class.FindByCode(hello.Code)
	attempt = classroom.LoginAttempt{
		Player:  person.Player,
		Name:    strings.Join(strings.Fields(hello.Name), " "),
		Key:     hello.Key[:],
		Teacher: transport.IsSameCode(hello.Code, settings.TeacherCode),
		Trusted: l.config.IsPrivate,
		Time:    time.Now(),
	}
	isInvite := !attempt.Teacher && !isPersonalCode
	if isInvite && !transport.IsSameCode(hello.Code, settings.JoinCode) {
		l.codeLimiter.recordFailure(address)
		return attempt, errWrongCode
	}
	if person.Banned {
		return attempt, newRefusal(protocol.Kicked, classroom.ErrBanned)
	}
	// A known player may be staff, or may replace their own session, so the registry decides on those.
	isNewName := isInvite && !l.config.Store.HasPlayerName(attempt.Name)
	isOfflineTrial := hello.IsDryRun && !attempt.Teacher && l.config.Sessions.FindPlayer(person.Player) == nil
	switch fullError := l.checkCapacity(); {
	case fullError != nil && (isNewName || isOfflineTrial):
		return attempt, fullError
	case hello.IsDryRun:
		return attempt, errTrialSucceeded
	case hello.Name == "" && isInvite:
		return attempt, errTeacherLinkRequired
	default:
		return attempt, nil
	}
}

// checkCapacity returns a refusal if no node has room for another student.
func (l *Service) checkCapacity() *protocol.CloseError {
	fullError := l.config.Sessions.CheckCapacity()
	if fullError != nil && l.config.Placement.HasRoomOnAnyNode() {
		return nil
	}
	return fullError
}

// admitPerson is [classroom.Class.Admit] for an attempt from address. The limits on names apply only to new names
// that come with the invite, so a known player can join however many names the world has.
func (l *Service) admitPerson(attempt classroom.LoginAttempt, address string) (classroom.Person, error) {
	if attempt.Player != 0 {
		return l.config.Class.Admit(attempt)
	}
	if err := validateName(attempt.Name); err != nil {
		return classroom.Person{}, err
	}
	if attempt.Teacher || attempt.Trusted || l.config.Store.HasPlayerName(attempt.Name) {
		return l.config.Class.Admit(attempt)
	}
	if count := l.config.Store.CountNames(attempt.Key); count >= MaxNamesPerClient {
		return classroom.Person{}, fmt.Errorf("this computer has taken %d names in this world, and may take %d: "+
			"join with one of those, or ask the teacher for a personal code", count, MaxNamesPerClient)
	}
	if !l.nameLimiter.hasAllowance(address) {
		return classroom.Person{}, errTooManyNames
	}
	person, err := l.config.Class.Admit(attempt)
	if err == nil {
		l.nameLimiter.recordName(address, l.config.Placement.GetCapacity())
	}
	return person, err
}

func validateName(name string) error {
	// Unprintable characters would let one name impersonate another.
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return errors.New("a name must be made of characters that show")
	}
	return world.CheckText("a name", name, protocol.MaxNameBytes)
}

// truncateName shortens a roster's name to [protocol.MaxNameBytes], with an ellipsis.
func truncateName(name string) string {
	const ellipsis = "…"
	if len(name) <= protocol.MaxNameBytes {
		return name
	}
	return strings.ToValidUTF8(name[:protocol.MaxNameBytes-len(ellipsis)], "") + ellipsis
}
