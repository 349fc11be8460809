package lab

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Source returns the text that the lab was parsed from, in UTF-8.
func (l *Lab) Source() string { return l.sourceText }

// Version identifies all that decides a report: the pins, the allowed parts and both test tables.
// A change of the title, the instructions, the hints or the answers keeps the version.
func (l *Lab) Version() string { return l.version }

func (r *parser) computeVersion() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", r.Inputs, r.Outputs, r.Allowed, r.Tests, r.Hidden))
	return hex.EncodeToString(sum[:16])
}
