// Package doctor diagnoses why a link cannot be used to join. It creates no player and writes no file.
package doctor

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"gatecraft/client/userdir"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// Options say what to examine.
type Options struct {
	// Link is the text that the user gave. Code, if set, overrides the code in it.
	Link, Code string
	// Home is as in [client.Options]. It has the fingerprint that the game expects if the link has none.
	Home string
	// Resolver is the system's by default.
	Resolver *net.Resolver
}

// Examine goes through the steps of joining, and stops at the first that fails. The only error is that of ctx.
func Examine(ctx context.Context, options Options) (Report, error) {
	r := Report{Problem: None}
	r.runChecks(ctx, options)
	r.Advice = adviceByProblem[r.Problem]
	return r, ctx.Err()
}

func (r *Report) runChecks(ctx context.Context, options Options) {
	link, err := transport.ParseLink(options.Link)
	link.Code = cmp.Or(options.Code, link.Code)
	if err == nil && link.Code == "" {
		err = errors.New("it has no code")
	}
	if err != nil {
		r.addProblem(BadLink, "The link cannot be used: %v.", err)
		return
	}
	address, err := resolveAddress(ctx, cmp.Or(options.Resolver, net.DefaultResolver), link.Address)
	if err != nil {
		host, _, _ := net.SplitHostPort(link.Address)
		r.addProblem(UnknownName, "This computer cannot find any computer called %q.", host)
		return
	}
	quic, err := transport.NewQUICDialer(address.String())
	if err != nil {
		r.addProblem(NoServer, "This computer does not let Gatecraft use the network: %v.", err)
		return
	}
	defer func() { _ = quic.Close() }() // A failure does not affect the findings.
	conn, fingerprint := r.checkConnectivity(ctx, quic, address)
	if conn == nil {
		if address.Addr().IsLoopback() {
			r.addFinding(
				"%v means this very computer. For a server on another one, the link must have that computer's address.",
				address.Addr(),
			)
		}
		return
	}
	defer conn.Close(protocol.Left, "")
	// As in the game, the code is sent only to the expected server.
	if r.checkFingerprint(link, options.Home, fingerprint) {
		r.checkLogin(ctx, conn, link.Code)
	}
}

// resolveAddress prefers IPv4, as the game does.
func resolveAddress(ctx context.Context, resolver *net.Resolver, address string) (netip.AddrPort, error) {
	if literal, err := netip.ParseAddrPort(address); err == nil {
		return literal, nil
	}
	ctx, cancel := context.WithTimeout(ctx, transport.HandshakeTimeout)
	defer cancel()
	host, port, _ := net.SplitHostPort(address)
	found, err := resolver.LookupIPAddr(ctx, host)
	if err != nil {
		return netip.AddrPort{}, err
	}
	first := found[max(0, slices.IndexFunc(found, func(a net.IPAddr) bool { return a.IP.To4() != nil }))]
	return netip.ParseAddrPort(net.JoinHostPort(first.String(), port))
}

func (r *Report) checkFingerprint(link transport.Link, home, fingerprint string) bool {
	expected := link.Fingerprint
	fingerprintSource := "the link is for"
	if expected == "" {
		var err error
		expected, err = userdir.Directory(home).LoadFingerprint(link.Address)
		if err != nil {
			r.addProblem(OwnFiles, "The game cannot read its list of servers: %v.", err)
			return false
		}
		fingerprintSource = "this computer last joined at that address"
	}
	switch expected {
	case "":
		r.addFinding("The link has no fingerprint, so nothing shows whether this is the right world.")
	case fingerprint:
		r.addFinding("It has the world that %s.", fingerprintSource)
	default:
		r.addProblem(OtherWorld, "Its fingerprint differs: it does not have the world that %s.", fingerprintSource)
	}
	return expected == "" || expected == fingerprint
}

// checkLogin sends a trial hello on conn, to find out whether the server would accept code.
func (r *Report) checkLogin(ctx context.Context, conn transport.Conn, code string) {
	ctx, cancel := context.WithTimeout(ctx, transport.HandshakeTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { conn.Close(protocol.Stalled, "no answer arrived in time") })
	defer stop()
	start := time.Now()
	_, err := conn.Write(protocol.Append(nil, &protocol.Hello{Version: protocol.Version, Code: code, IsDryRun: true}))
	if err == nil {
		_, err = protocol.Read(bufio.NewReader(conn), protocol.MaxServerMessage)
	}
	closeErr, ok := errors.AsType[*protocol.CloseError](err)
	switch {
	case !ok || ctx.Err() != nil:
		r.addProblem(Lost, "The connection was made, but the server's answer did not arrive.")
	case closeErr.Reason == protocol.Left:
		r.RoundTrip = cmp.Or(conn.RTT(), time.Since(start))
		r.addFinding("The version and the code are right, and there is room.")
		r.addFinding("A round trip takes %.1f ms.", r.RoundTrip.Seconds()*1000)
	default:
		refusal, known := refusalsByReason[closeErr.Reason]
		if !known {
			refusal.problem = Refused
			refusal.finding = "The server turns this player away."
		}
		// Quoting escapes any terminal control sequence in the server's text.
		r.addProblem(refusal.problem, "%s It says: %q.", refusal.finding, closeErr.Error())
	}
}

var refusalsByReason = map[protocol.CloseReason]struct {
	problem Problem
	finding string
}{
	protocol.WrongVersion: {WrongVersion, "The server runs another version of Gatecraft."},
	protocol.WrongCode:    {WrongCode, "The version is right, but the server does not accept the code."},
	protocol.Full:         {Full, "The version and the code are right, but the server is full."},
}
