package settings

import "time"

// Quality holds the factors that are applied to the configured render scale and view distance.
type Quality struct{ Scale, Distance float64 }

var qualities = [...]Quality{{1, 1}, {0.75, 1}, {0.5, 1}, {0.5, 0.75}, {0.5, 0.5}, {0.5, 0.35}}

const (
	// A frame time of at least slowFrame is slow, and one of at most fastFrame, which a 60 Hz display allows, is fast.
	slowFrame, fastFrame = 40 * time.Millisecond, 19 * time.Millisecond
	// A sample covers at least sampleDuration and minSampleFrames, so that one stall has no effect.
	sampleDuration, minSampleFrames = 2 * time.Second, 8
	// initialRaiseDelay is how long frames must be fast before the quality is raised. It is quadrupled each time a
	// raise is reverted.
	initialRaiseDelay = 10 * time.Second
)

// Governor lowers the quality while frames are slow, and raises it when they are fast. The zero Governor is at full
// quality.
type Governor struct {
	level int
	// elapsed and the three counts describe the current sample.
	elapsed                          time.Duration
	frameCount, slowCount, fastCount int
	// fastDuration is the total length of the consecutive fast samples.
	fastDuration          time.Duration
	backoffExponent       int
	wasRaised, wasLowered bool
}

// Quality returns the current quality.
func (g *Governor) Quality() Quality { return qualities[g.level] }

// Observe records one frame time, and reports whether that has lowered the quality for the first time.
func (g *Governor) Observe(frame time.Duration) (firstReduction bool) {
	g.elapsed += frame
	g.frameCount++
	if frame >= slowFrame {
		g.slowCount++
	} else if frame <= fastFrame {
		g.fastCount++
	}
	if g.elapsed < sampleDuration || g.frameCount < minSampleFrames {
		return false
	}
	g.fastDuration += g.elapsed
	if g.fastCount*10 < g.frameCount*9 {
		g.fastDuration = 0
	}
	switch {
	case g.slowCount*2 > g.frameCount && g.level < len(qualities)-1:
		if g.wasRaised {
			g.backoffExponent++
		}
		firstReduction = !g.wasLowered
		g.level++
		g.wasRaised = false
		g.wasLowered = true
	case g.level > 0 && g.fastDuration >= initialRaiseDelay<<(2*g.backoffExponent):
		g.level--
		g.wasRaised = true
		g.fastDuration = 0
	}
	g.elapsed = 0
	g.frameCount = 0
	g.slowCount = 0
	g.fastCount = 0
	return firstReduction
}
