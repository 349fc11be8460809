package yosys

import "slices"

// sortCells returns the combinational cells of flat, each after those that it reads unless they form a loop.
//
// A loop of cells need not be a loop of bits: in c[8:1] = g | p & c[7:0], no bit depends on itself. So the
// cells of a loop are split into a cell for each bit, after which such logic needs no feedback register.
func sortCells(flat *netlist) ([]*cell, error) {
	cells := slices.DeleteFunc(slices.Clone(flat.cells), func(c *cell) bool {
		return c.role != roleCombinational && c.role != roleBuffer
	})
	dependencies := findDependencies(cells, flat.netCount)
	order := dependencies.listPostorder()
	if isInLoop := dependencies.markLoops(order); slices.Contains(isInLoop, true) {
		var err error
		if cells, err = splitLoops(flat, cells, isInLoop); err != nil {
			return nil, err
		}
		order = findDependencies(cells, flat.netCount).listPostorder()
	}
	sorted := make([]*cell, len(cells))
	for position, index := range order {
		sorted[position] = cells[index]
	}
	return sorted, nil
}

// digraph has for each vertex the vertices that its edges lead to.
type digraph [][]int32

// findDependencies returns the graph that leads from each of cells to those that drive its inputs.
func findDependencies(cells []*cell, netCount int) digraph {
	const noDriver = -1
	drivers := slices.Repeat([]int32{noDriver}, netCount)
	for index, c := range cells {
		for _, output := range c.getOutputs() {
			for _, bit := range output {
				drivers[bit] = int32(index)
			}
		}
	}
	dependencies := make(digraph, len(cells))
	for index, c := range cells {
		previous := int32(noDriver)
		for _, input := range c.getInputs() {
			for _, bit := range input {
				if driver := drivers[bit]; !bit.isConstant() && driver != noDriver && driver != previous {
					dependencies[index] = append(dependencies[index], driver)
					previous = driver
				}
			}
		}
	}
	return dependencies
}

// appendPostorder appends the unvisited vertices that root reaches, in depth-first postorder, and marks them.
// It uses no recursion, since a path can have millions of vertices.
func (g digraph) appendPostorder(order []int32, root int32, isVisited []bool) []int32 {
	if isVisited[root] {
		return order
	}
	type frame struct{ vertex, edgeIndex int32 }
	isVisited[root] = true
	stack := []frame{{vertex: root}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if int(top.edgeIndex) == len(g[top.vertex]) {
			order = append(order, top.vertex)
			stack = stack[:len(stack)-1]
			continue
		}
		next := g[top.vertex][top.edgeIndex]
		top.edgeIndex++
		if !isVisited[next] {
			isVisited[next] = true
			stack = append(stack, frame{vertex: next})
		}
	}
	return order
}

func (g digraph) listPostorder() (order []int32) {
	isVisited := make([]bool, len(g))
	for root := range g {
		order = g.appendPostorder(order, int32(root), isVisited)
	}
	return order
}

// markLoops reports for each vertex whether it is in a cycle. It is Kosaraju's algorithm, given the postorder of g.
func (g digraph) markLoops(postorder []int32) []bool {
	reversed := make(digraph, len(g))
	for vertex, targets := range g {
		for _, target := range targets {
			reversed[target] = append(reversed[target], int32(vertex))
		}
	}
	isInLoop := make([]bool, len(g))
	isVisited := make([]bool, len(g))
	var component []int32
	for _, root := range slices.Backward(postorder) {
		component = reversed.appendPostorder(component[:0], root, isVisited)
		for _, vertex := range component {
			isInLoop[vertex] = len(component) > 1 || slices.Contains(g[vertex], vertex)
		}
	}
	return isInLoop
}
