package bot

import (
	"math/rand/v2"
	"time"
)

const (
	// nearDistance is the maximum distance of a near sample, in blocks.
	nearDistance = 16
	// viewSampleInterval is the time between samples of one random bot's view. It is not a divisor of the tick, so
	// samples cover every phase.
	viewSampleInterval = 23 * time.Millisecond
)

// samplePositions compares where bots show each other with where they are.
func (s *Swarm) samplePositions() {
	bots := s.listBots()
	s.runPeriodically(viewSampleInterval, func() {
		bot := bots[rand.N(len(bots))]
		viewer := bot.Client
		if viewer.Err() != nil {
			return
		}
		w := s.window.Load()
		from := viewer.Body().Feet.Vec()
		players := viewer.Players()
		sampleTime := time.Now()
		w.viewSamples.Add(1)
		w.playersInView.Add(int64(len(players)))
		for _, player := range players {
			// Joining is over, so byID no longer changes.
			other := s.byID[player.ID]
			if other == nil || other.Client.Err() != nil || !s.isMeasuredPair(bot, other) {
				continue
			}
			feet := other.Feet()
			if time.Since(sampleTime) > viewSampleInterval {
				return // This goroutine was descheduled, so players is out of date.
			}
			errorHistogram := &w.farError
			if feet.Sub(from).Length() <= nearDistance {
				errorHistogram = &w.nearError
			}
			errorHistogram.add(player.Feet.Sub(feet).Length())
		}
	})
}
