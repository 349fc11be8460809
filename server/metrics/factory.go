package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const namespace = "gatecraft"

// factory creates and registers collectors in the namespace.
type factory struct{ auto promauto.Factory }

func (f factory) addCounter(name, help string) prometheus.Counter {
	return f.auto.NewCounter(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help})
}

func (f factory) addCounterVec(name, help, label string) *prometheus.CounterVec {
	return f.auto.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, []string{label})
}

func (f factory) addCounterFunc(name, help string, getValue func() float64) {
	f.auto.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, getValue)
}

func (f factory) addGauge(name, help string) prometheus.Gauge {
	return f.auto.NewGauge(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help})
}

func (f factory) addGaugeFunc(name, help string, getValue func() float64) {
	f.auto.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, getValue)
}

func (f factory) addHistogram(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
	options := prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: buckets}
	return f.auto.NewHistogramVec(options, labels)
}

// convertBool returns 1 for true and 0 for false.
func convertBool(value bool) float64 {
	if value {
		return 1
	}
	return 0
}
