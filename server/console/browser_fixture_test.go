package console_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatecraft/server/servertest"

	"github.com/chromedp/chromedp"
)

// browser is a signed-in Chromium, in a time zone that is 5:30 ahead of UTC.
type browser struct {
	*fixture
	tab context.Context
}

func (f *fixture) startBrowser(extraOptions ...chromedp.ExecAllocatorOption) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		f.Skip("chromium is not installed")
	}
	f.Must(err)
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Env("TZ=Asia/Kolkata"), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
	}, extraOptions)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(f.Ctx, options...)
	f.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	f.Cleanup(closeTab)
	browser := browser{f, tab}
	browser.run(chromedp.EmulateViewport(1366, 768), chromedp.Navigate(f.createTicket(time.Now())))
	return browser
}

func (b browser) run(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.Must(chromedp.Do(b.tab, steps...))
}

func (b browser) eval(script string) string {
	b.Helper()
	text, err := chromedp.Run(
		b.tab,
		chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise),
	)
	b.Must(err)
	return text
}

// waitForText waits until the first element that a selector finds shows some text. A page that is loading shows none.
func (b browser) waitForText(selector, text string) {
	b.Helper()
	script := fmt.Sprintf(`document.readyState == "complete" && document.querySelector(%q)?.innerText || ""`, selector)
	var last string
	for deadline := time.Now().Add(servertest.Timeout / 9); !strings.Contains(last,
		text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("%s shows %.600q, without %q", selector, last, text)
		}
		last, _ = chromedp.Run(b.tab, chromedp.Evaluate[string](script))
	}
}

// waitUntilIdle waits until the page has loaded, has no request pending, and would not
// drop a click as the second of a double click.
func (b browser) waitUntilIdle() {
	b.Helper()
	const script = `document.readyState == "complete" && !document.querySelector("[aria-busy]")`
	b.WaitUntil("the page to accept a click", func() bool {
		// The evaluation fails while a page is replaced, and is then repeated.
		isIdle, _ := chromedp.Run(b.tab, chromedp.Evaluate[bool](script))
		return isIdle
	})
}

// click answers yes to any question.
func (b browser) click(selector string) {
	b.Helper()
	b.waitUntilIdle()
	b.eval("window.confirm = () => true")
	b.run(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) followLink(selector string) {
	b.Helper()
	b.waitUntilIdle()
	_, err := chromedp.RunResponse(b.tab, chromedp.Click(chromedp.CSS(selector)))
	b.Must(err)
	b.waitForText("header", "Gatecraft")
}

func (b browser) openPage(page string) {
	b.Helper()
	b.run(chromedp.Navigate(b.eval(fmt.Sprintf("new URL(%q, location)", page))))
}

// sendCommand presses the button of action, and waits for answer.
func (b browser) sendCommand(action, answer string) {
	b.Helper()
	b.click("button[value=" + action + "]")
	b.waitForText("#toast", answer)
}

func (b browser) setValue(selector, value string) {
	b.Helper()
	b.eval(fmt.Sprintf("document.querySelector(%q).value = %q", selector, value))
}

func (b browser) fetchLink(link string) string {
	b.Helper()
	return b.eval(fmt.Sprintf("(await fetch(document.querySelector(%q).href)).text()", link))
}

func (b browser) uploadRoster(text string) {
	b.Helper()
	file := filepath.Join(b.TempDir(), "class.csv")
	b.Must(os.WriteFile(file, []byte(text), 0o600))
	b.openPage("roster")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	b.followLink("[action=preview] button")
}

// checkPage checks what holds for every page, and leaves a picture of it for "go test -artifacts".
func (b browser) checkPage(name string) {
	b.Helper()
	if b.eval(`document.documentElement.scrollWidth > innerWidth`) != "false" {
		b.Errorf("the page %s is wider than the window", name)
	}
	if b.eval(`document.querySelector("body script, [style]")`) != "null" {
		b.Errorf("the page %s has a script or a style of its own", name)
	}
	b.saveScreenshot(name)
}

func (b browser) saveScreenshot(name string) {
	b.Helper()
	picture, err := chromedp.Run(b.tab, chromedp.CaptureScreenshot())
	b.Must(err)
	b.Must(os.WriteFile(filepath.Join(b.ArtifactDir(), name+".png"), picture, 0o600))
}
