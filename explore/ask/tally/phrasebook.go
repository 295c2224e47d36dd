package tally

import (
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// A phrasebook finds things by the key of a text. A large site has far more texts than
// one question can touch, so they are only sorted onto pages by their first word, and
// a page's keys are worked out when it is first read. Reading is safe for concurrent use.
type phrasebook[T comparable] struct {
	pages [256]phrasePage[T]
}

type phrasePage[T comparable] struct {
	once    sync.Once
	entries []phraseEntry[T]
	things  map[string][]T
}

type phraseEntry[T comparable] struct {
	text  string
	thing T
}

// recent is how far back a repeat is looked for. One thing's texts come together,
// and to look through all namesakes would take quadratic time.
const recent = 8

// add must not be called after find.
func (b *phrasebook[T]) add(text string, thing T) {
	opening := baseForm(fold(text[:wordEnd(text, 0)]))
	if opening == "" || opening == "the" {
		opening = nameKey(text)
	}
	page := b.pageOf(opening)
	page.entries = append(page.entries, phraseEntry[T]{text, thing})
}

// find returns the things under a key, in the order in which they were added.
func (b *phrasebook[T]) find(key string) []T {
	page := b.pageOf(key)
	page.once.Do(func() {
		page.things = make(map[string][]T, len(page.entries))
		for _, entry := range page.entries {
			key := nameKey(entry.text)
			if known := page.things[key]; !slices.Contains(known[max(0, len(known)-recent):], entry.thing) {
				page.things[key] = append(known, entry.thing)
			}
		}
		page.entries = nil
	})
	return page.things[key]
}

func (b *phrasebook[T]) pageOf(key string) *phrasePage[T] {
	first, _, _ := strings.Cut(key, " ")
	return &b.pages[xxhash.Sum64String(first)%uint64(len(b.pages))]
}

// nameKey is keyOf without an opening "the", which people leave out.
func nameKey(text string) string { return strings.TrimPrefix(keyOf(text), "the ") }
