package editor

import (
	"gatecraft/world"
)

// routeStep enters the cell pos in the direction dir.
type routeStep struct {
	pos world.Pos
	dir world.Dir
}

type candidate struct {
	routeStep
	previous       routeStep
	cost, estimate int
}

type candidateHeap []candidate

func (f candidateHeap) Len() int           { return len(f) }
func (f candidateHeap) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f candidateHeap) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *candidateHeap) Push(c any)        { *f = append(*f, c.(candidate)) }

func (f *candidateHeap) Pop() (last any) {
	last = (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
