package memimage

import (
	"fmt"

	"gatecraft/world/codec"
)

// maxPageCount bounds the index of a page that is decoded, so that its byte offset fits an int32.
const maxPageCount = 1 << 31 / PageBytes

// CountBytes returns the total length of the data of the pages.
func (image Image) CountBytes() (byteCount int) {
	for _, page := range image {
		byteCount += len(page.Data)
	}
	return byteCount
}

// Check returns an error unless the pages of image are valid and in ascending order.
func (image Image) Check() error {
	for i, page := range image {
		if err := page.Check(); err != nil {
			return err
		}
		if i > 0 && page.Index <= image[i-1].Index {
			return fmt.Errorf("memory page %d follows page %d", page.Index, image[i-1].Index)
		}
	}
	return nil
}

// Check returns an error unless p may be in an [Image].
func (p Page) Check() error {
	switch {
	case p.Index < 0 || p.Index >= maxPageCount:
		return fmt.Errorf("memory page index %d is not below %d", p.Index, maxPageCount)
	case len(p.Data) == 0 || len(p.Data) > PageBytes:
		return fmt.Errorf("memory page %d has %d bytes, expected 1 to %d", p.Index, len(p.Data), PageBytes)
	case p.Data[len(p.Data)-1] == 0:
		return fmt.Errorf("memory page %d ends with a zero byte", p.Index)
	}
	return nil
}

// Append appends the binary form of image: the number of pages and, for each, the number of pages of zeros before it
// and its length-prefixed data. The form is part of the protocol and of the world file.
func Append(data []byte, image Image) []byte {
	data = codec.AppendUint(data, len(image))
	nextIndex := 0
	for _, page := range image {
		data = codec.AppendUint(data, page.Index-nextIndex)
		data = codec.AppendBytes(data, page.Data)
		nextIndex = page.Index + 1
	}
	return data
}

// Read reads what [Append] wrote, from untrusted data.
func Read(r *codec.Reader) (image Image) {
	const minPageBytes = 3
	nextIndex := 0
	for range r.Count(minPageBytes) {
		page := Page{Index: nextIndex + int(r.UintBelow(maxPageCount)), Data: r.Text()}
		r.Fail(page.Check())
		if r.Err() != nil {
			return nil
		}
		image = append(image, page)
		nextIndex = page.Index + 1
	}
	return image
}
