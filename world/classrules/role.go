package classrules

import (
	"fmt"
	"slices"
	"strings"
)

// Role says what a person may do.
type Role uint8

// The roles. A visitor may only look and chat. An assistant may do all that a teacher
// may in the world, and keep order, but has no say over people's records or marks.
const (
	Student Role = iota
	Visitor
	Assistant
	Teacher
	RoleCount
)

var roleNames = [RoleCount]string{"student", "visitor", "assistant", "teacher"}

// IsStaff reports whether the role may act anywhere, at any size.
func (r Role) IsStaff() bool { return r >= Assistant }

func (r Role) String() string { return roleNames[r] }

// MarshalText implements [encoding.TextMarshaler].
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Role) UnmarshalText(text []byte) error {
	i := slices.Index(roleNames[:], strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%.32q is no role: the roles are %s", text, strings.Join(roleNames[:], ", "))
	}
	*r = Role(i)
	return nil
}
