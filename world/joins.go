package world

// Joins reports whether a signal can pass, either way, between b and the block that touches one of its faces.
func (b Block) Joins(face Dir, o Block) bool {
	role := b.Kind.Role()
	other := o.Kind.Role()
	switch {
	case role == RoleNone || other == RoleNone:
		return false
	case role.Conducts() && other.Conducts():
		return b.Conductor().Joins(o.Conductor())
	case role.Conducts():
		return o.Joins(face.Opposite(), b)
	}
	reads, drives, bus := b.getFaceUsage(face)
	if other.Conducts() {
		return (reads || drives) && o.Conductor().ServesFace(bus)
	}
	otherReads, otherDrives, otherBus := o.getFaceUsage(face.Opposite())
	return bus == otherBus && (reads && otherDrives || drives && otherReads)
}

// getFaceUsage reports whether b reads face, drives it, and carries a bus on it. A tap both reads and drives its two.
func (b Block) getFaceUsage(face Dir) (reads, drives, bus bool) {
	pins := b.Pins()
	reads = (pins.A | pins.B).Has(face)
	return reads, pins.Out.Has(face) || reads && b.Kind == Tap, pins.Bus.Has(face)
}
