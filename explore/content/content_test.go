package content

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"kgaudit/crawl/page"
	"kgaudit/jsonld/graph"
)

const opening = "Sourdough rises slowly because wild yeast works at a gentler pace than the kind sold in packets."

// read takes pairs of a path and its HTML.
func read(pairs ...string) *Site {
	var pages []*page.Page
	for pair := range slices.Chunk(pairs, 2) {
		pages = append(pages, page.Scan("https://example.com"+pair[0], nil, []byte("<meta charset=utf-8>"+pair[1])))
	}
	return Read(pages, graph.IndexPages(pages))
}

func readOne(html string) *Page { return &read("/page", html).Pages[0] }

// expect reads each body as a page headed "Sourdough Loaf".
func expect(t *testing.T, got func(*Page) string, wants map[string]string) {
	t.Helper()
	for body, want := range wants {
		if got := got(readOne("<h1>Sourdough Loaf</h1>" + body)); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestSubjectLeavesOutSiteNameAndSlogan(t *testing.T) {
	s := read("/a", "<title>Rye | Mill Shop</title>", "/b", "<title>Spelt flour | Mill Shop</title><h1>NEW</h1>",
		"/c", "<title>Buy oats | Mill Shop</title><h1>Rolled oats</h1>", "/d", "<title>Wheat | Mill Shop</title><h1>Wheat</h1>")
	for i, want := range []string{"Rye", "Spelt flour", "Rolled oats", "Wheat"} {
		if got := s.Pages[i].Subject; got != want {
			t.Errorf("subject %q, want %q", got, want)
		}
	}
}

func TestBlurb(t *testing.T) {
	meta := func(text string) string { return `<meta name="description" content="` + text + `">` }
	paragraph := "<p>" + opening + "</p>"
	expect(t, (*Page).Blurb, map[string]string{
		meta("A plain loaf made with flour, water and salt") + paragraph:                          "A plain loaf made with flour, water and salt",
		meta(opening[:50]) + paragraph:                                                            opening,
		"<p>Photo by Someone Else, taken on a grey morning at the old mill</p>" + paragraph:       opening,
		"<p>" + opening + " You will need these things:</p>":                                      opening,
		"<h2>Overview</h2><p>Wild yeast works at a gentler pace than the kind in packets.</p>":    "Wild yeast works at a gentler pace than the kind in packets.",
		"<h2>Gas ovens</h2><p>A gas oven lets steam out, so put a tray of water at the foot.</p>": "",
	})
}

func TestByline(t *testing.T) {
	expect(t, (*Page).Byline, map[string]string{
		"<p>By The Mill Kitchen</p>":                      "The Mill Kitchen",
		"<p>By Test Baker, head of bread</p>":             "Test Baker",
		"<p>By Baker of @loaves</p>":                      "Baker",
		"<p>By Test Baker, Other Baker and Third One</p>": "",
		"<p>By Monday, the starter is ready</p>":          "",
		"<p>By Christmas Eve, it was gone.</p>":           "",
		"<p>By Test Baker</p><p>By Other Baker</p>":       "",
		"<h2>Related posts</h2><p>By Test Baker</p>":      "",
	})
}

func TestPublished(t *testing.T) {
	const article = `<meta property="og:type" content="article">`
	expect(t, (*Page).Published, map[string]string{
		`<meta property="article:published_time" content="2025-03-04T10:00:00Z">`: "2025-03-04T10:00:00Z",
		"<p>Published on March 4, 2025</p>":                                       "2025-03-04",
		"<p>By Test Baker on 4 Mar 2025</p>":                                      "2025-03-04",
		"<p>公開日：2025年3月4日</p>":                                                    "2025-03-04",
		article + "<p>4 March 2025</p>":                                           "2025-03-04",
		article + "<p>Last updated</p><p>4 March 2025</p>":                        "",
		"<p>4 March 2025</p>":                                                     "",
		"<p>Published 3/4/2025</p>":                                               "",
	})
}

func TestPrice(t *testing.T) {
	expect(t, func(p *Page) string { return strings.TrimSpace(fmt.Sprintln(p.Price())) }, map[string]string{
		`<meta property="og:price:amount" content="1,299.00"><meta property="og:price:currency" content="usd">`: "1299.00 USD",
		"<p>£4.50</p>":                   "4.50 GBP",
		"<p>1.204,50 €</p>":              "1204.50 EUR",
		"<p>1.204 €</p>":                 "",
		"<p>$4.50</p>":                   "",
		"<p>£5.00</p><p>£4.50</p>":       "",
		"<p>£5.00 £4.50</p><p>£2.00</p>": "",
		"<p>Free delivery over £40</p>":  "",
	})
}

func TestLabelledValues(t *testing.T) {
	expect(t, func(p *Page) string { return p.Address() + "|" + p.Telephone() + "|" + p.Hours() }, map[string]string{
		"<dl><dt>Address</dt><dd>1 Mill Lane</dd><dt>Hours</dt><dd>Daily 9-5</dd></dl><p>Tel: 01632 960001</p>": "1 Mill Lane|01632 960001|Daily 9-5",
		"<p>Address: 1 Mill Lane</p><p>Address: 2 High Street</p>":                                              "||",
		"<h3>Hours</h3><p>Monday 9-5</p><p>Tuesday 9-1</p>":                                                     "||",
		"<p>Address: shop1@example.com</p><p>Phone: ask in the shop</p>":                                        "||",
	})
}

func TestIngredientsAreWholeOrAbsent(t *testing.T) {
	const dough, method = "<ul><li>500 g flour<li>10 g salt</ul>", "<h2>Method</h2><ol><li>Mix for 5 minutes.</ol>"
	expect(t, func(p *Page) string { return strings.Join(p.Ingredients(), "|") }, map[string]string{
		"<h2>Ingredients</h2>" + dough + method:                                                      "500 g flour|10 g salt",
		"<h2>Dough ingredients:</h2>" + dough + "<h3>Topping</h3><p>· Seeds</p>" + method:            "500 g flour|10 g salt|Seeds",
		"<h2>Ingredients</h2>" + dough + "<p>Seeds</p>" + method:                                     "",
		"<h2>Ingredients</h2><ul><li>Wheat flour<li>Salt</ul>":                                       "",
		"<h2>Ingredients</h2>" + dough + method + "<h2>Ingredients</h2><ul><li>1 egg<li>2 figs</ul>": "",
	})
}

func TestTiming(t *testing.T) {
	expect(t, func(p *Page) string { return fmt.Sprintf("%+v", p.Timing()) }, map[string]string{
		"<p>Prep Time: 20 mins Cook Time: 18-35 mins Total Time: 1hr 30 mins | Serves 4</p>": "{Prep:PT20M Cook: Total:PT1H30M Yield:4}",
		"<p>Cook</p><p>45m</p><p>Makes 8 servings</p>":                                       "{Prep: Cook:PT45M Total: Yield:8 servings}",
		"<ol><li>Cook 5 minutes.<li>Serve warm<li>Serve 2 slices with butter.</ol>":          "{Prep: Cook: Total: Yield:}",
	})
}

func TestOnlyAListOfQuestionsIsAFAQ(t *testing.T) {
	const questions = "<h3>How long does a loaf keep?</h3><p>About five days in a cloth bag.</p><p><a href=/shop>Shop now</a></p>" +
		"<h3>Can I freeze sliced bread?</h3><p>Yes, for three months or so.</p>"
	expect(t, func(p *Page) string { return fmt.Sprintf("%t %d %s", p.IsFAQ, len(p.Questions), p.Questions[0].Answer) }, map[string]string{
		"<h2>Frequently asked questions</h2>" + questions: "true 2 About five days in a cloth bag.",
		"<h2>Storing</h2>" + questions:                    "false 2 About five days in a cloth bag.",
	})
}

func TestReferences(t *testing.T) {
	about := func(name string) string { return "<h1>" + name + "</h1><p>" + name + " aside: " + opening + "</p>" }
	s := read("/from", about("Bread")+`<nav><a href=/menu>Menu</a></nav><ul><li><a href=/menu>Menu Page</a></ul>
		<p>We feed it with <a href=/rye>a darker flour</a> and bake it in a Dutch Oven every morning.</p>
		<p>To order a whole sack of it, <a href=/order>click here</a>.</p><p>Proving Basket: anything that holds the dough.</p>`,
		"/rye", about("Rye"), "/oven", about("Dutch Oven"), "/order", about("Orders"), "/menu", about("Menu Page"), "/basket", about("Proving Basket"))
	var got []string
	for _, reference := range s.Pages[0].References {
		got = append(got, fmt.Sprint(s.Pages[reference.To].Subject, " ", reference.CallToAction))
	}
	if want := []string{"Rye false", "Dutch Oven false", "Orders true"}; !slices.Equal(got, want) {
		t.Errorf("references %q, want %q", got, want)
	}
}

func TestDigestOfOtherPagesIsNoContent(t *testing.T) {
	var pairs []string
	digest := "<h1>Stories</h1>"
	for _, name := range []string{"First", "Second", "Third"} {
		story := "<p>" + name + " of all: " + opening + "</p>"
		pairs, digest = append(pairs, "/"+name, "<h1>"+name+"</h1>"+story), digest+story
	}
	for _, p := range read(append(pairs, "/stories", digest)...).Pages {
		if p.IsContent == (p.Subject == "Stories") {
			t.Errorf("%s: IsContent is %t", p.Subject, p.IsContent)
		}
	}
}

func TestTeasersAreNoContentButRelatedPostsMayFollowSome(t *testing.T) {
	var pairs []string
	teasers := ""
	for _, name := range []string{"First", "Second", "Third"} {
		pairs = append(pairs, "/"+name, "<h1>"+name+"</h1><p>"+name+": "+opening+"</p>")
		teasers += "<h2>" + name + "</h2><p>" + name + ": " + opening[:70] + "…</p>"
	}
	s := read(append(pairs, "/blog", "<h1>Blog</h1>"+teasers, "/post", "<h1>Post</h1><p>"+opening+"</p>"+teasers)...)
	if blog, post := s.Pages[3], s.Pages[4]; blog.IsContent || !post.IsContent {
		t.Errorf("IsContent is %t for the blog and %t for the post", blog.IsContent, post.IsContent)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<h1>Loaf</h1><p>By Test Baker on 4 Mar 2025<p>£4.50<p>Prep 5m Serves 2<h2>Ingredients</h2><li>· 1 egg<li>+ 2 figs<h2>Why?</h2><p>" + opening)
	f.Add(`<meta name=description content="名古屋の栄にある小さなパン屋で、毎朝焼いています"><dt>住所<dd>栄1<p>Tel:`)
	f.Fuzz(func(t *testing.T, html string) {
		p := readOne(html)
		amount, _ := p.Price()
		texts := append(p.Ingredients(), p.Subject, p.Blurb(), p.Byline(), p.Published(), p.Address(), p.Telephone(), p.Hours(), p.Timing().Yield, amount)
		for _, text := range texts {
			if utf8.ValidString(html) && !utf8.ValidString(text) {
				t.Errorf("%q is cut inside a character", text)
			}
		}
	})
}

func TestPagesThatEverySiteHas(t *testing.T) {
	text := func(heading string) string { return "<h1>" + heading + "</h1><p>" + heading + ": " + opening }
	s := read("/brot/", text("Brot")+`<p>Das Rezept für Roggen steht <a href="/roggen/">hier</a>, und Fragen beantwortet <a href="/kontakt/">die Backstube</a>.`,
		"/roggen/", text("Roggen"), "/kontakt/", text("Kontakt"), "/Impressum.html", text("Impressum"), "/policies/privacy-policy", text("Privacy"))
	var got []string
	for _, p := range s.Pages {
		got = append(got, fmt.Sprint(p.IsContent, p.IsUnsigned()))
	}
	if want := []string{"true false", "true false", "true true", "false false", "false false"}; !slices.Equal(got, want) {
		t.Errorf("content and unsigned: got %q, want %q", got, want)
	}
	if to := s.Pages[0].References; len(to) != 2 || !to[0].CallToAction || !to[1].CallToAction {
		t.Errorf("want two calls to action, got %+v", to)
	}
}
