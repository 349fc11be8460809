package yosys

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"gatecraft/logic/rtl"
)

// lowerer turns the cells of a netlist into nodes.
type lowerer struct {
	*gatherer
	// isPending marks the outputs of the combinational cells that are not lowered yet.
	isPending []bool
	feedbacks []feedback
	memories  map[*memory]rtl.WordMemory
	// negations has the $neg cells that have been lowered, by the sign bit of their result.
	negations map[net]*cell
}

// feedback is a register that stands for bits in the cells that are lowered before the drivers of bits.
type feedback struct {
	target rtl.WordRegister
	bits   signal
}

// lowerNetlist returns the design for flat, in which each net has at most one driver.
func lowerNetlist(ctx context.Context, flat *netlist) (*rtl.Design, error) {
	combinational, err := sortCells(flat)
	if err != nil {
		return nil, err
	}
	l := &lowerer{
		gatherer:  newGatherer(rtl.NewBuilder(flat.name), flat.netCount),
		isPending: make([]bool, flat.netCount), memories: map[*memory]rtl.WordMemory{}, negations: map[net]*cell{},
	}
	storage := l.declareSources(flat)
	for _, c := range combinational {
		l.markOutputs(c, true)
	}
	for _, c := range combinational {
		if err := l.checkProgress(ctx); err != nil {
			return nil, err
		}
		l.breakLoops(c)
		l.lowerCell(c)
		l.markOutputs(c, false)
	}
	if err := l.connectSinks(ctx, flat, storage); err != nil {
		return nil, err
	}
	return l.Finish(), nil
}

func (l *lowerer) isOverLimit() bool { return l.CountNodes() > maxNodeCount }

func (l *lowerer) checkProgress(ctx context.Context) error {
	if l.isOverLimit() {
		return fmt.Errorf("the design needs more than the limit of %d operations on 64 bits", maxNodeCount)
	}
	return ctx.Err()
}

// listPinNames names the bits of a port from 0 at the lowest, whatever range the port was declared with.
func listPinNames(topPort member[port]) []string {
	if len(topPort.value.Bits) == 1 {
		return []string{topPort.name}
	}
	names := make([]string, len(topPort.value.Bits))
	for index := range names {
		names[index] = fmt.Sprintf("%s[%d]", topPort.name, index)
	}
	return names
}

// declareSources adds the inputs, the memories and the registers, and returns the registers.
func (l *lowerer) declareSources(flat *netlist) (storage []storageSlice) {
	for _, topPort := range flat.ports {
		if topPort.value.Direction == directionInput {
			l.bindSignal(topPort.value.Bits, l.AddInput(listPinNames(topPort)...))
		}
	}
	for _, declared := range flat.memories {
		l.memories[declared] = l.AddMemory(declared.name, declared.Width, declared.Depth, declared.initial)
	}
	for _, c := range flat.cells {
		if c.role == roleStorage {
			storage = append(storage, l.declareStorage(c)...)
		}
	}
	return storage
}

func (l *lowerer) markOutputs(c *cell, isPending bool) {
	for _, output := range c.getOutputs() {
		for _, bit := range output {
			l.isPending[bit] = isPending && !bit.isConstant()
		}
	}
}

// breakLoops adds a feedback register for the inputs of c that are pending, as only those in a loop can be.
func (l *lowerer) breakLoops(c *cell) {
	var bits signal
	for _, input := range c.getInputs() {
		for _, bit := range input {
			if l.isPending[bit] {
				bits = append(bits, bit)
				l.isPending[bit] = false
			}
		}
	}
	if len(bits) == 0 {
		return
	}
	target := l.AddRegister(c.scope.qualifyName(c.definition.name), rtl.Feedback, len(bits), new(big.Int))
	l.bindSignal(bits, target.Value)
	l.feedbacks = append(l.feedbacks, feedback{target: target, bits: bits})
}

func (l *lowerer) lowerCell(c *cell) {
	outputs := c.getOutput()
	if len(c.outputs) > 1 {
		outputs = slices.Concat(c.getOutputs()...)
	}
	switch {
	case len(outputs) == 0:
	case c.role == roleBuffer:
		l.aliasSignal(outputs, c.getSignal("A").resize(len(outputs), c.isSigned()))
	default:
		l.bindSignal(outputs, l.Slice(c.lower(l, c), 0, len(outputs)))
	}
}

// connectSinks connects the registers, the write ports and the outputs.
func (l *lowerer) connectSinks(ctx context.Context, flat *netlist, storage []storageSlice) error {
	for _, loop := range l.feedbacks {
		l.ConnectRegister(loop.target, l.gatherWord(loop.bits), rtl.One)
	}
	for _, slice := range storage {
		if err := l.checkProgress(ctx); err != nil {
			return err
		}
		l.connectStorage(slice)
	}
	for _, c := range flat.cells {
		if c.role == roleMemoryWrite && l.checkProgress(ctx) == nil {
			l.connectMemoryWrite(c)
		}
	}
	for _, topPort := range flat.ports {
		if topPort.value.Direction == directionOutput {
			l.AddOutput(l.gatherWord(topPort.value.Bits), listPinNames(topPort)...)
		}
	}
	return l.checkProgress(ctx)
}
