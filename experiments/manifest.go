package experiments

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"gatecraft/experiments/report"
)

// properties are named values. Those that do not apply are left out.
type properties map[string]string

func (f properties) add(name, value string) {
	if value != "" && value != "0" && value != "0s" {
		f[name] = value
	}
}

func (c Changes) listProperties() properties {
	f := properties{}
	f.add("model", c.Model)
	f.add("area", strconv.Itoa(c.Area))
	f.add("radius", strconv.Itoa(c.Radius))
	f.add("logic-interval", c.LogicInterval.String())
	f.add("conit-policy", string(c.Policy))
	f.add("conit-budget", strconv.Itoa(c.Budget))
	return f
}

func (f properties) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name+": "+f[name])
	}
	return strings.Join(parts, "; ")
}

// listDifferences names each value that differs from the earlier one.
func (f properties) listDifferences(previous properties) (found []string) {
	both := properties{}
	maps.Copy(both, f)
	maps.Copy(both, previous)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if f[name] != previous[name] {
			found = append(
				found,
				fmt.Sprintf("%s was %s and is now %s", name, cmp.Or(previous[name], "not set"), cmp.Or(f[name], "not set")),
			)
		}
	}
	return found
}

// manifest says how the rows of one CSV file came about.
type manifest struct {
	Experiment string `json:"experiment"`
	Commit     string `json:"commit"`
	// Program is the hash of the executable, which tells builds apart even where the commit does not.
	Program  string     `json:"program_sha256"`
	Seed     int64      `json:"seed"`
	Settings properties `json:"settings"`
	Changes  properties `json:"changes_to_loads,omitempty"`
	Machine  properties `json:"machine"`
	Started  time.Time  `json:"started"`
	Updated  time.Time  `json:"updated"`
	// RemainingRuns counts the runs that the latest sweep has not measured.
	RemainingRuns int `json:"runs_left"`
	// BotsCPU has the median for each point.
	BotsCPU map[string]float64 `json:"bots_cpu_cores"`
}

// listDifferences lists what keeps rows made under this manifest from joining those of an older one.
func (m manifest) listDifferences(old manifest) []string {
	origin := func(m manifest) properties {
		return properties{"seed": fmt.Sprint(m.Seed), "the program's hash": fmt.Sprintf("%.12s", m.Program)}
	}
	return slices.Concat(
		m.Settings.listDifferences(old.Settings), m.Changes.listDifferences(old.Changes),
		origin(m).listDifferences(origin(old)), m.Machine.listDifferences(old.Machine),
	)
}

func (m manifest) listFacts() []report.Fact {
	list := []report.Fact{
		{Name: "Commit", Value: m.Commit},
		{Name: "Program's SHA-256", Value: m.Program},
		{Name: "Seed", Value: fmt.Sprintf("%d for the first repeat, and one more for each after it", m.Seed)},
		{Name: "Settings", Value: m.Settings.String()},
		{Name: "Machine", Value: m.Machine.String()},
		{Name: "Measured", Value: m.Started.Format(time.RFC3339) + " to " + m.Updated.Format(time.RFC3339)},
	}
	if cores := slices.Sorted(maps.Values(m.BotsCPU)); len(cores) > 0 {
		list = append(
			list,
			report.Fact{
				Name:  "Bots' own CPU",
				Value: fmt.Sprintf("%.2f to %.2f cores, by point", cores[0], cores[len(cores)-1]),
			},
		)
	}
	return list
}

// newManifest holds what all experiments of one command share.
func newManifest(ctx context.Context, s Settings) (m manifest, err error) {
	m = manifest{
		Commit:   readCommit(ctx),
		Seed:     s.Seed,
		Machine:  describeMachine(),
		Settings: properties{"quick": strconv.FormatBool(s.Quick)},
	}
	if s.Server != nil {
		players, started, err := s.Server.Inspect(ctx)
		if err != nil {
			return m, err
		}
		// The link itself holds a code that lets its reader in.
		maps.Copy(
			m.Settings,
			properties{"server": s.Server.Link.Address, "server-started": started, "other-players": strconv.Itoa(players)},
		)
	}
	m.Program, err = hashProgram()
	return m, err
}

func hashProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// readCommit prefers the stamp in the program. "go run" and -buildvcs=false leave
// none, and then it asks git about the directory that the program was built from.
func readCommit(ctx context.Context) string {
	const modified = ", with uncommitted changes"
	stamp := properties{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			stamp[setting.Key] = setting.Value
		}
	}
	if revision := stamp["vcs.revision"]; stamp["vcs.modified"] == "true" {
		return revision + modified
	} else if revision != "" {
		return revision
	}
	_, source, _, _ := runtime.Caller(0)
	git := func(args ...string) string {
		cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
		cmd.Dir = filepath.Dir(source)
		out, _ := cmd.Output() // With no git or no checkout there is no answer.
		return strings.TrimSpace(string(out))
	}
	revision := git("rev-parse", "--verify", "HEAD")
	if revision == "" {
		return "unknown: the program has no stamp, and its checkout is not here"
	}
	if git("status", "--porcelain") != "" {
		revision += modified
	}
	return revision + " (the checkout as the sweep began: the program has no stamp)"
}

func describeMachine() properties {
	f := properties{
		"system": runtime.GOOS + "/" + runtime.GOARCH,
		"go":     runtime.Version(),
		"cores":  strconv.Itoa(runtime.NumCPU()),
	}
	f.add("processor", readProcField("/proc/cpuinfo", "model name"))
	f.add("memory", readProcField("/proc/meminfo", "MemTotal"))
	f.add("GOMAXPROCS", strconv.Itoa(runtime.GOMAXPROCS(0)))
	for _, name := range []string{"GOGC", "GOMEMLIMIT"} {
		f.add(name, os.Getenv(name))
	}
	return f
}

// readProcField returns the value of a line "name: value" in a file under /proc, or "" on other systems.
func readProcField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
