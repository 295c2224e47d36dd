package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/questionfile"
	"kgaudit/explore/walk"
)

const origin = "https://example.com"

// siteOf takes pairs of a path and its HTML.
func siteOf(pairs ...string) *explore.Site {
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: origin}
	for pair := range slices.Chunk(pairs, 2) {
		snap.Pages = append(snap.Pages, page.Scan(origin+pair[0], nil, []byte(`<html lang="en"><meta charset="utf-8">`+pair[1])))
	}
	return explore.Open(snap)
}

func about(name string) string {
	return "<h1>" + name + "</h1><p>Here is all that our bakery has learnt over the years about " + name + ", for anyone who bakes at home.</p>"
}

func markup(properties string) string {
	return `<script type="application/ld+json">{"@context":"https://schema.org",` + properties + `}</script>`
}

func recommend(t testing.TB, site *explore.Site, own ...questionfile.Row) Plan {
	t.Helper()
	questions := append(site.Questions(150, 1), question.FromRows(own)...)
	plan, err := Recommend(site, questions, site.Ask(questions, walk.Guided, 5), 5)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// written returns a fix's blocks for a page, without the origin and the quotes.
func (p Plan) written(k *kind, path string) string {
	var out strings.Builder
	for _, block := range p.Blocks {
		if block.Fix == k.id && strings.TrimPrefix(block.Page, origin) == path {
			if block.Replaces != nil {
				fmt.Fprint(&out, "replaces ", *block.Replaces, " ")
			}
			out.Write(block.JSONLD)
		}
	}
	return strings.NewReplacer(origin, "", `"`, "").Replace(out.String())
}

func (p Plan) rankOf(id string) int {
	return slices.IndexFunc(p.Fixes, func(f Fix) bool { return f.ID == id })
}

func TestDrafts(t *testing.T) {
	const (
		product   = `<meta property="og:type" content="product"><meta property="og:image" content="https://example.com/a.jpg">`
		article   = `<meta property="og:type" content="article">`
		recipe    = "<h2>Ingredients</h2><ul><li>500 g flour<li>10 g salt</ul><h2>Method</h2>"
		questions = "<h3>How long does a loaf keep?</h3><p>About five days in a cloth bag.</p><h3>Can I freeze sliced bread?</h3><p>Yes, for three months or so.</p>"
	)
	loaf, priced := about("Loaf"), about("Loaf")+"<p>£4.50</p>"
	for name, c := range map[string]struct {
		html string
		kind *kind
		// want holds parts of the block; none means that there is no block.
		want []string
	}{
		"a broken block is replaced": {markup(`"@type":"Article","headline":"Loaf",`) + loaf, mendBlocks, []string{"replaces 0", "@id:/page#article,headline:Loaf"}},
		"a bare page is a WebPage":   {loaf, describePages, []string{"@type:WebPage,@id:/page,url:/page,name:Loaf,description:Here is all"}},
		"a page's own node is extended": {
			markup(`"@type":"WebPage","@id":"#webpage","name":"Loaf"`) + loaf, describePages, []string{"@id:/page#webpage,url:/page,description:"},
		},
		"a described page is left":       {markup(`"@type":"WebPage","description":"What we know of loaves and of baking them."`) + loaf, describePages, nil},
		"a product with a price":         {product + priced, describePages, []string{"@type:Product", "price:4.50,priceCurrency:GBP"}},
		"no product without a price":     {product + loaf, describePages, []string{"@type:WebPage"}},
		"facts go through an id":         {markup(`"@type":"Product","@id":"#p","name":"Loaf"`) + priced, stateFacts, []string{"@type:Product,@id:/page#p,offers:"}},
		"facts go into a node with none": {markup(`"@type":"Recipe","name":"Loaf"`) + loaf + recipe, stateFacts, []string{"replaces 0", "recipeIngredient:[500 g flour,10 g salt]"}},
		"a published fact is left":       {markup(`"@type":"Article","name":"Loaf","author":{"@id":"/#gone"}`) + loaf + "<p>By Test Baker</p>", stateFacts, nil},
		"a misspelt property gives way": {
			markup(`"@type":"Article","name":"Loaf","datePublised":"2025-03-04"`) + loaf + "<p>Published 2025-03-04</p>", stateFacts, []string{"name:Loaf,datePublished:2025-03-04,url"},
		},
		"a team is no person":                  {loaf + "<p>By The Bread Team</p>", stateFacts, []string{"author:{@type:Organization,@id:/#organization-the-bread-team,name:The Bread Team}"}},
		"a handle tells namesakes apart":       {loaf + "<p>By Baker of @loaves</p>", stateFacts, []string{"@id:/#person-baker-loaves,name:Baker,alternateName:@loaves"}},
		"empty values go":                      {markup(`"@type":"Article","about":"","sameAs":["","https://example.org/"],`) + loaf, mendBlocks, []string{"@type:Article,sameAs:[https://example.org/]"}},
		"an account is no author":              {`<meta name="author" content="admin">` + loaf, stateFacts, nil},
		"a post is no recipe":                  {article + markup(`"@type":"Recipe","name":"Loaf"`) + loaf, correctTypes, []string{"replaces 0", "@type:Article"}},
		"a recipe stays one":                   {article + markup(`"@type":"Recipe","name":"Loaf"`) + loaf + "<p>Stir in 2 tsp of salt.</p>", correctTypes, nil},
		"prose is mentioned":                   {loaf + "<p>It is best with <a href=/rye>darker flour</a> in winter.</p>", linkPages, []string{"mentions:[{@id:/rye}]}"}},
		"a call to action is not":              {loaf + "<p>To order a sack of flour, <a href=/rye>click here</a>.</p>", linkPages, []string{"name:Loaf,relatedLink:[/rye]"}},
		"a lost page is not linked":            {loaf + "<p>It is best with <a href=/spelt>darker flour</a> in winter.</p>", linkPages, nil},
		"a FAQ":                                {loaf + "<h2>FAQ</h2>" + questions, carryAnswers, []string{"@type:FAQPage", "text:Yes, for three months or so."}},
		"an article is no FAQ":                 {loaf + questions, carryAnswers, []string{"@type:WebPage", "hasPart:[{@type:Question"}},
		"a site's id is not given to its page": {markup(`"@type":"WebSite","@id":"/page","name":"Mill"`) + loaf, describePages, []string{"@type:WebPage,@id:/page#webpage,"}},
		"a site's name is no person":           {`<meta name="author" content="Fen Mill"><meta property="og:site_name" content="Fen Mill">` + loaf, stateFacts, nil},
		"a site's name stays a name":           {`<meta property="og:site_name" content="Fen Mill">` + markup(`"@type":"Article","name":"Loaf","author":"Fen Mill"`) + loaf, identifyThings, nil},
		"a name becomes a node": {
			markup(`"@type":"Organization","@id":"/#us","name":"Mill","url":"/"`) + markup(`"@type":"Product","name":"Loaf","brand":"Mill"`) + loaf,
			identifyThings, []string{"replaces 1", "brand:{@type:Organization,@id:/#us,name:Mill}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := recommend(t, siteOf("/page", c.html, "/rye", about("Rye"))).written(c.kind, "/page")
			if c.want == nil && got != "" || slices.ContainsFunc(c.want, func(part string) bool { return !strings.Contains(got, part) }) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnOrganisationGetsOneID(t *testing.T) {
	var pairs []string
	for _, name := range []string{"Rye", "Spelt", "Oat", "Barley"} {
		pairs = append(pairs, "/"+name, markup(`"@type":"Product","name":"`+name+`","brand":{"@type":"Organization","name":"Fen Mill"},`+
			`"offers":{"@type":"Offer","seller":{"@type":"Organization","name":"Fen Mill Ltd"}}`)+about(name))
	}
	plan := recommend(t, siteOf(append(pairs, "/", markup(`"@type":"Bakery","name":"Fen Mill Ltd","url":"/"`))...))
	got := plan.written(identifyThings, "/Rye")
	if strings.Count(got, "#organization") != 1 || !strings.Contains(got, "seller:{@type:Organization,@id:/#organization-fen-mill-ltd") ||
		!strings.Contains(plan.written(identifyThings, "/"), "@type:Bakery,@id:/#organization-fen-mill-ltd") {
		t.Errorf("got %q", got)
	}
}

func TestNobodyIsAskedWhoWroteTheAboutPage(t *testing.T) {
	// WordPress calls every page an article.
	plan := recommend(t, siteOf("/about", `<meta property="og:type" content="article">`+about("Our bakery")))
	if plan.rankOf("supply-author") >= 0 {
		t.Errorf("fixes: %+v", plan.Fixes)
	}
}

func TestRenderedMarkupIsServed(t *testing.T) {
	p := page.Scan(origin+"/page", nil, []byte(markup(`"@type":"Article","headline":"Loaf","description":"What we know of loaves."`)+about("Loaf")))
	p.Blocks[0].Rendered = true
	plan := recommend(t, explore.Open(&snapshot.Snapshot{Kind: snapshot.Site, Origin: origin, Pages: []*page.Page{p}, Rendered: true}))
	if got := plan.written(serveMarkup, "/page"); !strings.HasPrefix(got, "{@context:https://schema.org,@type:Article") {
		t.Errorf("got %q, want the rendered block as a new one", got)
	}
}

func TestFixComesAfterTheOneThatItNeeds(t *testing.T) {
	plan := recommend(t, siteOf("/page", markup(`"@type":"Article","headline":"Loaf",`)+about("Loaf")+"<p>By Test Baker</p><p>Published 2025-03-04</p>"))
	facts := plan.Fixes[plan.rankOf(stateFacts.id)]
	if !slices.Equal(facts.Needs, []string{mendBlocks.id}) || plan.rankOf(mendBlocks.id) > plan.rankOf(stateFacts.id) || facts.Gain != 2 {
		t.Errorf("fixes: %+v", plan.Fixes)
	}
	if got := plan.written(stateFacts, "/page"); strings.HasPrefix(got, "replaces") || !strings.Contains(got, "@id:/page#article") {
		t.Errorf("got %q, want a block that extends the mended one", got)
	}
}

func TestUnstatedFactIsLeftToAPerson(t *testing.T) {
	plan := recommend(t, siteOf("/page", markup(`"@type":"Product","name":"Loaf"`)+about("Loaf")))
	request := plan.Fixes[plan.rankOf("supply-offers")]
	if request.NeedsPerson == "" || request.Gain != 0 || request.Pages != 1 || plan.written(stateFacts, "/page") != "" {
		t.Errorf("%+v", request)
	}
}

func TestImpressionsDecideTheOrder(t *testing.T) {
	described := func(name string) string {
		return markup(`"@type":"WebPage","name":"`+name+`","description":"All that our bakery has learnt about `+name+`."`) + about(name) + "<p>By Test Baker</p>"
	}
	site := siteOf("/loaf", described("Loaf")+"<h2>Why does crust crack?</h2><p>Trapped steam tears the skin open.</p>", "/rye", described("Rye"))
	if first := recommend(t, site).Fixes[0]; first.ID != stateFacts.id {
		t.Fatalf("without impressions %s is first", first.ID)
	}
	first := recommend(t, site, questionfile.Row{Question: "Why does crust crack?", Answer: "trapped steam", Impressions: 900}).Fixes[0]
	if first.ID != carryAnswers.id || first.Impressions != 900 {
		t.Errorf("with impressions %s is first, with %g", first.ID, first.Impressions)
	}
}

func TestGraphWithoutPagesGetsLinksOnly(t *testing.T) {
	graph := `{"@context":"https://schema.org","@graph":[
		{"@type":"Article","@id":"https://example.com/a","name":"Bread at home","description":"We bake every loaf in a Dutch Oven, which holds the steam."},
		{"@type":"Product","@id":"https://example.com/b","name":"Dutch Oven","description":"A heavy iron pot with a lid that fits closely and keeps an even heat."}]}`
	file := &page.Page{URL: "file:///graph.jsonld", Base: "file:///graph.jsonld", Blocks: []page.Block{{Syntax: page.JSONLD, Text: graph}}}
	plan := recommend(t, explore.Open(&snapshot.Snapshot{Kind: snapshot.File, Pages: []*page.Page{file}}))
	if got := plan.written(linkPages, ""); len(plan.Fixes) != 1 || plan.Fixes[0].Gain != 1 || !strings.HasSuffix(got, "@id:/a,mentions:[{@id:/b}]}") {
		t.Errorf("got %q in %+v", got, plan.Fixes)
	}
}

func TestPageTextCannotCloseTheScript(t *testing.T) {
	plan := recommend(t, siteOf("/page", about("Loaf &lt;/script&gt;")))
	var lines bytes.Buffer
	if err := WriteBlocks(&lines, plan.Blocks); err != nil {
		t.Fatal(err)
	}
	for _, written := range []string{lines.String(), plan.Fixes[0].Tickets[0].JSONLD} {
		if strings.Contains(written, "<") || !strings.Contains(written, `\u003c/script`) {
			t.Errorf("not escaped: %s", written)
		}
	}
}

func BenchmarkRecommend(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var pairs []string
			for i := range size {
				name := fmt.Sprint("loaf ", i)
				pairs = append(pairs, fmt.Sprint("/posts/", i), markup(`"@type":"Article","headline":"`+name+`"`)+about(name)+
					fmt.Sprintf("<p>By Test Baker</p><p>It keeps longer than <a href=/posts/%d>loaf %[1]d</a> does.</p>", (i+7)%size))
			}
			site := siteOf(pairs...)
			questions := site.Questions(150, 1)
			guided := site.Ask(questions, walk.Guided, 5)
			for b.Loop() {
				if _, err := Recommend(site, questions, guided, 5); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
