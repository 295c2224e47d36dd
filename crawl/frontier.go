package crawl

import (
	"cmp"
	"container/heap"
	"strings"
)

// frontier holds the URLs that wait to be fetched. The site's sections take
// turns, so that a crawl cut short has a sample of each.
type frontier struct {
	sections map[string]*section
	// turns holds the sections that have URLs waiting, next first.
	turns []*section
	size  int
}

func (f *frontier) push(n *node) {
	name := sectionOf(n.URL)
	s := f.sections[name]
	if s == nil {
		if s = new(section); f.sections == nil {
			f.sections = map[string]*section{}
		}
		f.sections[name] = s
	}
	if s.Len() == 0 {
		f.turns = append(f.turns, s)
	}
	heap.Push(s, n)
	f.size++
}

// pop returns nil when nothing waits.
func (f *frontier) pop() *node {
	if len(f.turns) == 0 {
		return nil
	}
	s := f.turns[0]
	n := heap.Pop(s).(*node)
	if f.turns = f.turns[1:]; s.Len() > 0 {
		f.turns = append(f.turns, s)
	}
	f.size--
	return n
}

// sectionOf returns a URL's top folder, with the next after a language such as
// /fr/ or /pt-br/. Pages that are in no folder share one section.
func sectionOf(url string) string {
	_, path := split(withoutQuery(url))
	path = strings.Trim(withoutIndex(path), "/")
	first, rest, nested := strings.Cut(path, "/")
	if !nested {
		return ""
	}
	if second, _, deeper := strings.Cut(rest, "/"); deeper && (len(first) == 2 || len(first) == 5 && first[2] == '-') {
		return path[:len(first)+1+len(second)]
	}
	return first
}

// section is a heap that gives shallow URLs first. Among equals it goes by a
// hash of the URL: a fair sample, and much the same one in the next audit.
type section []*node

func (s section) Len() int      { return len(s) }
func (s section) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s *section) Push(n any)   { *s = append(*s, n.(*node)) }

func (s section) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(s[i].depth, s[j].depth), cmp.Compare(s[i].lot, s[j].lot)) < 0
}

func (s *section) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
