package doctor

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Problem is the reason why a player cannot join. Its values appear in the JSON output.
type Problem string

// The problems, in the order in which they are looked for.
const (
	None         Problem = "none"
	BadLink      Problem = "bad-link"
	UnknownName  Problem = "unknown-name"
	NoServer     Problem = "no-server"
	NotGatecraft Problem = "not-gatecraft"
	// BlockedUDP is the problem only if there is no other, since the game works without UDP.
	BlockedUDP   Problem = "blocked-udp"
	OwnFiles     Problem = "own-files"
	OtherWorld   Problem = "other-world"
	WrongVersion Problem = "wrong-version"
	WrongCode    Problem = "wrong-code"
	Full         Problem = "full"
	Refused      Problem = "refused"
	Lost         Problem = "lost"
)

var adviceByProblem = map[Problem]string{
	None:    "All is well: you can join with this link.",
	BadLink: "Copy the whole link again. If you have only an address and a code, give the code with --code.",
	UnknownName: "Check the spelling, and that you are on the school's network or its VPN. " +
		"Or ask your teacher for a link with the address in numbers.",
	NoServer: "Check the address and the port against your teacher's, that the server is running, and that you " +
		"are on its network and not a guest one. " +
		"If all that is so, a firewall is in the way: the port must be open for UDP and TCP.",
	NotGatecraft: "Check the address and the port against your teacher's: the game's port is not the console's. " +
		"If they are right, a proxy or a sign-in page of this network is in the way.",
	BlockedUDP: "You can play: the game uses TCP by itself, though it may be less smooth. " +
		"To cure it, ask the IT staff to open that port for UDP.",
	OwnFiles:     "Join with the whole link, or repair that file.",
	OtherWorld:   "Ask your teacher for the link again, and use the whole of it.",
	WrongVersion: `Install the same release as your teacher. "gatecraft --version" shows yours.`,
	WrongCode:    "Type the code again, or ask your teacher for a new one.",
	Full:         "Wait for someone to leave, or ask your teacher to raise --max-players.",
	Refused:      "Show this to your teacher.",
	Lost:         "Try again in a moment. If it keeps happening, try another network or a cable.",
}

// Report is what an examination found.
type Report struct {
	Problem Problem `json:"problem"`
	// Findings are sentences, in the order in which they were found. Advice says what to do next.
	Findings []string `json:"findings"`
	Advice   string   `json:"advice"`
	// RoundTrip is 0 unless the player would get in.
	RoundTrip time.Duration `json:"round_trip_ns"`
}

// addFinding appends a sentence, formatted as by [fmt.Sprintf].
func (r *Report) addFinding(format string, args ...any) {
	r.Findings = append(r.Findings, fmt.Sprintf(format, args...))
}

func (r *Report) addProblem(problem Problem, format string, args ...any) {
	r.Problem = problem
	r.addFinding(format, args...)
}

// Print writes the report for a person.
func (r Report) Print(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s\n\n%s\n", strings.Join(r.Findings, "\n"), r.Advice)
	return err
}
