package ui

import "github.com/atotto/clipboard"

// clipboardResult is the result of a read or a write of the system clipboard.
type clipboardResult struct{ pasted, errorText string }

// startClipboardTask runs work on a new goroutine, because the clipboard's owner may respond slowly.
func startClipboardTask(work func() (pasted string, err error), errorText string) <-chan clipboardResult {
	done := make(chan clipboardResult, 1)
	if clipboard.Unsupported {
		const advice = "This system has no clipboard tool. Install xclip, xsel or wl-clipboard, or type the text."
		done <- clipboardResult{errorText: advice}
		return done
	}
	go func() {
		if pasted, err := work(); err != nil {
			done <- clipboardResult{errorText: errorText}
		} else {
			done <- clipboardResult{pasted: pasted}
		}
	}()
	return done
}

func startPaste() <-chan clipboardResult {
	return startClipboardTask(clipboard.ReadAll, "There is no text to paste.")
}

func startCopy(text string) <-chan clipboardResult {
	return startClipboardTask(
		func() (string, error) { return "", clipboard.WriteAll(text) },
		"The clipboard did not take the text.",
	)
}
