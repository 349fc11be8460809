package export

import (
	"archive/zip"
	"encoding/json"
	"io"
	"time"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// archive writes compressed files that are dated now.
type archive struct{ *zip.Writer }

func (a archive) createFile(name string) (io.Writer, error) {
	return a.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
}

func (a archive) addBlueprint(name string, blocks *world.Batch) error {
	w, err := a.createFile(name)
	if err != nil {
		return err
	}
	return blueprint.Write(w, blocks, blocks.Bounds())
}

func addJSON[T any](a archive, name string, value T) error {
	w, err := a.createFile(name)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
