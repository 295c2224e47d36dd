package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// A domain is a kind of record, with the words that people use for it. In each
// list of phrases, those at even places are for development.
type domain struct {
	thing, things string
	size          int
	dated         []string
	// The first facet is someone who acts, and these are the verb's forms.
	do, did, done string
	facets        []facet
	priced        bool
	markup        func(r record, style int) object
}

type facet struct {
	one, many string
	values    []string
	with, are []string
	// several is set where a record may have two values.
	several bool
}

type record struct {
	name string
	// values is parallel to the domain's facets.
	values [][]string
	date   time.Time
	price  float64
}

type object = map[string]any

func phrases(text string) []string { return strings.Split(text, "|") }

func askDomains() []domain {
	var authors []string
	for _, first := range phrases("Ada|Bruno|Chloé|Dev|Esme|Farid") {
		for _, last := range phrases("Frost|O'Neill|May|van Dijk|Price") {
			authors = append(authors, first+" "+last)
		}
	}
	return []domain{{
		thing: "article", things: "articles", size: 400, dated: phrases("published|posted|written|published"),
		do: "write", did: "wrote", done: "written", markup: articleMarkup,
		facets: []facet{
			{"author", "authors", authors, phrases("by %s|authored by %s|written by %s|from %s"), phrases("were written by %s|are credited to %s|are by %s|were authored by %s"), true},
			{"topic", "topics", phrases("tea|coffee|cocoa|green tea|water quality|farming|trade|packaging"), phrases("about %s|on %s|covering %s|on the subject of %s"), phrases("are about %s|deal with %s|cover %s|discuss %s"), true},
			{"section", "sections", phrases("Opinion|World News|Science|Business|Culture"), phrases("in the %s section|filed under %s|in %s|in section %s"), phrases("are in the %s section|belong to the %s section|appear in %s|fall under %s"), false},
		},
	}, {
		thing: "product", things: "products", size: 350, dated: phrases("released|launched"), priced: true,
		do: "make", did: "made", done: "made", markup: productMarkup,
		facets: []facet{
			{"brand", "brands", phrases("Northwind|Oak & Iron|Luma|Top Shelf|Kestrel|No. 9|Fjell|Mistral|Bright Co.|Arden|Pico|Tamarack|Halden|Verity"), phrases("from %s|made by %s|by %s|of the brand %s"), phrases("are made by %s|come from %s|are from %s|carry the %s brand"), false},
			{"category", "categories", phrases("Kitchen|Garden Tools|Lighting|Bath|Storage|Toys"), phrases("in the %s category|under %s|in %s|categorised as %s"), phrases("are in the %s category|belong to %s|are in %s|are listed under %s"), false},
			{"colour", "colours", phrases("red|navy blue|black|white|olive"), phrases("in %s|coloured %s|with colour %s|that are %s"), phrases("are %s|come in %s"), false},
		},
	}, {
		thing: "event", things: "events", size: 250, dated: phrases("held|scheduled"),
		do: "organise", did: "organised", done: "organised", markup: eventMarkup,
		facets: []facet{
			{"organiser", "organisers", phrases("River Arts|Code Club|The Night Market|Harbour Trust|Open Stage|Civic Lab|Friends of the Park|Studio 54B|Makers Guild"), phrases("organised by %s|run by %s|hosted by %s|put on by %s"), phrases("are organised by %s|were organized by %s|are hosted by %s|are run by %s"), false},
			{"venue", "venues", phrases("Corn Exchange|Old Library|Pier Hall|Union Chapel|Glasshouse|Tram Depot|Mill Yard"), phrases("at %s|held at the %s|at the %s|taking place at %s"), phrases("take place at %s|happen at %s|are at %s|are located at the %s"), false},
		},
	}}
}

func (d domain) records(random *rand.Rand) []record {
	records := make([]record, d.size)
	for i := range records {
		r := record{
			name: fmt.Sprintf("%c%d %s", d.thing[0]-'a'+'A', i, phrases("Alder|Birch|Cedar")[i%3]), values: make([][]string, len(d.facets)),
			date: time.Date(2022, 1, 1+random.IntN(4*365), 0, 0, 0, 0, time.UTC), price: float64(random.IntN(400)+1) / 2,
		}
		for f, facet := range d.facets {
			pick := func() string { return facet.values[int(random.Float64()*random.Float64()*float64(len(facet.values)))] }
			if random.IntN(10) > 0 {
				r.values[f] = []string{pick()}
			}
			if second := pick(); facet.several && random.IntN(6) == 0 && !slices.Contains(r.values[f], second) {
				r.values[f] = append(r.values[f], second)
			}
		}
		records[i] = r
	}
	return records
}

// The markup of a record varies by style, as it does between a site's templates.

func (r record) dateText(style int) string {
	layouts := []string{time.DateOnly, "2006-01-02T23:30:00-08:00", "January 2, 2006", "2006-01-02 09:00:00 +0100", "2 Jan 2006", "2006/01/02", time.RFC1123}
	if layout := layouts[style%len(layouts)]; strings.HasPrefix(layout, time.DateOnly) {
		return r.date.Format(time.DateOnly) + layout[len(time.DateOnly):]
	}
	return r.date.Format(layouts[style%len(layouts)])
}

// named writes values as bare names in one style, and as nodes without an @id in the others.
func named(typ string, names []string, style int) (nodes []any) {
	for _, name := range names {
		if style%4 == 0 {
			nodes = append(nodes, name)
		} else {
			nodes = append(nodes, object{"@type": typ, "name": name})
		}
	}
	return nodes
}

func articleMarkup(r record, style int) object {
	return object{
		"@type": phrases("Article|NewsArticle|BlogPosting")[style%3], "headline": r.name, "datePublished": r.dateText(style),
		"author": named("Person", r.values[0], style), "about": named("Thing", r.values[1], style/4), "articleSection": r.values[2],
	}
}

func productMarkup(r record, style int) object {
	return object{
		"@type": "Product", "name": r.name, "sku": r.name, "releaseDate": r.dateText(style),
		"brand": named("Brand", r.values[0], style), "category": r.values[1], "color": r.values[2],
		"offers": object{"@type": "Offer", "priceCurrency": "USD", "price": []any{r.price, fmt.Sprintf("%.2f", r.price)}[style%2]},
	}
}

func eventMarkup(r record, style int) object {
	return object{
		"@type": phrases("Event|MusicEvent")[style%2], "name": r.name, "startDate": r.dateText(style),
		"organizer": named("Organization", r.values[0], style), "location": named("Place", r.values[1], style/4),
	}
}

// publish gives each record a page. One page in five repeats its block.
func (d domain) publish(snap *snapshot.Snapshot, records []record) error {
	for i, r := range records {
		node := d.markup(r, i)
		node["@context"] = "https://schema.org"
		text, err := json.Marshal(node)
		if err != nil {
			return err
		}
		address := fmt.Sprintf("%s/%s/%04d", snap.Origin, d.things, i)
		p := &page.Page{URL: address, Base: address, Title: r.name, Blocks: []page.Block{{Syntax: page.JSONLD, Text: string(text)}}}
		if i%5 == 0 {
			p.Blocks = append(p.Blocks, p.Blocks[0])
		}
		snap.Pages = append(snap.Pages, p)
	}
	slices.SortFunc(snap.Pages, func(a, b *page.Page) int { return strings.Compare(a.URL, b.URL) })
	return nil
}
