package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	exampleLine = regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:gatecraft|go run \./cmd/gatecraft) ((?:'[^'\n]*'|[^#>|\n])*)`)
	shellWord   = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

// parseExamples checks each command line in a text, and returns how many there are.
func parseExamples(t *testing.T, where, text string) int {
	lines := exampleLine.FindAllStringSubmatch(text, -1)
	for _, line := range lines {
		args := shellWord.FindAllString(strings.ReplaceAll(line[1], "INVITE", "gatecraft://127.0.0.1/CODE"), -1)
		for i, arg := range args {
			args[i] = strings.Trim(arg, `"'`)
			if strings.HasPrefix(args[i], "$") {
				args[i] = "gatecraft://127.0.0.1/CODE"
			}
		}
		_, err := parseArguments(newParser(t.Context()), slices.DeleteFunc(args, func(arg string) bool { return arg == "&" }))
		if err != nil {
			t.Errorf("%s: gatecraft %s: %v", where, line[1], err)
		}
	}
	return len(lines)
}

func TestCommandsHaveExamplesAndDocs(t *testing.T) {
	t.Parallel()
	reference, err := os.ReadFile("../../docs/commands.md")
	must(t, err)
	for _, command := range newParser(t.Context()).Model.Leaves(false) {
		if parseExamples(t, command.Path(), command.Detail) == 0 {
			t.Errorf("the help of %s has no example", command.Path())
		}
		if !strings.Contains(string(reference), "`"+command.Path()) {
			t.Errorf("docs/commands.md lacks %s", command.Path())
		}
	}
}

func TestManualCommandsAndLinksAreValid(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, block := range regexp.MustCompile("(?s)```(?:sh|console)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			parseExamples(t, page, block[1])
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(string(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(listAnchors(t, target), link[2]) {
				t.Errorf("%s: %s has no heading %s", page, target, link[2])
			}
		}
	}
}

func listAnchors(t *testing.T, page string) (list []string) {
	text, err := os.ReadFile(page)
	must(t, err)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(text), -1) {
		list = append(
			list,
			"#"+strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"),
		)
	}
	return list
}
