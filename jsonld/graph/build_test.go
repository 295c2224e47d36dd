package graph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
)

const origin = "https://example.com"

// A site maps a page's path to its nodes, each a block without its context.
// The page is titled after its path.
type site map[string][]string

func (s site) build(gone ...string) *graph.Graph {
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: origin}
	for path, nodes := range s {
		p := &page.Page{URL: origin + path, Base: origin + path, Title: strings.Trim(path, "/")}
		for _, node := range nodes {
			p.Blocks = append(p.Blocks, page.Block{Syntax: page.JSONLD, Text: `{"@context":"https://schema.org",` + node + "}"})
		}
		snap.Pages = append(snap.Pages, p)
	}
	slices.SortFunc(snap.Pages, func(a, b *page.Page) int { return strings.Compare(a.URL, b.URL) })
	for _, path := range gone {
		snap.Visits = append(snap.Visits, snapshot.Visit{URL: origin + path, Outcome: snapshot.Gone})
	}
	return graph.Build(jsonld.Extract(snap.Pages), graph.Options{Pages: graph.NewPages(snap)})
}

// outline lists entities, with @ for a page's subject and * for a hub, then links and references.
func outline(g *graph.Graph) string {
	var lines []string
	for _, e := range g.Entities {
		line := e.Type() + " " + e.Name
		if e.Page != graph.NoPage {
			line += " @" + strings.TrimPrefix(e.URL, origin)
		}
		if e.Hub {
			line += " *"
		}
		lines = append(lines, line)
	}
	for _, l := range g.Links {
		lines = append(lines, fmt.Sprintf("%s -%s-> %s", g.Entities[l.From].Name, l.Path, g.Entities[l.To].Name))
	}
	for _, r := range g.References {
		lines = append(lines, fmt.Sprintf("%s -%s-> %s dangling=%t", g.Entities[r.From].Name, r.Path, strings.TrimPrefix(r.Target, origin), r.Dangling))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

var views = []struct {
	name string
	site site
	want string
}{
	{"a value's links belong to its owner", site{"/jug": {
		`"@type":"Product","name":"Jug","image":{"@type":"ImageObject","url":"/j.png"},
		 "offers":{"@type":"Offer","price":4,"seller":{"@type":"Organization","name":"Kiln"}},
		 "review":{"@type":"Review","author":{"@type":"Person","name":"A buyer"}}`,
	}}, "Jug -offers.seller-> Kiln; Organization Kiln; Product Jug @/jug"},
	{"a nested FAQ belongs to its article", site{"/a": {
		`"@type":"Article","headline":"A","subjectOf":{"@type":"FAQPage","mainEntity":{"@type":"Question","name":"Why?"}}`,
	}}, "A -subjectOf.mainEntity-> Why?; Article A @/a; Question Why?"},
	{"a group is the subject, not a variant beside it", site{"/jug": {
		`"@type":"ProductGroup","@id":"#all","name":"Jug","url":"/jug"`, `"@type":"Product","@id":"#1","name":"Jug","url":"/jug","isVariantOf":{"@id":"#all"}`,
	}}, "Jug -isVariantOf-> Jug; Product Jug; ProductGroup Jug @/jug"},
	{"a WebPage speaks for its subject", site{
		"/jug":  {`"@type":"WebPage","@id":"/jug","name":"Jug | Kiln","mentions":{"@id":"/bowl"}`, `"@type":"Product","name":"Jug"`},
		"/bowl": {`"@type":"WebPage","name":"Bowl"`},
	}, "Jug -mentions-> Bowl; Product Jug @/jug; WebPage Bowl @/bowl"},
	{"breadcrumbs link to the parent, never home, and lists to their items", site{
		"/": {`"@type":"WebPage","name":"Home"`},
		"/pots": {`"@type":"CollectionPage","name":"Pots"`, `"@type":"ItemList","itemListElement":[{"@type":"ListItem","url":"/pots/jug"}]`,
			`"@type":"BreadcrumbList","itemListElement":[{"@type":"ListItem","position":1,"item":"https://example.com/"}]`},
		"/pots/jug": {`"@type":"Product","name":"Jug"`, `"@type":"BreadcrumbList","itemListElement":[
			{"@type":"ListItem","position":2,"item":{"@id":"/pots","name":"All pots"}},{"@type":"ListItem","position":1,"item":{"@id":"/","name":"Home"}}]`},
	}, "CollectionPage Pots @/pots; Jug -breadcrumb-> Pots; Pots -itemListElement-> Jug; Product Jug @/pots/jug; WebPage Home @/"},
	{"names merge, but not across ids, identifiers or types", site{"/a": {
		`"@type":"Article","headline":"A","author":[{"@type":"Person","name":"The Desk"},{"@type":"Person","name":"the  desk"},{"@type":"Organization","name":"The Desk"}],
		 "about":[{"@type":"Product","name":"Cup","sku":"1"},{"@type":"Product","name":"Cup","sku":"2"},
		  {"@type":"Place","@id":"/p#1","name":"Mill"},{"@type":"Place","@id":"/p#2","name":"Mill"}]`,
	}}, "A -about-> Cup; A -about-> Cup; A -about-> Mill; A -about-> Mill; A -author-> The Desk; A -author-> The Desk; " +
		"Article A @/a; Organization The Desk; Person The Desk; Place Mill; Place Mill; Product Cup; Product Cup"},
	{"authors who share a page stay apart", site{
		"/a": {`"@type":"Article","headline":"A","author":{"@type":"Person","name":"North","url":"/team"}`},
		"/b": {`"@type":"Article","headline":"B","author":{"@type":"Person","name":"South","url":"/team"}`},
	}, "A -author-> North; Article A @/a; Article B @/b; B -author-> South; Person North; Person South"},
	{"pages with one title are about two things", site{
		"/x/intro": {`"@type":"Article","headline":"Intro"`}, "/y/intro": {`"@type":"Article","headline":"Intro"`},
	}, "Article Intro @/x/intro; Article Intro @/y/intro"},
	{"a recipe and the article around it are one subject", site{"/rye": {
		`"@type":"Article","headline":"Rye","author":{"@type":"Person","name":"The baker"}`, `"@type":"Recipe","name":"Dark loaf"`,
	}}, "Dark loaf -author-> The baker; Person The baker; Recipe Dark loaf @/rye"},
	{"a page is not about its author", site{"/fees": {`"@type":"WebPage","name":"Fees"`, `"@type":"Person","name":"The clerk"`}},
		"Person The clerk; WebPage Fees @/fees"},
	{"a listing has no subject", site{"/all": {`"@type":"Event","name":"Fair"`, `"@type":"Event","name":"Fete"`}}, "Event Fair; Event Fete"},
	{"empty URLs and outside profiles are no links", site{
		"/jug": {`"@type":"Product","name":"Jug"`, `"@type":"Organization","name":"Kiln","url":"/","sameAs":["","https://social.example/kiln"]`},
	}, "Organization Kiln *; Product Jug @/jug"},
	{"a reference dangles only where its place was read", site{
		"/a": {`"@type":"Article","headline":"A","author":{"@id":"/b#me"},"about":{"@id":"/unread#it"},"mentions":[{"@id":"/gone#it"},{"@id":"/b"}]`},
		"/b": nil,
	}, "A -about-> /unread#it dangling=false; A -author-> /b#me dangling=true; A -mentions-> /gone#it dangling=true; Article A @/a"},
	{"what most pages repeat is a hub, unless it is a term set", func() site {
		s := site{}
		for _, name := range []string{"a", "b", "c", "d"} {
			s["/"+name] = []string{`"@type":"DefinedTerm","name":"` + name + `","inDefinedTermSet":{"@type":"DefinedTermSet","name":"Set"}`, `"@type":"Product","name":"Promo"`}
		}
		return s
	}(), "DefinedTerm a @/a; DefinedTerm b @/b; DefinedTerm c @/c; DefinedTerm d @/d; DefinedTermSet Set; Product Promo *; " +
		"a -inDefinedTermSet-> Set; b -inDefinedTermSet-> Set; c -inDefinedTermSet-> Set; d -inDefinedTermSet-> Set"},
	{"values that hold each other end", site{
		"/jug": {`"@type":"Product","name":"Jug","offers":{"@id":"#a","@type":"Offer","addOn":{"@type":"Offer","addOn":{"@id":"#a"}}}`},
	}, "Product Jug @/jug"},
}

func TestView(t *testing.T) {
	for _, c := range views {
		if got := outline(c.site.build("/gone")); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestOrderAndRepeatsOfBlocksChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	iris := func(g *graph.Graph) (all []string) {
		for _, e := range g.Entities {
			all = append(all, e.IRI)
		}
		return all
	}
	for _, c := range views {
		want := c.site.build("/gone")
		for range 20 {
			changed := site{}
			for path, nodes := range c.site {
				nodes = slices.Repeat(nodes, 1+random.IntN(2))
				random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
				changed[path] = nodes
			}
			if got := changed.build("/gone"); outline(got) != c.want || !slices.Equal(iris(got), iris(want)) {
				t.Fatalf("%s:\n got %s\nwant %s", c.name, outline(got), c.want)
			}
		}
	}
}
