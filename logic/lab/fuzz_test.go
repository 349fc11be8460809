package lab_test

import (
	"io/fs"
	"strings"
	"testing"

	"gatecraft/assets"
	"gatecraft/logic/lab"
	"gatecraft/world/labdata"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	names, _ := fs.Glob(assets.Labs(), "*.toml")
	for _, name := range names {
		if text, _ := fs.ReadFile(assets.Labs(), name); len(text) < 2500 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		l, err := lab.Parse("f.toml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f.toml") {
				t.Errorf("the fault names no file: %v", err)
			}
			return
		}
		packed, err := labdata.PackStudentViews([]labdata.StudentView{l.StudentView()})
		if err == nil {
			_, err = labdata.UnpackStudentViews(packed)
		}
		if err == nil {
			err = l.StudentView().Start().Check()
		}
		if err != nil {
			t.Errorf("the lab cannot be given to a student: %v", err)
		}
		_, _ = l.Verify(t.Context())
	})
}
