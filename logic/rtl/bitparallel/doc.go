// Package bitparallel evaluates an [rtl.Design] 256 times at once, with one evaluation in each bit of a vector. That
// bit position is called a lane.
//
// A lane holds either a row of inputs of a design without state, for which [Accelerate] returns a device, or a copy of
// any design, for which [Compile] returns a program and [Program.NewCopies] the state.
//
// Compilation splits every word into bits and every operation into AND and XOR gates, which is known as bit-blasting.
// It then turns the gates into instructions on vectors. Shifts and masks cost nothing in this form, but multipliers
// and memories cost much more than in package machine, so a design that would be slower here is refused.
//
// The inner loops use AVX2 where the processor has it. The build tag purego selects their portable forms.
package bitparallel
