package assets

import (
	"embed"
	"io/fs"
)

//go:embed labs/*.toml
var labs embed.FS

// Labs returns the directory of the built-in labs, whose names put them in course order.
func Labs() fs.FS {
	directory, err := fs.Sub(labs, "labs")
	if err != nil {
		panic(err) // The compiler has checked that the folder is embedded.
	}
	return directory
}
