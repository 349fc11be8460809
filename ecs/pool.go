package ecs

// Handle is the index of a value in a [Pool].
type Handle uint32

// Pool stores the values that a component cannot contain because they have pointers. The zero Pool is empty.
type Pool[T any] struct {
	values      []T
	freeHandles []Handle
}

// Add stores value and returns its handle, which is valid until [Pool.Remove].
func (p *Pool[T]) Add(value T) Handle {
	freeCount := len(p.freeHandles)
	if freeCount == 0 {
		p.values = append(p.values, value)
		return Handle(len(p.values) - 1)
	}
	handle := p.freeHandles[freeCount-1]
	p.freeHandles = p.freeHandles[:freeCount-1]
	p.values[handle] = value
	return handle
}

// Get returns the value of handle.
func (p *Pool[T]) Get(handle Handle) T { return p.values[handle] }

// Set replaces the value of handle.
func (p *Pool[T]) Set(handle Handle, value T) { p.values[handle] = value }

// Remove returns the value of handle, and frees handle for reuse.
func (p *Pool[T]) Remove(handle Handle) T {
	var zero T
	value := p.values[handle]
	p.values[handle] = zero
	p.freeHandles = append(p.freeHandles, handle)
	return value
}
