package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatecraft/server/classroom"
)

// sendMessage responds with text: as a page for a browser that is navigating, and as plain text for a script.
func (c *console) sendMessage(w http.ResponseWriter, r *http.Request, status int, text string) {
	title := "Done"
	if status != http.StatusOK {
		title = "That did not work"
	}
	if !strings.Contains(r.Header.Get("Accept"), "text/html") ||
		c.renderWithStatus(w, r, status, title, messagePageData{title, text}) != nil {
		http.Error(w, text, status)
	}
}

func (c *console) sendError(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusUnprocessableEntity
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		status = http.StatusRequestEntityTooLarge
		err = fmt.Errorf("that is more than %d MiB, the most that the console takes", MaxRequestBytes>>20)
	} else if errors.Is(err, classroom.ErrPersonNotFound) {
		status = http.StatusNotFound
	}
	c.sendMessage(w, r, status, formatSentence(err.Error()))
}

// formatSentence ends text with a full stop and, unless it starts with a file name, capitalizes it.
func formatSentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text != "" && !strings.ContainsAny(word, "./") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// redirect leaves a relative address relative, unlike [http.Redirect].
func redirect(w http.ResponseWriter, location string) {
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusSeeOther)
}

// sendDownload buffers the output of write and then sends it as the file name, so that a failure is never saved as a
// truncated file.
func sendDownload(w http.ResponseWriter, name, contentType string, write func(io.Writer) error) error {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(w) // It fails only if the client has disconnected.
	return nil
}
