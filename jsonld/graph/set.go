package graph

import "slices"

// A set allocates nothing while it is as small as most sets here are.
type set[T comparable] struct {
	few   [24]T
	count int
	rest  map[T]bool
}

func (s *set[T]) has(member T) bool {
	return slices.Contains(s.few[:s.count], member) || s.rest[member]
}

// add reports whether the member is new.
func (s *set[T]) add(member T) bool {
	switch {
	case s.has(member):
		return false
	case s.count < len(s.few):
		s.few[s.count] = member
		s.count++
	case s.rest == nil:
		s.rest = map[T]bool{member: true}
	default:
		s.rest[member] = true
	}
	return true
}

func (s *set[T]) clear() { s.count, s.rest = 0, nil }
