package desktop

import (
	"os"
	"path/filepath"
	"testing"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
)

func TestMemoryDialogLoadsAndKeepsLargeContents(t *testing.T) {
	s := newGameDriver(t)
	rom := s.getPos(4, 0)
	s.placeFromPalette("rom", rom)
	// editMemory enters each of texts in the next field after the label, and leaves a field alone for an empty text.
	editMemory := func(texts ...string) {
		s.pointAt(rom)
		s.pressActions(input.Edit)
		for _, text := range texts {
			s.typeText("", ui.KeyTab)
			if text != "" {
				s.typeText("", ui.KeySelectAll)
				s.typeText(text)
			}
		}
		s.typeText("", ui.KeyEnter)
	}
	writeFile := func(text string) string {
		path := filepath.Join(t.TempDir(), "program.hex")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	waitForWord := func(dataBits, address int, expected uint32) {
		s.updateUntilTrue("the contents", func() bool {
			memory := s.client.Block(rom).Design.Memory
			return memory.DataBits == dataBits && memory.Word(address) == expected
		})
		s.waitForTasks()
	}

	editMemory("24", "16", writeFile(":0400000034127856E8\n:00000001FF\n"))
	if !s.showsText("Intel HEX holds bytes") {
		t.Fatal("Intel HEX was accepted without a byte order")
	}
	s.clickText("big")
	s.clickText("Apply")
	waitForWord(16, 1, 0x7856)

	editMemory("", "", writeFile("100000*abcd @ffffff 7"))
	waitForWord(16, 99999, 0xabcd)
	editMemory("", "32")
	waitForWord(32, 0xffffff, 7)
}
