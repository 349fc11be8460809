package schedule

import (
	"gatecraft/internal/bitset"
	"gatecraft/logic/rtl/profile"
)

// historyMasks select the earlier outcomes by which each table of the model of a branch predictor looks up the next.
var historyMasks = [...]uint64{1<<3 - 1, 1<<12 - 1, 1<<30 - 1}

// predictorTableBits is the size of each of those tables.
const predictorTableBits = 10

func hashHistory(history uint64) uint64 {
	return history * 0x9e3779b97f4a7c15 >> (64 - predictorTableBits)
}

// getMispredictions returns the samples in which a processor would probably mispredict a branch on t.
//
// A processor would have learned a pattern long before the samples were taken. So the model predicts each sample
// from all the others, by the longest history after which one outcome has a clear majority.
func (t *trace) getMispredictions() profile.Samples {
	if t.isMispredicted != nil {
		return t.isMispredicted
	}
	var counts [len(historyMasks)][1 << predictorTableBits][2]uint16
	history := uint64(0)
	for index := range 64 * len(t.isSet) {
		outcome := t.isSet[index>>6] >> (index & 63) & 1
		for table, mask := range historyMasks {
			counts[table][hashHistory(history&mask)][outcome]++
		}
		history = history<<1 | outcome
	}
	t.isMispredicted = make(profile.Samples, len(t.isSet))
	history = 0
	for index := range 64 * len(t.isSet) {
		outcome := t.isSet[index>>6] >> (index & 63) & 1
		for table := len(historyMasks) - 1; table >= 0; table-- {
			entry := counts[table][hashHistory(history&historyMasks[table])]
			agreeing := int(entry[outcome]) - 1
			disagreeing := int(entry[1-outcome])
			if table == 0 || max(agreeing, disagreeing) > 1+3*min(agreeing, disagreeing) {
				bitset.Set(t.isMispredicted).Put(index, disagreeing > agreeing)
				break
			}
		}
		history = history<<1 | outcome
	}
	return t.isMispredicted
}

// estimateMispredictRate returns the share of samples, which are sampleCount, in which a branch on t would be
// mispredicted.
func (t *trace) estimateMispredictRate(samples profile.Samples, sampleCount int) float64 {
	setCount := countCommonSamples(samples, t.isSet)
	count := min(setCount, sampleCount-setCount)
	// The model is not worth its time for a condition that hardly ever changes.
	if count > sampleCount/50 {
		count = min(count, countCommonSamples(samples, t.getMispredictions()))
	}
	return float64(count) / float64(sampleCount)
}
