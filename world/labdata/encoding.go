package labdata

import (
	"encoding/json"
	"errors"
	"slices"

	"gatecraft/world"
)

// encodedView is the JSON form of a StudentView, with its Template as a packed batch.
type encodedView struct {
	StudentView
	PackedTemplate []byte `json:"Given,omitempty"`
}

// PackStudentViews encodes views for a client.
func PackStudentViews(views []StudentView) ([]byte, error) {
	encoded := make([]encodedView, len(views))
	for i, view := range views {
		encoded[i].StudentView = view
		if view.Template != nil {
			encoded[i].PackedTemplate = view.Template.Pack()
		}
	}
	return json.Marshal(encoded)
}

// UnpackStudentViews decodes and validates the output of [PackStudentViews].
func UnpackStudentViews(data []byte) (views []StudentView, err error) {
	var encoded []encodedView
	if err := json.Unmarshal(data, &encoded); err != nil {
		return nil, err
	}
	for _, view := range encoded {
		if !view.isWellFormed() {
			return nil, errors.New("the server sent a lab that this version cannot show")
		}
		if view.PackedTemplate != nil {
			view.Template, err = world.UnpackBatch(view.PackedTemplate, world.MaxBatchBytes)
			if err != nil {
				return nil, err
			}
		}
		views = append(views, view.StudentView)
	}
	return views, nil
}

func (v StudentView) isWellFormed() bool {
	return min(v.Size.X, v.Size.Y, v.Size.Z) > 0 && max(v.Size.X, v.Size.Y, v.Size.Z) <= MaxSide &&
		v.InputColumns >= 0 && v.InputColumns <= len(v.Heading) &&
		!slices.ContainsFunc(v.Allowed, func(kind world.Kind) bool { return kind >= world.KindCount }) &&
		!slices.ContainsFunc(v.Rows, func(row []string) bool { return len(row) != len(v.Heading) })
}
