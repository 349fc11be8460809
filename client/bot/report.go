package bot

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Report is the measurements of a swarm. The first five fields cover the whole run, and the rest one measurement
// window.
type Report struct {
	Joined int `json:"joined"`
	// Dropped counts those that joined and are not connected now.
	Dropped int `json:"dropped"`
	// Reasons counts why bots were refused entry or dropped.
	Reasons map[string]int `json:"reasons"`
	// JoinSeconds is the time from the first bot's dial to the last bot's welcome.
	JoinSeconds float64 `json:"join_seconds"`
	// Notes lists the options and actions that the bots could not carry out.
	Notes []string `json:"notes,omitempty"`

	// Seconds is the length of the window.
	Seconds float64 `json:"seconds"`
	// Resumed counts the bots that lost their connection and got it back.
	Resumed int `json:"resumed"`

	// Edits counts blocks placed or broken, and Refused those edits and flips that the server turned down.
	Edits       int    `json:"edits"`
	Flips       int    `json:"flips"`
	Refused     int    `json:"refused"`
	LastRefusal string `json:"last_refusal,omitempty"`
	LampChecks  int    `json:"lamp_checks"`
	LampErrors  int    `json:"lamp_errors"`

	// EditDelayMS is the time from one bot's edit until another receives it, at any distance in view.
	EditDelayMS Spread `json:"edit_delay_ms"`
	// FlipDelayMS is the time from the probe's flip until a bot within 16 blocks shows it.
	FlipDelayMS Spread `json:"flip_delay_ms"`
	// Unseen counts the samples of those two that have not arrived. Each has the time waited so far as its value.
	Unseen int `json:"unseen"`
	// MoveDelayMS is the time from the first step of an idle bot until a bot within 16 blocks shows it.
	MoveDelayMS Spread `json:"move_delay_ms"`
	// PositionErrorNear and PositionErrorFar are the distance between where a bot shows another and its true position,
	// within 16 blocks and beyond.
	PositionErrorNear Spread `json:"position_error_near_blocks"`
	PositionErrorFar  Spread `json:"position_error_far_blocks"`
	// MeanInView is the mean number of other players that a bot shows.
	MeanInView float64 `json:"mean_players_in_view"`

	// SentBytes and ReceivedBytes are totals over all bots, including the transport's overhead.
	SentBytes     uint64 `json:"sent_bytes"`
	ReceivedBytes uint64 `json:"received_bytes"`
	WalkedBlocks  int    `json:"walked_blocks"`
	// InputTicks counts the ticks that fell due for all bots together. LateInputTicks were played a
	// whole tick late or never, which means that the bots' own machine is overloaded. In TerrainWaitTicks
	// a bot stood waiting for terrain.
	InputTicks       int `json:"input_ticks"`
	LateInputTicks   int `json:"late_input_ticks"`
	TerrainWaitTicks int `json:"terrain_wait_ticks"`
}

// Print writes r to w as text. It omits what was not measured.
func (r Report) Print(w io.Writer) error {
	var text strings.Builder
	printLine := func(isIncluded bool, name, value string) {
		if isIncluded {
			fmt.Fprintf(&text, "%-21s%s\n", name, value)
		}
	}
	printSpread := func(name string, s Spread, unit string) {
		printLine(
			s.Count > 0,
			name,
			fmt.Sprintf("p50 %.2f, p99 %.2f, max %.2f %s (%d samples)", s.P50, s.P99, s.Max, unit, s.Count),
		)
	}
	perBot := func(total float64) float64 { return total / max(float64(r.Joined)*r.Seconds, 1e-9) }

	fmt.Fprintf(&text, "%d joined in %.1f s, %d dropped, %d resumed\n", r.Joined, r.JoinSeconds, r.Dropped, r.Resumed)
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		fmt.Fprintf(&text, "%6d  %s\n", r.Reasons[reason], reason)
	}
	printLine(true, "measured for", fmt.Sprintf("%.1f s", r.Seconds))
	printLine(true, "each bot", fmt.Sprintf(
		"sent %.2f kB/s, received %.2f kB/s, walked %.1f blocks/s, saw %.1f players",
		perBot(float64(r.SentBytes))/1000,
		perBot(float64(r.ReceivedBytes))/1000,
		perBot(float64(r.WalkedBlocks)),
		r.MeanInView,
	))
	printLine(
		true,
		"input ticks",
		fmt.Sprintf("%d, of which %d late and %d waiting for terrain", r.InputTicks, r.LateInputTicks, r.TerrainWaitTicks),
	)
	printLine(
		r.Edits+r.Flips > 0,
		"edits",
		fmt.Sprintf("%d and %d flips, of which %d refused", r.Edits, r.Flips, r.Refused),
	)
	printLine(r.LastRefusal != "", "last refusal", r.LastRefusal)
	printLine(r.LampChecks > 0, "lamps", fmt.Sprintf("%d checked, %d wrong", r.LampChecks, r.LampErrors))
	printSpread("edit delay", r.EditDelayMS, "ms")
	printSpread("flip delay", r.FlipDelayMS, "ms")
	printLine(
		r.Unseen > 0,
		"unseen",
		fmt.Sprintf("%d of those samples have not arrived, and stand at the time waited", r.Unseen),
	)
	printSpread("move delay", r.MoveDelayMS, "ms")
	printSpread("position error, near", r.PositionErrorNear, "blocks")
	printSpread("position error, far", r.PositionErrorFar, "blocks")
	for _, note := range r.Notes {
		printLine(true, "note", note)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
