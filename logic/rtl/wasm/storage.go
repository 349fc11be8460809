package wasm

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/tetratelabs/wazero/api"

	"gatecraft/world/memimage"
)

// storage is the linear memory of an instance. For each memory of the design it has the image that was last loaded
// or saved. The pages of a paged memory are copied from that when the code first needs them.
type storage struct {
	layout *layout
	linear api.Memory
	// bytes and words are views of linear. They are replaced when it grows.
	bytes  []byte
	words  []uint64
	images []memimage.Image
	// usedBytes is the end of the resident pages.
	usedBytes int
}

// statementsPerNewPage is the number of statements that take as long to run as a page takes to allocate and fill.
const statementsPerNewPage = 6000

// storageKey is the context key by which [handleFault] finds the storage of its caller.
type storageKey struct{}

func (s *storage) updateViews() {
	s.bytes, _ = s.linear.Read(0, s.linear.Size())
	// Machine code is made only for little-endian processors, where this is the layout of WebAssembly.
	s.words = unsafe.Slice((*uint64)(unsafe.Pointer(&s.bytes[0])), len(s.bytes)/8)
}

// handleFault is an imported function. It takes the address of an empty entry of a page table, and returns that of
// the page.
func handleFault(ctx context.Context, _ api.Module, stack []uint64) {
	s, _ := ctx.Value(storageKey{}).(*storage)
	entryOffset := int(uint32(stack[0]))
	index := slices.IndexFunc(s.layout.memories, func(m memoryLayout) bool {
		return m.isPaged && entryOffset < m.offset+2*pageEntryBytes*m.countPages()
	})
	m := s.layout.memories[index]
	entryIndex := (entryOffset - m.offset) / pageEntryBytes
	stack[0] = uint64(s.mapPage(index, entryIndex%m.countPages(), entryIndex >= m.countPages()))
}

func (s *storage) getEntry(m memoryLayout, pageIndex int, isWrite bool) []byte {
	return s.bytes[m.getTableOffset(isWrite)+pageEntryBytes*pageIndex:][:pageEntryBytes]
}

// mapPage makes a page of the memory at memoryIndex accessible, and returns its address.
func (s *storage) mapPage(memoryIndex, pageIndex int, isWrite bool) int {
	m := s.layout.memories[memoryIndex]
	address := int(binary.LittleEndian.Uint32(s.getEntry(m, pageIndex, false)))
	if address == 0 || address == s.layout.zeroPageOffset {
		address = s.layout.zeroPageOffset
		if data := s.images[memoryIndex].GetPage(pageIndex); isWrite || data != "" {
			address = s.allocatePage()
			fill(s.bytes[address:][:memimage.PageBytes], data)
			s.words[s.layout.workOffset/8] += statementsPerNewPage
		}
		binary.LittleEndian.PutUint32(s.getEntry(m, pageIndex, false), uint32(address))
	}
	if isWrite {
		binary.LittleEndian.PutUint32(s.getEntry(m, pageIndex, true), uint32(address))
	}
	return address
}

func fill(target []byte, data string) { clear(target[copy(target, data):]) }

func (s *storage) allocatePage() (address int) {
	address = s.usedBytes
	s.usedBytes += memimage.PageBytes
	if s.usedBytes > len(s.bytes) {
		if _, hasGrown := s.linear.Grow(1); !hasGrown {
			panic(fmt.Sprintf("linear memory cannot grow beyond %d bytes, though Compile accepted its size", len(s.bytes)))
		}
		s.updateViews()
	}
	return address
}

// loadImages gives each memory its contents.
func (s *storage) loadImages(images []memimage.Image) {
	s.images = images
	s.usedBytes = s.layout.size
	for index, m := range s.layout.memories {
		if m.isPaged {
			clear(s.bytes[m.offset:][:2*pageEntryBytes*m.countPages()])
			continue
		}
		for pageIndex := range m.countPages() {
			fill(s.getFlatPage(m, pageIndex), images[index].GetPage(pageIndex))
		}
	}
}

func (s *storage) getFlatPage(m memoryLayout, pageIndex int) []byte {
	start := pageIndex * memimage.PageBytes
	return s.bytes[m.offset+start : m.offset+min(start+memimage.PageBytes, m.byteCount)]
}

// saveImages returns the contents of each memory.
func (s *storage) saveImages() []memimage.Image {
	images := slices.Clone(s.images)
	for index, m := range s.layout.memories {
		if !m.isWritable {
			continue
		}
		images[index] = images[index].Update(func(yield func(int, []byte) bool) {
			for pageIndex := range m.countPages() {
				if data := s.takeDirtyPage(m, pageIndex); data != nil && !yield(pageIndex, data) {
					return
				}
			}
		})
	}
	s.images = images
	return images
}

// CountUnsavedBytes returns the size of the pages of paged memories that in has written since it was last saved or
// loaded.
func (in *Instance) CountUnsavedBytes() (byteCount int) {
	s := in.storage
	for _, m := range s.layout.memories {
		if !m.isPaged || !m.isWritable {
			continue
		}
		for pageIndex := range m.countPages() {
			if binary.LittleEndian.Uint32(s.getEntry(m, pageIndex, true)) != 0 {
				byteCount += memimage.PageBytes
			}
		}
	}
	return byteCount
}

// takeDirtyPage returns a page of m if it may have changed since the last call, and otherwise nil.
func (s *storage) takeDirtyPage(m memoryLayout, pageIndex int) []byte {
	if !m.isPaged {
		return s.getFlatPage(m, pageIndex)
	}
	entry := s.getEntry(m, pageIndex, true)
	address := binary.LittleEndian.Uint32(entry)
	if address == 0 {
		return nil
	}
	clear(entry)
	return s.bytes[address:][:memimage.PageBytes]
}
