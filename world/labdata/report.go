package labdata

import "time"

// Report is the result of a check. Of the hidden tests it holds only counts.
type Report struct {
	Passed bool `json:"Passed"`
	// Problem, unless it is empty, is a sentence that says why the tests could not all run, or that nothing is built.
	Problem  string    `json:"Problem"`
	Failures []Failure `json:"Failures"`
	// HiddenFailed is the number of hidden rows that failed, out of HiddenRows.
	HiddenFailed int `json:"HiddenFailed"`
	HiddenRows   int `json:"HiddenRows"`
	// Gates and Delay are set for a pass. Both count gates and flip-flops, in chips too, but not the chips themselves.
	Gates int `json:"Gates"`
	Delay int `json:"Delay"`
	// Receipt is set by the server for a submission.
	Receipt *Receipt `json:"Receipt,omitempty"`
}

// Receipt is the proof of a submission.
type Receipt struct {
	Code string    `json:"Code"`
	Time time.Time `json:"Time"`
	Late bool      `json:"Late"`
}

// Failure is a visible row that failed. Wrong may be empty if the circuit did not settle in that row.
type Failure struct {
	// Row is an index into [StudentView.Rows].
	Row    int        `json:"Row"`
	Inputs []Value    `json:"Inputs"`
	Wrong  []Mismatch `json:"Wrong"`
}

// Value is an input, as the table's text and as a number. Number is 0 for a pulse, C.
type Value struct {
	Name   string `json:"Name"`
	Text   string `json:"Text"`
	Number uint64 `json:"Number"`
}

// Mismatch is an output whose actual value differs from the expected one.
type Mismatch struct {
	Name     string `json:"Name"`
	Expected string `json:"Expected"`
	Actual   string `json:"Actual"`
}
