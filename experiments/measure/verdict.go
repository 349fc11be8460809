package measure

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gatecraft/experiments/table"
)

// A supported load keeps within these at p99, in milliseconds.
const (
	TickLimit      = 50
	EditDelayLimit = 250
)

var limits = []struct {
	column table.Column
	max    float64
}{
	{Tick.P99, TickLimit}, {EditDelay.P99, EditDelayLimit}, {NotJoined, 0}, {Dropped, 0}, {SlowedTicks, 0},
	// Past these the bots have not put the load on the server that they were meant to.
	{LateInput, 0.05}, {TerrainWait, 0.05},
}

// writeVerdict records in row whether its load was supported and, if not, the reason.
func writeVerdict(row *table.Row) {
	var reasons []string
	for _, limit := range limits {
		switch x := row.Number(limit.column); {
		case math.IsNaN(x):
			reasons = append(reasons, limit.column.Name+" is missing")
		case x > limit.max:
			reasons = append(reasons, fmt.Sprintf("%s is %s (limit %g)", limit.column.Name, row.Text(limit.column), limit.max))
		}
	}
	row.Set(table.Supported, strconv.FormatBool(len(reasons) == 0))
	if why := row.Text(dropReasons); why != "" && len(reasons) > 0 {
		reasons = append(reasons, why)
	}
	row.Set(table.Reason, strings.Join(reasons, "; "))
}
