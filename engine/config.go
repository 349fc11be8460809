package engine

import (
	"cmp"

	"gatecraft/ecs"
	"gatecraft/logic"
	"gatecraft/logic/speculation"
	"gatecraft/world/classrules"
)

// The names that [Config.TimeStage] receives.
const (
	StageRewire   = "rewire"
	StageEvaluate = "evaluate"
	StagePublish  = "publish"
)

// Config holds the settings of an Engine.
type Config struct {
	// Workers is the number of cores that logic may use.
	Workers int
	// NoLogic shows viewers no signal on wires and lamps, and refuses probes.
	NoLogic bool
	// Speculation configures the precomputation of heavy constructs: see [Inputs.SpeculationReplies].
	Speculation speculation.Config
	// InlineCompileCost is the size, in devices, of the largest recompile that a step does by itself. A larger one
	// becomes a [Job]. 0 stands for [logic.DefaultInlineCost].
	InlineCompileCost int
	// Plots, if the world has any, each get a share of logic time. Otherwise each builder does.
	Plots classrules.Grid
	// ChipMemory, unless it is 0, bounds the memory of all chips in the world, in bytes.
	ChipMemory int64
	// MaxWorldParts, unless it is 0, bounds the parts that all players together place in a world without plots.
	MaxWorldParts int
	// TimeSystem, if set, times each phase of the schedule.
	TimeSystem ecs.Timer
	// TimeStage, if set, times each stage of logic.
	TimeStage ecs.Timer
}

func (c *Config) setDefaults() {
	c.InlineCompileCost = cmp.Or(c.InlineCompileCost, logic.DefaultInlineCost)
	if c.TimeSystem == nil {
		c.TimeSystem = ecs.Untimed
	}
	if c.TimeStage == nil {
		c.TimeStage = ecs.Untimed
	}
}
