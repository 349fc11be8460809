package ecs_test

import (
	"reflect"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"gatecraft/ecs"
	"gatecraft/world"
)

func containsPointer(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if containsPointer(field.Type) {
				return true
			}
		}
		return false
	case reflect.Array:
		return containsPointer(t.Elem())
	default:
		return t.Kind() > reflect.Complex128
	}
}

func TestComponentsContainNoPointers(t *testing.T) {
	entities := ecs.NewWorld().Entities
	ids := arche.ComponentIDs(entities)
	if len(ids) < 18 || !containsPointer(reflect.TypeFor[world.Block]()) {
		t.Fatalf("found %d components, expected at least 18; or containsPointer misses a pointer", len(ids))
	}
	for _, id := range ids {
		info, _ := arche.ComponentInfo(entities, id)
		if containsPointer(info.Type) {
			t.Errorf("%v contains a pointer, which Arche would corrupt", info.Type)
		}
	}
}
