package measure

import "gatecraft/experiments/table"

// From the units of the metrics to those of the columns.
const (
	milli = 1000.0
	kilo  = 1000.0
	mega  = 1_000_000.0
)

// The times of the systems and of logic's stages have a [Spread] each, named after one of these.
const (
	SystemPrefix = "system_"
	StagePrefix  = "stage_"
	// MeanSuffix ends the name of the mean of a time.
	MeanSuffix = "_mean_ms"
)

// Spread is the columns of a distribution.
type Spread struct{ P50, P99, Max, Mean table.Column }

func newSpreadColumns(name, label, unit string) Spread {
	of := func(part string) table.Column {
		return newColumn(name+"_"+part+"_"+unit, label+", "+part+" ("+unit+")")
	}
	return Spread{P50: of("p50"), P99: of("p99"), Max: summarizeByMax(of("max")), Mean: of("mean")}
}

func (s Spread) set(row *table.Row, x distribution, scale float64) {
	s.setRanks(row, x, scale)
	row.SetNumber(s.Mean, scale*x.mean)
}

// setRanks is for the bots' figures, which have no mean.
func (s Spread) setRanks(row *table.Row, x distribution, scale float64) {
	row.SetNumber(s.P50, scale*x.p50)
	row.SetNumber(s.P99, scale*x.p99)
	row.SetNumber(s.Max, scale*x.max)
}

func newColumn(name, label string) table.Column { return table.Column{Name: name, Label: label} }

func summarizeByMax(c table.Column) table.Column {
	c.Worst = true
	return c
}

// System returns the columns of one system's time in a tick.
func System(name string) Spread { return newSpreadColumns(SystemPrefix+name, "System "+name, "ms") }

// Stage returns the columns of the time in a tick of one stage of logic.
func Stage(name string) Spread { return newSpreadColumns(StagePrefix+name, "Stage "+name, "ms") }

// The columns that come from the server. docs/experiments.md defines them.
var (
	Tick          = newSpreadColumns("tick", "Tick", "ms")
	Utilisation   = newColumn("relative_utilisation", "Relative utilisation")
	TickRate      = newColumn("ticks_per_s", "Ticks a second")
	LogicRate     = newColumn("logic_ticks_per_s", "Logic ticks a second")
	SlowedTicks   = summarizeByMax(newColumn("slowed_ticks", "Ticks with a construct slowed"))
	ColumnRate    = newColumn("columns_loaded_per_s", "Columns loaded a second")
	Chunks        = newColumn("chunks", "Chunks in memory")
	ServerCPU     = newColumn("server_cpu_cores", "Server CPU (cores)")
	ServerMemory  = newColumn("server_memory_mb", "Server memory (MB)")
	Sent          = newColumn("sent_kb_per_s", "Sent (kB/s)")
	SentEach      = newColumn("sent_per_player_kb_per_s", "Sent per player (kB/s)")
	Received      = newColumn("received_kb_per_s", "Received (kB/s)")
	ReceivedEach  = newColumn("received_per_player_kb_per_s", "Received per player (kB/s)")
	PacketsEach   = newColumn("sent_per_player_packets_per_s", "Packets a second to each player")
	BoundScale    = newColumn("conit_looseness", "Looseness of the bounds")
	Area          = newColumn("consistency_area_s2", "Consistency area (s²)")
	NearStaleness = newSpreadColumns("staleness_near", "Wait in the server, within 16 blocks", "ms")
	FarStaleness  = newSpreadColumns("staleness_far", "Wait in the server, farther off", "ms")
)

// The columns that come from the bots and from this machine.
var (
	EditDelay   = newSpreadColumns("edit_delay", "Edit delay", "ms")
	FlipDelay   = newSpreadColumns("flip_delay", "Flip delay", "ms")
	MoveDelay   = newSpreadColumns("move_delay", "Move delay", "ms")
	EditSamples = newColumn("edit_delay_samples", "Sightings timed")
	NearError   = newSpreadColumns("position_error_near", "Position error within 16 blocks", "blocks")
	FarError    = newSpreadColumns("position_error_far", "Position error farther off", "blocks")
	JoinTime    = newColumn("join_s", "Time for all to join (s)")
	NotJoined   = summarizeByMax(newColumn("not_joined", "Not joined"))
	Dropped     = summarizeByMax(newColumn("dropped", "Dropped"))
	dropReasons = newColumn("drop_reasons", "")
	TerrainWait = newColumn("terrain_wait_share", "Share of time waiting for terrain")
	LateInput   = newColumn("late_input_share", "Share of bots' input late")
	BotsCPU     = newColumn("bots_cpu_cores", "Bots' CPU (cores)")
	BotsMemory  = newColumn("bots_memory_mb", "Bots' memory (MB)")
	// With the in-process transport these two stand in place of the server's and the bots'.
	SharedCPU    = newColumn("server_and_bots_cpu_cores", "Server and bots, CPU (cores)")
	SharedMemory = newColumn("server_and_bots_memory_mb", "Server and bots, memory (MB)")
	MachineCPU   = newColumn("machine_cpu_cores", "Whole machine's CPU (cores)")
)
