package lab

import "gatecraft/world"

// Allows reports whether block may be in an answer.
func (l *Lab) Allows(block world.Block) bool {
	name, _ := l.findForbiddenPart(block)
	return name == ""
}
