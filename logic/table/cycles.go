package table

import "context"

// Cycles is a run of rows that all have the same shape. Each cycle sets the inputs that Set marks, lets the circuit
// run, reads the outputs, and then turns the pins in Clocks on and off again, settling after each.
type Cycles struct {
	Count int
	Pace  Pace
	// Set and Clocks have room for every input, and no pin in common. Clocks is nil if no pin is pulsed.
	Set, Clocks Bits
	// Inputs has len(Set) words for each cycle. The pins that Set does not mark are off in it.
	// If Set is nil, Inputs is too, and all inputs keep their levels.
	Inputs []uint64
	// Outputs has a word for every 64 output pins of each cycle, and the device overwrites it.
	Outputs []uint64
}

// GetInputs returns the levels of the cycle at index.
func (c *Cycles) GetInputs(index int) Bits { return c.Inputs[index*len(c.Set):][:len(c.Set)] }

// GetOutputs returns the outputs of the cycle at index.
func (c *Cycles) GetOutputs(index int) Bits {
	wordCount := len(c.Outputs) / c.Count
	return c.Outputs[index*wordCount:][:wordCount]
}

// Slice returns the cycles from index start up to end. It shares their inputs and outputs.
func (c *Cycles) Slice(start, end int) Cycles {
	outputWords := len(c.Outputs) / c.Count
	part := *c
	part.Count = end - start
	part.Inputs = c.Inputs[start*len(c.Set) : end*len(c.Set)]
	part.Outputs = c.Outputs[start*outputWords : end*outputWords]
	return part
}

// CycleDevice is a device that runs cycles faster than it runs their steps.
type CycleDevice interface {
	Device
	// RunCycles is as the function [RunCycles].
	RunCycles(ctx context.Context, cycles Cycles) (done int, err error)
}

// RunCycles runs cycles, at least one, on device. It returns the number that it completed, and an error as
// [Device.Run] does. The outputs of a cycle that was not completed are undefined.
func RunCycles(ctx context.Context, device Device, cycles Cycles) (done int, err error) {
	if cycleDevice, isCycleDevice := device.(CycleDevice); isCycleDevice {
		return cycleDevice.RunCycles(ctx, cycles)
	}
	return RunCyclesAsSteps(ctx, device, cycles)
}

// RunCyclesAsSteps is [RunCycles] through [Device.Run].
func RunCyclesAsSteps(ctx context.Context, device Device, cycles Cycles) (done int, err error) {
	var pulse []Step
	if cycles.Clocks != nil {
		pulse = AppendPulse(nil, cycles.Clocks)
	}
	stepsPerCycle := 1 + len(pulse)
	steps := make([]Step, 0, cycles.Count*stepsPerCycle)
	for index := range cycles.Count {
		step := Step{Set: cycles.Set, Levels: cycles.GetInputs(index), Pace: cycles.Pace, Read: cycles.GetOutputs(index)}
		steps = append(append(steps, step), pulse...)
	}
	doneSteps, err := device.Run(ctx, steps)
	return doneSteps / stepsPerCycle, err
}
