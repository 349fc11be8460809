package console

import (
	"bytes"
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"gatecraft/server/classroom/names"
)

const htmlContentType = "text/html; charset=utf-8"

//go:embed layout.html pages static
var embeddedFiles embed.FS

var templateFunctions = template.FuncMap{
	// when is rewritten by the script, in the browser's time zone.
	"when": func(timestamp time.Time) template.HTML {
		return template.HTML(
			fmt.Sprintf(
				`<time datetime="%s">%s</time>`,
				timestamp.UTC().Format(time.RFC3339),
				timestamp.UTC().Format("2 Jan 15:04 MST"),
			),
		)
	},
	"bytes":    func(count int64) string { return humanize.Bytes(uint64(count)) },
	"count":    func(count int) string { return humanize.Comma(int64(count)) },
	"ms":       func(duration time.Duration) string { return fmt.Sprintf("%.1f ms", duration.Seconds()*1000) },
	"sentence": formatSentence,
	// newRequestID is called by the field that addRequestIDFields adds.
	"newRequestID": rand.Text,
	// letterReplacements lets the script fold names as the server does.
	"letterReplacements": func() (string, error) {
		table, err := json.Marshal(names.CopyReplacements())
		return string(table), err
	},
}

// getTemplates returns the result of [parseTemplates], which it calls once.
var getTemplates = sync.OnceValue(parseTemplates)

// parseTemplates returns each file of pages/, joined to the layout, by its name without the extension.
func parseTemplates() map[string]*template.Template {
	templates := map[string]*template.Template{}
	pagePaths, _ := fs.Glob(embeddedFiles, "pages/*.html")
	for _, pagePath := range pagePaths {
		page := template.New("").Funcs(templateFunctions)
		for _, file := range []string{"layout.html", pagePath} {
			text, _ := embeddedFiles.ReadFile(file) // Both are embedded.
			template.Must(page.New(file).Parse(addRequestIDFields(text)))
		}
		templates[strings.TrimSuffix(path.Base(pagePath), ".html")] = page
	}
	return templates
}

// pageData is the argument of the template "main" in one file of pages/.
// TestTemplatesMatchPageData type-checks each file against its implementation.
type pageData interface {
	// getTemplateName returns the file's name without the extension.
	getTemplateName() string
}

type messagePageData struct{ Title, Text string }

func (messagePageData) getTemplateName() string { return "message" }

// layoutData is the argument of the template "layout".
type layoutData struct {
	Title, World, Path string
	Navigation         []Route
	// Alerts are shown on every page.
	Alerts []error
	// RegradedLabs has the titles of the labs whose marks changed without a command of the teacher's.
	RegradedLabs []string
	Page         pageData
}

// renderPage writes page inside the layout, with the status 200.
func (c *console) renderPage(w http.ResponseWriter, r *http.Request, title string, page pageData) error {
	return c.renderWithStatus(w, r, http.StatusOK, title, page)
}

func (c *console) renderWithStatus(
	w http.ResponseWriter,
	r *http.Request,
	status int,
	title string,
	page pageData,
) error {
	var text bytes.Buffer
	err := getTemplates()[page.getTemplateName()].ExecuteTemplate(&text, "layout", layoutData{
		Title:        title,
		World:        filepath.Base(c.config.World),
		Path:         r.URL.Path,
		Page:         page,
		Navigation:   slices.DeleteFunc(Routes(), func(route Route) bool { return route.Title == "" }),
		RegradedLabs: c.listRegradedTitles(),
		Alerts: slices.DeleteFunc(
			[]error{c.services.Monitor.GetHealth().Disk, c.services.Backups.LastError()},
			func(err error) bool { return err == nil },
		),
	})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", htmlContentType)
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // It fails only if the client has disconnected.
	return nil
}

func (c *console) listRegradedTitles() (titles []string) {
	for _, labID := range c.services.Class.ListUnconfirmedRegrades() {
		titles = append(titles, getLabTitle(c.services.Labs.Course(), labID))
	}
	return titles
}
