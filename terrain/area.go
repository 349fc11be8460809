package terrain

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxAreaSide is the longest side of an area of circuits, in chunks. A longer one is refused.
const MaxAreaSide = 1024

// Area is a rectangle of columns centred on the origin, measured in chunks.
// The zero Area stands for the preset's own.
type Area struct{ X, Z int }

// UnmarshalText reads "XxZ", such as "6x6".
func (a *Area) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(strings.ToLower(string(text)), "x")
	x, errX := strconv.Atoi(strings.TrimSpace(first))
	z, errZ := strconv.Atoi(strings.TrimSpace(second))
	if errX != nil || errZ != nil {
		return fmt.Errorf("%q is not an area: write XxZ in chunks, such as 6x6, with sides from 1 to %d", text, MaxAreaSide)
	}
	area := Area{x, z}
	if err := area.check(); err != nil {
		return err
	}
	*a = area
	return nil
}

func (a Area) String() string { return fmt.Sprintf("%dx%d", a.X, a.Z) }

func (a Area) check() error {
	if min(a.X, a.Z) < 1 || max(a.X, a.Z) > MaxAreaSide {
		return fmt.Errorf("the circuit area cannot be %v: each side must be from 1 to %d chunks", a, MaxAreaSide)
	}
	return nil
}
