package labdata_test

import (
	"reflect"
	"testing"

	"gatecraft/world"
	"gatecraft/world/labdata"
)

func newView() labdata.StudentView {
	return labdata.StudentView{
		ID:           "sample",
		Inputs:       []labdata.Pin{{Name: "A", Bits: 1}, {Name: "B", Bits: 4}},
		Outputs:      []labdata.Pin{{Name: "Y", Bits: 1}},
		Heading:      []string{"A", "Y"},
		InputColumns: 1,
		Rows:         [][]string{{"0", "1"}},
		Size:         world.Pos{X: 20, Y: 5, Z: 13},
	}
}

func TestStartPlacesFloorAndPins(t *testing.T) {
	start := newView().Start()
	if start.Size() != 20*5*13 {
		t.Errorf("Start sets %d cells, expected all %d", start.Size(), 20*5*13)
	}
	for pos, expected := range map[world.Pos]world.Block{
		{X: 19, Z: 12}:      {Kind: world.Stone},
		{X: 1, Y: 1, Z: 4}:  {Kind: world.Switch, Label: "A"},
		{X: 1, Y: 1, Z: 8}:  {Kind: world.Number, Width: 4, Label: "B"},
		{X: 18, Y: 1, Z: 6}: {Kind: world.Lamp, Label: "Y"},
		{X: 9, Y: 1, Z: 6}:  {},
	} {
		if actual := start.At(pos); actual != expected {
			t.Errorf("block at %v is %+v, expected %+v", pos, actual, expected)
		}
	}
}

func TestStudentViewSurvivesEncoding(t *testing.T) {
	expected := []labdata.StudentView{newView()}
	data, err := labdata.PackStudentViews(expected)
	if err != nil {
		t.Fatal(err)
	}
	if actual, err := labdata.UnpackStudentViews(data); !reflect.DeepEqual(actual, expected) {
		t.Errorf("views %+v and error %v, expected %+v", actual, err, expected)
	}
}

func TestUnpackRejectsMalformedView(t *testing.T) {
	for name, corrupt := range map[string]func(*labdata.StudentView){
		"oversized plot":  func(v *labdata.StudentView) { v.Size.X = labdata.MaxSide + 1 },
		"too many inputs": func(v *labdata.StudentView) { v.InputColumns = 3 },
		"short row":       func(v *labdata.StudentView) { v.Rows[0] = nil },
		"unknown kind":    func(v *labdata.StudentView) { v.Allowed = []world.Kind{world.KindCount} },
	} {
		view := newView()
		corrupt(&view)
		data, err := labdata.PackStudentViews([]labdata.StudentView{view})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := labdata.UnpackStudentViews(data); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestProgressKeepsBestPass(t *testing.T) {
	var progress labdata.Progress
	for _, report := range []labdata.Report{
		{},
		{Passed: true, Gates: 9, Delay: 2},
		{Passed: true, Gates: 5, Delay: 3},
		{Passed: true, Gates: 6, Delay: 1},
		{},
	} {
		progress = progress.After(report)
	}
	if expected := (labdata.Progress{Attempts: 5, Passed: true, Gates: 5, Delay: 3}); progress != expected {
		t.Errorf("progress is %+v, expected %+v", progress, expected)
	}
}
