// Release builds Gatecraft's archives for Linux, Windows and macOS. Run it in the repository's root:
//
//	go run ./cmd/release v1.0.0
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

// includedPaths is what an archive has beside the program and the licences of its libraries.
var includedPaths = []string{
	"README.md",
	"CHANGELOG.md",
	"LICENSE",
	"docs",
	"assets/examples",
	"assets/labs",
	"assets/presets",
}

type releaseCommand struct {
	Version string   `arg:"" help:"The release's name, such as v1.0.0."`
	Out     string   `default:"dist" placeholder:"DIR" help:"Where the archives go (default ${default})."`
	Targets []string `default:"linux/amd64,linux/arm64,windows/amd64,windows/arm64,darwin/amd64,darwin/arm64" placeholder:"OS/ARCH" help:"What to build for (default ${default})."`
}

func main() {
	command := kong.Parse(&releaseCommand{}, kong.Description("Build Gatecraft's archives, and a file of their "+
		"SHA-256 sums."))
	command.FatalIfErrorf(command.Run())
}

func (r *releaseCommand) Run() error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(r.Version) {
		return fmt.Errorf("%q cannot be part of a file's name: give a version such as v1.0.0", r.Version)
	}
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range r.Targets {
		name, archive, err := r.buildArchive(target)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(r.Out, name))
	}
	return os.WriteFile(filepath.Join(r.Out, "SHA256SUMS"), sums, 0o644)
}

func (r *releaseCommand) buildArchive(target string) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(target, "/")
	runGo := func(args ...string) ([]byte, error) {
		command := exec.Command("go", append(args, "./cmd/gatecraft")...)
		command.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
		command.Stderr = os.Stderr
		return command.Output()
	}
	stagingDirectory, err := os.MkdirTemp("", "gatecraft-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(stagingDirectory) }() // One that stays costs only space.
	name = strings.Join([]string{"gatecraft", r.Version, goos, goarch}, "-")
	directory := filepath.Join(stagingDirectory, name) + string(filepath.Separator)
	if _, err := runGo("build", "-trimpath", "-ldflags", "-s -w -X main.release="+r.Version, "-o", directory); err != nil {
		return "", nil, err
	}
	// A replaced module is a directory of this repository, so it has no third-party licence.
	const format = "{{with .Module}}{{if not (or .Main .Replace)}}{{.Path}} {{.Dir}}{{end}}{{else}}Go {{.Root}}{{end}}"
	modules, err := runGo("list", "-deps", "-f", format)
	if err != nil {
		return "", nil, err
	}
	if err := addDocumentation(directory, string(modules)); err != nil {
		return "", nil, err
	}
	if goos == "windows" {
		archive, err = createZip(os.DirFS(stagingDirectory))
		return name + ".zip", archive, err
	}
	archive, err = createTarGzip(os.DirFS(stagingDirectory))
	return name + ".tar.gz", archive, err
}
