package bitparallel

import "slices"

// scheduleOperations returns the nodes of window, which are in ascending order, in an order of evaluation with long
// runs of one opcode. It takes all ready operations of the opcode that has the most, for as long as more become ready.
func scheduleOperations(operations []operation, window []int32) []int32 {
	// These are indexed by position in window.
	users := make([][]int, len(window))
	missingOperands := make([]int, len(window))
	var ready [opcodeCount][]int
	for position, index := range window {
		op := operations[index]
		for _, from := range [...]int32{op.a, op.b} {
			if fromPosition, isInWindow := slices.BinarySearch(window, from); isInWindow {
				users[fromPosition] = append(users[fromPosition], position)
				missingOperands[position]++
			}
		}
		if missingOperands[position] == 0 {
			ready[op.opcode] = append(ready[op.opcode], position)
		}
	}
	order := make([]int32, 0, len(window))
	for len(order) < len(window) {
		queue := &ready[0]
		for code := range ready {
			if len(ready[code]) > len(*queue) {
				queue = &ready[code]
			}
		}
		for next := 0; next < len(*queue); next++ {
			position := (*queue)[next]
			order = append(order, window[position])
			for _, user := range users[position] {
				missingOperands[user]--
				if missingOperands[user] == 0 {
					code := operations[window[user]].opcode
					ready[code] = append(ready[code], user)
				}
			}
		}
		*queue = (*queue)[:0]
	}
	return order
}
