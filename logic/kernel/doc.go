// Package kernel evaluates compiled constructs tick by tick.
//
// Every signal is one bit, called a lane, of a 64-bit [Word] in an [Arena], and one rule updates a whole word at once.
// There are two kernels. A small construct (small.go) has up to four words, and evaluates all its gates on every tick.
// An [EventDriven] construct has any size and may hold chips. It evaluates only what has a changed input (sparse.go),
// unless evaluating all its gates is cheaper (dense.go). Where everything around its chips is periodic (period.go), it
// runs them through many periods in one call (fast_forward.go).
//
// The package knows nothing of positions, players or budgets. Different constructs of one Arena may run on different
// goroutines at the same time, but not while a construct is loaded or freed.
//
// Work is counted in gate evaluations.
package kernel
