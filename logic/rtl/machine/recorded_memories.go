package machine

import (
	"slices"

	"gatecraft/world/memimage"
)

// MaxRecordedBytes bounds the memory contents that the recordings of one profile keep alive.
const MaxRecordedBytes = 16 << 20

// truncateImages returns the first pages of each of images, which take at most [MaxRecordedBytes] together, and their
// size. A profile then reads zeros from the other pages, which can only make the machine code slower.
func truncateImages(images []memimage.Image) (truncated []memimage.Image, byteCount int) {
	for _, image := range images {
		byteCount += image.CountBytes()
	}
	if byteCount <= MaxRecordedBytes {
		return images, byteCount
	}
	maxPageCount := MaxRecordedBytes / memimage.PageBytes / len(images)
	for _, image := range images {
		// A subslice would keep all pages alive.
		truncated = append(truncated, slices.Clone(image[:min(len(image), maxPageCount)]))
	}
	return truncated, MaxRecordedBytes
}
