package blueprint_test

import (
	"io"
	"os"
	"testing"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const multiplier = "../../../shared/circuits/iscas85/c6288.blueprint"

func loadMultiplier(b *testing.B) (*world.Batch, world.Box) {
	b.Helper()
	parsed, err := blueprint.Reader{}.Load(multiplier)
	if os.IsNotExist(err) {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	batch, err := parsed.Batch(world.Pos{})
	if err != nil {
		b.Fatal(err)
	}
	return batch, parsed.Bounds()
}

func BenchmarkLoadMultiplier(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		loadMultiplier(b)
	}
}

func BenchmarkWriteMultiplier(b *testing.B) {
	batch, box := loadMultiplier(b)
	for b.Loop() {
		if err := blueprint.Write(io.Discard, batch, box); err != nil {
			b.Fatal(err)
		}
	}
}
