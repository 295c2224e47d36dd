package graph

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// A key is what a node may be recognised by: a hash, with a keyKind in its lowest bits.
type key uint64

type keyKind uint8

const (
	byTwin keyKind = iota
	byIdentifier
	byURL
	bySameAs
	byName
	byLogo
	keyKindBits = 3
)

func newKey(kind keyKind, parts ...string) key {
	var hash uint64
	for _, part := range parts {
		hash = fold(hash, part)
	}
	return hashedKey(kind, hash)
}

func fold(hash uint64, part string) uint64 { return hash*0x9e3779b97f4a7c15 + xxhash.Sum64String(part) }

func hashedKey(kind keyKind, hash uint64) key { return key(hash<<keyKindBits | uint64(kind)) }

func (k key) kind() keyKind { return keyKind(k & (1<<keyKindBits - 1)) }

// merge joins each node without an @id to the thing that it most surely is.
// Nodes with ids go first and nodes with only a name last, so that a bare name
// is matched against every better-known thing that bears it.
func (b *builder) merge() {
	parallel.Batches(len(b.nodes), batch, func(from, to int) {
		for i := from; i < to; i++ {
			if n := &b.nodes[i]; n.class == entity {
				n.identity = b.identify(n)
			}
		}
	})
	var rounds [3][]*node
	for i := range b.nodes {
		switch n := &b.nodes[i]; {
		case n.class != entity:
		case n.identity.iri != "":
			rounds[0] = append(rounds[0], n)
		case n.identity.url != "" || len(n.identity.marks) > 0:
			rounds[1] = append(rounds[1], n)
		default:
			rounds[2] = append(rounds[2], n)
		}
	}
	// Only the keys of nodes without an id will ever be looked up.
	unnamed, known := slices.Concat(rounds[1], rounds[2]), map[key][]*node{}
	var all []key
	ends := make([]int32, len(unnamed)+1)
	for i, n := range unnamed {
		all = b.keys(all, n)
		ends[i+1] = int32(len(all))
	}
	for _, k := range all {
		known[k] = nil
	}
	register := func(thing *node, keys []key) {
		for _, k := range keys {
			// The cap keeps thousands of namesakes from being compared pairwise.
			if things, wanted := known[k]; wanted && len(things) < maxNamesakes && !slices.Contains(things, thing) {
				known[k] = append(things, thing)
			}
		}
	}
	var scratch []key
	for _, n := range rounds[0] {
		scratch = b.keys(scratch[:0], n)
		register(n, scratch)
	}
	for i, n := range unnamed {
		keys := all[ends[i]:ends[i+1]]
		if match := findMatch(n, keys, known); match != nil {
			join(match, n)
		}
		register(n.thing(), keys)
	}
}

const maxNamesakes = 16

// keys appends what a node may be recognised by, surest first.
func (b *builder) keys(keys []key, n *node) []key {
	id := n.identity
	// An exact repeat finds its twin even among many namesakes.
	if id.iri == "" && (id.name != "" || id.url != "") {
		keys = append(keys, id.fingerprint())
	}
	for _, m := range id.marks {
		if slices.Contains(identifiers, m.property) {
			keys = append(keys, newKey(byIdentifier, m.property, m.value))
		}
	}
	if id.url != "" {
		keys = append(keys, newKey(byURL, id.url))
	}
	if id.iri != "" {
		keys = append(keys, newKey(byURL, AddressKey(id.iri)))
	}
	for s := range b.values(n, "sameAs") {
		if term := b.terms.Term(s.object); term.Kind != rdf.Blank && isWebAddress(term.Value) && !b.pages.OnSite(term.Value) {
			keys = append(keys, newKey(bySameAs, AddressKey(term.Value)))
		}
	}
	if id.name != "" {
		keys = append(keys, newKey(byName, id.name))
	} else if logo := b.logo(n); logo != "" {
		keys = append(keys, newKey(byLogo, logo))
	}
	return keys
}

// logo is all that tells some templates' nameless publisher from another.
func (b *builder) logo(n *node) string {
	if picture := b.child(n, "logo"); picture != nil {
		return b.text(picture, "url", "contentUrl")
	}
	return b.text(n, "logo")
}

func (id *identity) fingerprint() key {
	hash := fold(fold(0, id.name), id.url)
	for _, name := range id.types {
		hash = fold(hash, name)
	}
	for _, m := range id.marks {
		hash = fold(hash, m.value)
	}
	return hashedKey(byTwin, hash)
}

// findMatch returns the one known thing that the node can be. Where several
// fit, none is taken: a wrong merge would invent facts.
func findMatch(n *node, keys []key, known map[key][]*node) *node {
	for _, k := range keys {
		var match *node
		fits := 0
		for _, thing := range known[k] {
			if compatible(thing, n, k.kind()) {
				match = thing
				fits++
			}
		}
		if fits == 1 {
			return match
		}
	}
	return nil
}

func compatible(thing, n *node, shared keyKind) bool {
	a, b := thing.identity, n.identity
	if !vocab.Related(a.types, b.types) {
		return false
	}
	for _, m := range b.marks {
		if slices.ContainsFunc(a.marks, func(other mark) bool { return other.property == m.property && other.value != m.value }) {
			return false
		}
	}
	sameName := a.name == "" || b.name == "" || a.name == b.name
	switch shared {
	case byTwin:
		return true
	case byName:
		return a.url == "" || b.url == "" || a.url == b.url
	case byURL:
		// Authors often share one "about" page, and things listed on a page share
		// its address. A passing mention may shorten a name, though, and a
		// publisher may go by several.
		elsewhere := thing.sources[0].Document != n.sources[0].Document
		firm := slices.Equal(a.types, []string{"Organization"}) && slices.Equal(a.types, b.types)
		return sameName || elsewhere && (firm || a.root != b.root && !isA(a.types, "Person") && strings.Contains(a.url, "/"))
	case bySameAs:
		// Branches and staff often list their firm's profiles as their own.
		return sameName && (a.url == "" || b.url == "" || a.url == b.url || a.name == b.name)
	}
	// Templates reuse placeholder identifiers, so one alone is not enough.
	return sameName
}

func join(thing, n *node) {
	a, b := thing.identity, n.identity
	a.members = append(a.members, b.members...)
	a.root = a.root || b.root
	if a.name == "" {
		a.name = b.name
	}
	if a.url == "" {
		a.url = b.url
	}
	for _, name := range b.types {
		if len(a.types) < maxTypes && !slices.Contains(a.types, name) {
			a.types = append(slices.Clip(a.types), name)
		}
	}
	for _, m := range b.marks {
		if !slices.Contains(a.marks, m) {
			a.marks = append(a.marks, m)
		}
	}
	n.same, n.identity = thing, nil
}
