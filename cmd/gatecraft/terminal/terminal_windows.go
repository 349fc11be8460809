package terminal

import (
	"bufio"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// startedFromShortcut is STARTF_TITLEISLINKNAME, a flag in STARTUPINFO.
const startedFromShortcut = 0x800

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	freeConsole           = kernel32.NewProc("FreeConsole")
	getConsoleProcessList = kernel32.NewProc("GetConsoleProcessList")
)

// ownsConsole reports whether this process is the only one attached to its console, which then closes at its exit.
func ownsConsole() bool {
	var processIDs [2]uint32
	count, _, _ := getConsoleProcessList.Call(uintptr(unsafe.Pointer(&processIDs[0])), uintptr(len(processIDs)))
	return count == 1
}

// CloseOwnConsole closes the console unless another process, such as a shell, shares it. Later output to it is lost.
func CloseOwnConsole() {
	if ownsConsole() {
		_, _, _ = freeConsole.Call() // A console that stays open does no harm.
	}
}

// WaitBeforeExit keeps the console of a shortcut open, so that the user can read the output, until Enter is pressed
// or interrupted is closed. It returns at once for a script, a scheduled task or a service.
func WaitBeforeExit(interrupted <-chan struct{}) {
	var startup windows.StartupInfo
	if err := windows.GetStartupInfo(&startup); err != nil || startup.Flags&startedFromShortcut == 0 {
		return
	}
	if !ownsConsole() || !term.IsTerminal(int(os.Stdin.Fd())) {
		return
	}
	fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
	entered := make(chan struct{})
	go func() {
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // A read error ends the wait too.
		close(entered)
	}()
	select {
	case <-entered:
	case <-interrupted:
	}
}
