package presence

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"fmt"
	"sync"
)

// KeyFile has the key in the world's directory, unless it is withdrawn.
const KeyFile = "presence.key"

// Settings is what a world's file keeps. The zero Settings has a key, and shares nothing of the class but where its
// players are.
type Settings struct {
	// Salt makes each key differ from those before it.
	Salt      string `json:"Salt"`
	Withdrawn bool   `json:"Withdrawn"`
	// Shared lets programs learn the players' names, hear their chat and speak to them.
	Shared bool `json:"Shared"`
}

// Access is who may come in, and to what. Without a key nobody may.
type Access struct {
	Key    string
	Shared bool
}

// Access derives the key from the teacher's, which cannot be found from it. So every node has it, and the file does
// not.
func (s Settings) Access(teacherCode string) Access {
	if s.Withdrawn {
		return Access{Shared: s.Shared}
	}
	mac := hmac.New(sha256.New, []byte(teacherCode))
	mac.Write([]byte("presence " + s.Salt))
	return Access{"P" + base32.StdEncoding.EncodeToString(mac.Sum(nil)[:15]), s.Shared}
}

// accessGrant is an Access with a context that is canceled when the Access is replaced.
type accessGrant struct {
	Access
	ctx    context.Context
	cancel context.CancelFunc
}

func newAccessGrant(access Access) *accessGrant {
	ctx, cancel := context.WithCancel(context.Background())
	return &accessGrant{access, ctx, cancel}
}

// SetAccess replaces the access, and ends the connections that were made under the last.
func (a *API) SetAccess(next Access) { a.access.Swap(newAccessGrant(next)).cancel() }

// Access returns what was last allowed.
func (a *API) Access() Access { return a.access.Load().Access }

// getExamplePolicy lets the example's own script and style run, and nothing else.
var getExamplePolicy = sync.OnceValue(func() string {
	hash := func(tag string) string {
		_, text, _ := bytes.Cut(examplePage, []byte("<"+tag+">"))
		text, _, _ = bytes.Cut(text, []byte("</"+tag+">"))
		sum := sha256.Sum256(text)
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; connect-src 'self'; "+
		"form-action 'none'; base-uri 'none'; frame-ancestors 'none'", hash("script"), hash("style"))
})
