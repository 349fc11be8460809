package admin

import (
	"testing"

	"gatecraft/world/classrules"
)

func TestActionTableCoversEveryAction(t *testing.T) {
	t.Parallel()
	table := newActionTable(Config{}, deleter{})
	for _, spec := range classrules.Actions {
		if table[spec.Action].handle == nil {
			t.Errorf("action %q has no handler", spec.Action)
		}
	}
	if len(table) != len(classrules.Actions) {
		t.Errorf("the table has %d actions, expected %d", len(table), len(classrules.Actions))
	}
}
