package server_test

import (
	"encoding"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gatecraft/server/classroom"
	"gatecraft/server/cluster"
	"gatecraft/server/console"
	"gatecraft/server/history"
	"gatecraft/server/presence"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// listJSONPaths returns the path of every key in the JSON of valueType. It fails the test for a field without a tag.
func listJSONPaths(t *testing.T, prefix string, valueType reflect.Type) (paths []string) {
	if valueType.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	switch valueType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return listJSONPaths(t, prefix, valueType.Elem())
	case reflect.Struct:
	default:
		return nil
	}
	for field := range valueType.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && key == "":
			paths = append(paths, listJSONPaths(t, prefix, field.Type)...)
		case !field.IsExported(), key == "-":
		case key == "":
			t.Errorf("%v.%s has no explicit JSON key, so renaming it would load stored values as zero", valueType, field.Name)
		default:
			paths = append(paths, prefix+"."+key)
			paths = append(paths, listJSONPaths(t, prefix+"."+key, field.Type)...)
		}
	}
	return paths
}

// Stored worlds and other processes depend on the keys in testdata/json-keys.txt. Add to that list, but never change
// a line. TestReleasedWorldLoadsEveryField covers the stored types that are not exported.
func TestJSONKeysAreFrozen(t *testing.T) {
	t.Parallel()
	var actual []string
	for name, valueType := range map[string]reflect.Type{
		"person":     reflect.TypeFor[classroom.Person](),
		"assignment": reflect.TypeFor[classroom.Assignment](),
		"submission": reflect.TypeFor[classroom.Submission](),
		"plot":       reflect.TypeFor[classrules.Plot](),
		"command":    reflect.TypeFor[classrules.Command](),
		"outcome":    reflect.TypeFor[classrules.Outcome](),
		"progress":   reflect.TypeFor[labdata.Progress](),
		"rollback":   reflect.TypeFor[history.Rollback](),
		"erasure":    reflect.TypeFor[history.Erasure](),
		"presence":   reflect.TypeFor[presence.Settings](),
		"revocation": reflect.TypeFor[revocation.Entry](),
		"settings":   reflect.TypeFor[store.Settings](),
		"position":   reflect.TypeFor[store.Position](),
		"member":     reflect.TypeFor[cluster.Member](),
		"endpoint":   reflect.TypeFor[console.LoginEndpoint](),
	} {
		actual = append(actual, listJSONPaths(t, name, valueType)...)
	}
	expected, err := os.ReadFile("testdata/json-keys.txt")
	if err != nil {
		t.Fatal(err)
	}
	expectedPaths := strings.Fields(string(expected))
	for _, path := range expectedPaths {
		if !slices.Contains(actual, path) {
			t.Errorf("the JSON key %s is gone", path)
		}
	}
	for _, path := range actual {
		if !slices.Contains(expectedPaths, path) {
			t.Errorf("testdata/json-keys.txt lacks the key %s", path)
		}
	}
}
