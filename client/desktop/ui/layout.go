package ui

// The dimensions that the panels along the edges of the screen share, in points.
const (
	// ScreenMargin is the distance between a panel and the edge of the screen.
	ScreenMargin = 10
	// PanelGap is the distance between adjacent panels.
	PanelGap = 4
	// SidePanelWidth is the width of the panels along the right edge.
	SidePanelWidth = 264
)
