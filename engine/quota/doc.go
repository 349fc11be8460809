// Package quota accounts for the memory and the processor time that players' edits consume, and limits them.
//
// [ChipLedger] limits the memory of chips, [PartLedger] the number of other parts, and [WorkLimit] the rate at which
// a player's batches cause compilation and gate evaluation. The engine's goroutine owns all three.
package quota
