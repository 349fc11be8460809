// Package labdata defines the lab data that a server stores and sends to students: a [StudentView] of each lab,
// the player's [Progress] and the [Report] of a check.
//
// It does not parse or check labs. Package gatecraft/logic/lab does, so a client need not link the simulator.
// The JSON field names are a stored format.
package labdata

import (
	"time"

	"gatecraft/world"
)

// StudentView is the part of a lab that a student may see. It excludes the hidden tests and the solution.
type StudentView struct {
	ID    string `json:"ID"`
	Title string `json:"Title"`
	// Instructions has a line break only between paragraphs, so that it can be wrapped to any width.
	Instructions string   `json:"Instructions"`
	Hints        []string `json:"Hints"`
	Inputs       []Pin    `json:"Inputs"`
	Outputs      []Pin    `json:"Outputs"`
	// Allowed lists the gates, clocks and memories that an answer may use. Netlists allows netlist chips too.
	Allowed  []world.Kind `json:"Allowed"`
	Netlists bool         `json:"Netlists"`
	// Heading and Rows are the visible tests, whose first InputColumns columns are inputs.
	// A cell is a number, C for a pulse, or x for an output that is not compared.
	Heading      []string   `json:"Heading"`
	InputColumns int        `json:"InputColumns"`
	Rows         [][]string `json:"Rows"`
	// Size is the size of the plot in blocks, including its floor and the layers above it.
	Size     world.Pos `json:"Size"`
	Progress Progress  `json:"Progress"`
	// Assignment is nil unless the teacher has assigned the lab.
	Assignment *Assignment `json:"Assignment,omitempty"`
	// Template holds the teacher's starting blocks, relative to the plot's corner. If it is nil, the plot starts
	// with the pins alone. [PackStudentViews] encodes it as a packed batch.
	Template *world.Batch `json:"-"`
}

// Pin is a labelled input or output: a switch or a lamp if it has one bit, and otherwise a number or a display.
type Pin struct {
	Name string `json:"Name"`
	Bits int    `json:"Bits"`
}

// InputBlock returns the block that represents p as an input on the starting plot.
func (p Pin) InputBlock() world.Block { return p.newBlock(world.Switch, world.Number) }

// OutputBlock returns the block that represents p as an output on the starting plot.
func (p Pin) OutputBlock() world.Block { return p.newBlock(world.Lamp, world.Display) }

func (p Pin) newBlock(singleBitKind, multiBitKind world.Kind) world.Block {
	if p.Bits == 1 {
		return world.Block{Kind: singleBitKind, Label: p.Name}
	}
	return world.Block{Kind: multiBitKind, Width: uint8(p.Bits), Label: p.Name}
}

// Assignment is one student's status in an assigned lab.
type Assignment struct {
	// Deadline is zero if there is none.
	Deadline time.Time `json:"Deadline"`
	// Status is display text, such as "not submitted" or "passed late".
	Status string `json:"Status"`
	// Receipt is the receipt code of the submission that is graded.
	Receipt string `json:"Receipt"`
}
