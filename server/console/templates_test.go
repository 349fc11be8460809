package console

import (
	"fmt"
	"html/template"
	"strings"
	"testing"
	"text/template/parse"

	"github.com/jba/templatecheck"
)

// A template reads fields by name, so a renamed field would otherwise fail only when its branch is rendered.
func TestTemplatesMatchPageData(t *testing.T) {
	templates := parseTemplates()
	check := func(file, definition string, data any) {
		t.Helper()
		err := checkTemplate(templates[file], definition, data)
		if err != nil {
			t.Errorf("pages/%s.html with %T: %v", file, data, err)
		}
		delete(templates, file)
	}
	for _, page := range []pageData{
		backupsPageData{}, cardsPageData{}, classPageData{}, healthPageData{}, historyPageData{}, joinPageData{},
		labsPageData{}, mapPageData{}, messagePageData{}, personPageData{}, previewPageData{}, programsPageData{},
		rollbackPageData{}, rosterPageData{}, submissionPageData{},
	} {
		check(page.getTemplateName(), "main", page)
	}
	check("sign-in", "sign-in", "")
	for file := range templates {
		t.Errorf("pages/%s.html is not checked: add the type of its data to this test", file)
	}
}

func TestLayoutMatchesLayoutData(t *testing.T) {
	set := parseTemplates()["message"]
	template.Must(set.New("main").Parse("no fields"))
	err := checkTemplate(set, "layout", layoutData{})
	if err != nil {
		t.Error(err)
	}
}

func TestCheckTemplateChecksEveryCall(t *testing.T) {
	const text = `{{define "name"}}{{.Name}}{{end}}
		{{template "name" .First}}{{if false}}{{template "name" .Second}}{{end}}`
	var data struct {
		First  struct{ Name string }
		Second struct{ Title string }
	}
	err := checkTemplate(template.Must(template.New("main").Parse(text)), "main", data)
	if err == nil || !strings.Contains(err.Error(), "Name") {
		t.Errorf("got %v, expected an error about the field Name", err)
	}
}

// checkTemplate type-checks the template of set called definition against the type of data. It modifies set.
func checkTemplate(set *template.Template, definition string, data any) error {
	root := set.Lookup(definition)
	copyCalledTemplates(set, root.Tree.Root)
	return templatecheck.CheckHTML(root, data)
}

// copyCalledTemplates gives each {{template}} call under list a copy of its callee. templatecheck checks only the
// first call of a name, and the console calls the same template with several types.
func copyCalledTemplates(set *template.Template, list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		case *parse.TemplateNode:
			callee := set.Lookup(node.Name).Tree.Copy()
			node.Name = fmt.Sprint(node.Name, "#", len(set.Templates()))
			template.Must(set.AddParseTree(node.Name, callee))
			branch.List = callee.Root
		}
		copyCalledTemplates(set, branch.List)
		copyCalledTemplates(set, branch.ElseList)
	}
}
