package classroom

import (
	"sync/atomic"

	"gatecraft/world/classrules"
)

// AccessControl owns the class-wide restrictions, and publishes them with the plots as [classrules.Rules].
type AccessControl struct {
	db       *database
	settings *settings
	plots    *PlotRegistry

	rules atomic.Pointer[classrules.Rules]
	// publishedPlotVersion is the version of plots that rules was built from.
	publishedPlotVersion uint64
}

// Rules returns who may do what, without locking. The pointer stays the same until something in it changes,
// and so does the pointer to each of its plots.
func (a *AccessControl) Rules() *classrules.Rules { return a.rules.Load() }

// Freeze freezes or unfreezes the class.
func (a *AccessControl) Freeze(isFrozen bool) error { return a.setFlag(&a.settings.Frozen, isFrozen) }

// SetChatOff turns chat off or on.
func (a *AccessControl) SetChatOff(isOff bool) error { return a.setFlag(&a.settings.ChatOff, isOff) }

func (a *AccessControl) setFlag(flag *bool, value bool) error {
	return a.db.update(func() error {
		*flag = value
		a.db.putSettings(a.settings)
		return nil
	})
}

// publishChangedRules calls publishRules if a flag or a plot has changed since the last call.
func (a *AccessControl) publishChangedRules() {
	rules := a.Rules()
	hasSameFlags := rules.Frozen == a.settings.Frozen && rules.ChatOff == a.settings.ChatOff
	if !hasSameFlags || a.publishedPlotVersion != a.plots.version {
		a.publishRules()
	}
}

func (a *AccessControl) publishRules() {
	a.publishedPlotVersion = a.plots.version
	a.rules.Store(&classrules.Rules{
		Grid:    a.plots.grid,
		Frozen:  a.settings.Frozen,
		ChatOff: a.settings.ChatOff,
		Plots:   a.plots.copyPlots(),
	})
}
