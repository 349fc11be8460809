package chip

import "slices"

// topology is the order and the loops of a graph of nets.
type topology struct {
	// order has every net after all that it depends on, except for the nets of its own loop.
	order    []Net
	isOnLoop []bool
	hasLoop  bool
	// backEdges has an edge of every loop. Without them, each net in order comes after all that it depends on.
	backEdges []dependency
}

type dependency struct{ reader, source Net }

// searchFrame is a net on the path of the depth-first search, with the dependencies that have yet to be followed.
type searchFrame struct {
	net          Net
	lowLink      int32
	dependencies []Net
	// firstFinished is the length that componentSearch.finished had when the search reached net.
	firstFinished int
}

type searchStatus uint8

const (
	unvisited searchStatus = iota
	onPath
	// finished is the status of a net that has left the path, but whose component is not complete.
	finished
	ordered
)

// componentSearch is Tarjan's algorithm for strongly connected components, with an explicit stack.
type componentSearch struct {
	topology
	listDependencies func(Net) []Net
	statuses         []searchStatus
	visitNumbers     []int32
	visitCount       int32
	path             []searchFrame
	finished         []Net
}

// newTopology analyzes the nets from 0 up to netCount. It calls listDependencies once for each.
func newTopology(netCount int, listDependencies func(Net) []Net) topology {
	s := componentSearch{
		topology:         topology{order: make([]Net, 0, netCount), isOnLoop: make([]bool, netCount)},
		listDependencies: listDependencies,
		statuses:         make([]searchStatus, netCount),
		visitNumbers:     make([]int32, netCount),
	}
	for root := range Net(netCount) {
		if s.statuses[root] == unvisited {
			s.enterNet(root)
		}
		for len(s.path) > 0 {
			s.followNextEdge()
		}
	}
	s.hasLoop = len(s.backEdges) > 0
	return s.topology
}

func (s *componentSearch) enterNet(net Net) {
	s.visitCount++
	s.visitNumbers[net] = s.visitCount
	s.statuses[net] = onPath
	s.path = append(s.path, searchFrame{net, s.visitCount, s.listDependencies(net), len(s.finished)})
}

func (s *componentSearch) followNextEdge() {
	frame := &s.path[len(s.path)-1]
	if len(frame.dependencies) == 0 {
		s.leaveNet()
		return
	}
	source := frame.dependencies[0]
	frame.dependencies = frame.dependencies[1:]
	switch s.statuses[source] {
	case unvisited:
		s.enterNet(source)
	case onPath:
		s.backEdges = append(s.backEdges, dependency{frame.net, source})
		s.isOnLoop[source] = true
		fallthrough
	case finished:
		frame.lowLink = min(frame.lowLink, s.visitNumbers[source])
	case ordered:
	}
}

func (s *componentSearch) leaveNet() {
	frame := s.path[len(s.path)-1]
	s.path = s.path[:len(s.path)-1]
	s.finished = append(s.finished, frame.net)
	s.statuses[frame.net] = finished
	if frame.lowLink < s.visitNumbers[frame.net] {
		s.isOnLoop[frame.net] = true
		parent := &s.path[len(s.path)-1]
		parent.lowLink = min(parent.lowLink, frame.lowLink)
		return
	}
	component := s.finished[frame.firstFinished:]
	for _, net := range component {
		s.statuses[net] = ordered
	}
	s.order = append(s.order, component...)
	s.finished = s.finished[:frame.firstFinished]
}

// markFanIn marks in isMarked the nets in roots and, from each net that it newly marks, those of listSources.
func markFanIn(isMarked []bool, roots []Net, listSources func(Net) []Net) {
	pending := slices.Clone(roots)
	for len(pending) > 0 {
		net := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !isMarked[net] {
			isMarked[net] = true
			pending = append(pending, listSources(net)...)
		}
	}
}
