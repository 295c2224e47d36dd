package check

import (
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
)

// A trigger is a site, and what one check must say of it.
type trigger struct {
	check string
	// want is a part of the one finding's message, or "" if there must be none.
	want string
	site files
	edit func(*snapshot.Snapshot)
	// wordLift holds the members of the one entity in the site's WordLift graph.
	wordLift string
}

func one(check, want, members string) trigger {
	return trigger{check: check, want: want, site: files{"/a": ld(members)}}
}

func two(check, want, a, b string) trigger {
	return trigger{check: check, want: want, site: files{"/a": a, "/b": b}}
}

func edited(check, want string, edit func(*snapshot.Snapshot)) trigger {
	return trigger{check: check, want: want, site: files{"/a": prose("Alder")}, edit: edit}
}

func visiting(visit snapshot.Visit) func(*snapshot.Snapshot) {
	return func(s *snapshot.Snapshot) {
		visit.URL = origin + "/z"
		s.Kind, s.Visits, s.Sitemaps = snapshot.Site, append(s.Visits, visit), []snapshot.Sitemap{{Entries: 1}}
	}
}

// articles has a page for each key, whose article has the value for further members.
func articles(check, want string, members map[string]string) trigger {
	site := files{}
	for name, more := range members {
		site["/"+name] = ld(`'@type':'Article','@id':'~/`+name+`#it','headline':'`+name+`','description':'On `+name+`'`+more) + prose(name)
	}
	return trigger{check: check, want: want, site: site}
}

func cites(name string) string { return `,'citation':{'@id':'~/` + name + `#it'}` }

func robotsTag(name, content string) string {
	return `<meta name="` + name + `" content="` + content + `">`
}

const (
	publisher = `,'publisher':{'@type':'Organization','@id':'~/#org','name':'Fen','url':'~/'}`
	bookByAnn = `'@type':'Book','name':'Tides','author':{'@id':'~/b#ann'}`
	addsJSON  = `<script>tag.type = "application/ld+json"</script>`
	wordLift  = `<script async src="https://cloud.wordlift.io/app/bootstrap.js"></script>`
	linkToB   = `<p>The timber that we use for this is cut from <a href="/b">the birch</a> by the river.</p>`
	faq       = `<h1>FAQ</h1><h2>How long does delivery take?</h2><p>Parcels leave our yard within two days, and most arrive on the third.</p>
		<h2>Can I return a spade?</h2><p>Yes, within thirty days, as long as you have not dug anything with it.</p>`
)

var triggers = []trigger{
	one("invalid-json", "In Organization markup", `'@type':'Article','publisher':{'@type':'Organization','name':'a`+"\n"+`b'}`),
	two("invalid-json", "In Dentist markup", ld(`'@type':'Dentist',`), ld(`'@type':'Bakery',`)),
	two("invalid-json", "no comments", script(`<!-- built at 9:00 --> {}`), script(`<!-- built at 9:01 --> {}`)),
	one("duplicate-key", "name", `'@type':'Book','name':'a','name':'b'`),
	two("invalid-json-ld", "@context", script(`{"@type":"Book"}`), ""),
	two("unknown-context", "example.org", script(`{"@context":["https://schema.org","https://example.org/c"],"@type":"Book"}`), ""),
	two("unknown-term", "", script(`{"@context":["https://schema.org","https://example.org/c"],"@type":"Book","shelf":"3"}`), ""),
	two("context-spelling", "www", script(`{"@context":"https://www.schema.org","@type":"Book"}`), ""),
	two("repeated-block", "line 1", ld(bookByAnn)+ld(bookByAnn), ""),
	two("repeated-block", "", ld(bookByAnn), ld(bookByAnn)),

	one("unknown-term", "Did you mean Product?", `'@type':'product','name':'Hoe'`),
	one("unknown-term", "Did you mean description?", `'@type':'Product','descripton':'A hoe'`),
	one("unknown-term", "", `'@type':'SearchAction','query-input':'required','https://example.org/v#x':1,'object':{'@type':'Quiz'}`),
	one("retired-term", "with actor", `'@type':'Movie','actors':{'@type':'Person','name':'Ann'}`),
	one("wrong-domain", "has author", `'@type':'Product','author':{'@type':'Person','name':'Ann'}`),
	one("wrong-domain", "", `'@type':['Product','Book'],'isbn':'1','sku':'2','author':{'@type':'Role','author':{'name':'Ann','isbn':'3'}}`),
	one("wrong-domain", "", `'@type':['Product','https://example.org/v#Book'],'isbn':'1'`),
	one("wrong-domain", "", `'@type':'Duration','name':'Five hours'`),
	one("wrong-range", "expects Organization or Person", `'@type':'Book','author':{'@type':'Place','name':'Ely'}`),
	one("wrong-range", "", `'@type':'Book','@id':'~/a','url':'~/a','author':['Ann',{'@type':'Role'},{'@type':['Place','Restaurant']},{'name':'Bo'}]`),

	one("empty-value", "empty description", `'@type':'Book','description':' '`),
	one("empty-value", "sameAs", `'@type':'Book','sameAs':['']`),
	one("malformed-value", "ISO 8601 date", `'@type':'Event','startDate':'2026-02-30'`),
	one("malformed-value", "ISO 8601 date", `'@type':'Book','datePublished':'March 9, 2026'`),
	one("malformed-value", "duration", `'@type':'Recipe','cookTime':'PT'`),
	one("malformed-value", "plain number", `'@type':'Offer','price':'1,299.00'`),
	one("malformed-value", "currency", `'@type':'Offer','priceCurrency':'€'`),
	one("malformed-value", "ItemAvailability", `'@type':'Offer','availability':'https://schema.org/Instock'`),
	one("malformed-value", "rating such as", `'@type':'Rating','ratingValue':'4,5'`),
	one("malformed-value", "top of its scale", `'@type':'Rating','ratingValue':9.2`),
	one("malformed-value", "placeholder", `'@type':'Book','name':'{{ title }}'`),
	one("malformed-value", "lacks its https", `'@type':'Person','sameAs':'www.example.org/ann'`),
	one("malformed-value", "notation", `'@type':'Store','openingHours':'daily from nine'`),
	one("malformed-value", "", `'@type':'Book','name':'undefined','description':'{{ a }} and {{ b }}','sameAs':'https://example.org/review/www.example.com/x',
		'datePublished':['2026','2026-03','2026-03-09','2026-03-09T18:30','2026-03-09 18:30:00','2026-03-09T18:30:00.5+0100','20260309','-0044-03-15'],
		'timeRequired':['P1D','PT1H30M','P0Y0M0DT0H35M0.000S'],'opens':['9:00','09:00:00+01:00'],'openingHours':['Mo-Fr 09:00-17:00','Monday 9:00-17:00'],
		'offers':{'price':[12.5,'0','12.50'],'priceCurrency':'EUR','availability':['InStock','http://schema.org/PreOrder',{'@id':'https://schema.org/SoldOut'}]},
		'reviewRating':{'ratingValue':[9.2,'90%','9 / 10','B+'],'bestRating':10}`),
	one("malformed-value", "below the bottom", `'@type':'AggregateRating','ratingValue':0`),
	one("malformed-value", "no rating to show", `'@type':'AggregateRating','ratingValue':0,'worstRating':0,'reviewCount':'0'`),
	one("malformed-value", "", `'@type':'AggregateRating','ratingValue':4,'ratingCount':3,'reviewCount':0,'itemReviewed':{'starRating':{'@type':'Rating','ratingValue':0}}`),
	one("malformed-value", "placeholder", `'@type':'Article','headline':'%seo_title%'`),
	one("malformed-value", "placeholder", `'@type':'Article','description':'%%excerpt%%'`),
	one("malformed-value", "“undefined/blog/a”", `'@type':'Article','url':'undefined/blog/a'`),
	one("malformed-value", "", `'@type':'Article','headline':'%APPDATA%','url':'~/docs/undefined/a','birthDate':'--03-09','openingHours':'PH off'`),
	one("escaped-text", "escaped twice", `'@type':'Book','name':'Cod &amp;amp; Chips'`),
	one("escaped-text", "escaped HTML", `'@type':'Book','description':'&lt;p&gt;Tides&lt;/p&gt;'`),
	one("escaped-text", "", `'@type':'JobPosting','name':'Cod &amp; Chips','description':'&lt;p&gt;Fry&lt;/p&gt;'`),
	one("required-property", "no image", `'@type':'Recipe','name':'Rye Loaf'`),
	one("required-property", "", `'@graph':[{'@type':'Article','headline':'Bread','url':'~/a','mentions':{'@id':'~/#loaf'}},{'@type':'Recipe','@id':'~/#loaf','name':'Rye Loaf'}]`),
	two("required-property", "", ld(`'@type':'Recipe','@id':'#it','name':'Rye Loaf'`)+ld(`'@id':'#it','image':'/loaf.jpg'`), ""),
	one("required-property", "no position", `'@type':'WebPage','breadcrumb':{'@type':'BreadcrumbList','itemListElement':{'name':'Home'}}`),
	{check: "required-property", want: "no name", site: files{"/": ld(`'@type':'WebSite','url':'~/'`)}},
	{check: "required-property", site: files{"/": ld(`'@type':'WebSite','url':'~/'`) + ld(`'@type':'WebSite','url':'~/','name':'Fen'`)}},

	two("missing-id", "", ld(`'@type':'Service','@id':'#it','areaServed':{'@type':'City','name':'Ely'}`), ld(`'@type':'Store','@id':'#it','areaServed':{'@type':'City','name':'Ely'}`)),
	two("missing-id", "on 2 pages", ld(`'@type':'Article','@id':'#it','author':{'@type':'Person','name':'Ann'}`), ld(`'@type':'Book','@id':'#it','author':{'@type':'Person','name':'Ann'}`)),
	one("missing-id", "a page's subject", `'@type':'Book','name':'Tides'`),
	one("relative-id", "#it", `'@type':'Book','@id':'#it'`),
	one("empty-id", "page itself", `'@type':'Book','@id':''`),
	two("split-id", "/b#org here", ld(`'@type':'Organization','@id':'#org','name':'Fen'`), ld(`'@type':'Organization','@id':'#org','name':'Fen'`)),
	two("split-id", "", ld(`'@type':'Store','@id':'#it','name':'Fen','address':'Ely'`), ld(`'@type':'Store','@id':'#it','name':'Fen','address':'March'`)),
	two("split-id", "", ld(`'@type':'Article','@id':'#it','name':'Introduction'`), ld(`'@type':'Article','@id':'#it','name':'Introduction'`)),
	one("split-id", "", `'@type':'ProductGroup','hasVariant':[{'@type':'Product','@id':'#s','name':'Coat','url':'~/a','size':'S'},{'@type':'Product','@id':'#m','name':'Coat','url':'~/a','size':'M'}]`),
	two("shared-id", "", `<html lang=pt-PT>`+ld(`'@type':'Product','@id':'/#it','name':'Chávena','url':'~/a'`), `<html lang=pt-BR>`+ld(`'@type':'Product','@id':'/#it','name':'Xícara','url':'~/b'`)),
	two("shared-id", "“Rake” here", ld(`'@type':'Product','@id':'/#it','name':'Hoe','sku':'1'`), ld(`'@type':'Product','@id':'/#it','name':'Rake','sku':'2'`)),
	two("shared-id", "Organization and Product", ld(`'@type':'Product','@id':'#it','name':'Hoe'`)+ld(`'@type':'Organization','@id':'#it','name':'Fen'`), ""),
	one("shared-id", "", `'@type':['Person','Organization'],'@id':'#it','name':'Ann'`),
	two("conflicting-id", "“Fen Ltd” here", ld(`'@type':'Store','@id':'/#it','name':'Fen'`), ld(`'@type':'Store','@id':'/#it','name':'Fen Ltd'`)),
	two("conflicting-id", "", `<html lang=en>`+ld(`'@type':'Store','@id':'/#it','name':'The Shed'`), `<html lang=fr>`+ld(`'@type':'Store','@id':'/#it','name':'La Remise'`)),
	two("conflicting-id", "", ld(`'@type':'WebPage','@id':'/a','name':'All About Alder'`),
		ld(`'@type':'BreadcrumbList','itemListElement':{'@type':'ListItem','item':{'@type':'WebPage','@id':'/a','name':'Alder'}}`)),
	two("dangling-ref", "no page describes", ld(bookByAnn), ""),
	two("dangling-ref", "", ld(bookByAnn), ld(`'@type':'Person','@id':'#ann','name':'Ann',`)),
	two("dangling-ref", "", ld(bookByAnn), addsJSON),
	two("dangling-ref", "publisher of the WebSite “Fen”", ld(`'@type':'WebSite','name':'Fen','publisher':{'@id':'~/b#org'}`), ""),
	two("dangling-ref", "", ld(`'@type':'WebSite','name':'Fen','publisher':{'@id':'~/b#org'},'about':{'@id':'~/b'}`), ld(`'@type':'Organization','@id':'#org','name':'Fen'`)),
	one("dangling-ref", "image of the Book", `'@type':'Book','name':'Tides','image':{'@id':'#primaryimage'}`),
	one("dangling-ref", "", `'@type':'WebSite','name':'Fen','url':'~/a#top','logo':'/icons.svg#fen','image':'#','potentialAction':{'@type':'CommentAction','target':'#respond'}`),
	one("unverified-ref", "publisher of the WebSite", `'@type':'WebSite','name':'Fen','publisher':{'@id':'~/b#org'}`),
	two("unverified-ref", "not read in full", ld(bookByAnn), script(`{"@id": "#ann`)),
	one("unverified-ref", "not read in full", bookByAnn),
	one("unverified-ref", "", `'@type':'Book','about':{'@id':'https://example.org/sea'}`),
	two("cross-page-ref", "not on this page", ld(bookByAnn), ld(`'@type':'Person','@id':'#ann','name':'Ann'`)),
	two("cross-page-ref", "", ld(bookByAnn)+ld(`'@type':'Person','@id':'/b#ann','name':'Ann'`), ""),
	one("name-for-entity", "“Ann”", `'@type':'Book','author':'Ann'`),
	one("name-for-entity", "", `'@type':'Event','organizer':'https://example.org/ann','location':'Ely','about':'Tides'`),
	one("no-anchor", "“Fen”", `'@type':'Organization','name':'Fen','url':'~/','sameAs':'~/about'`),
	one("no-anchor", "", `'@type':'Organization','name':'Fen','url':'~/','sameAs':'https://example.org/fen'`),

	two("no-markup", "“Alder”", prose("Alder"), prose("Birch")+ld(bookByAnn)),
	two("no-markup", "", prose("Alder")+script("{"), prose("Birch")+addsJSON),
	two("no-markup", "", prose("Alder")+wordLift, prose("Birch")+`<p itemscope itemtype="https://schema.org/Book"><b itemprop="name">Tides</b></p>`),
	edited("no-markup", "", func(s *snapshot.Snapshot) { s.Pages[0].Unread = "Its Microdata was not read." }),
	edited("no-markup", "", addRenderedBlock),
	two("no-subject", "only for WebSite", prose("Alder")+ld(`'@type':'WebSite','name':'Fen'`), ""),
	two("no-subject", "names its topic", prose("Alder")+ld(`'@type':'WebPage','name':'Alder'`), ""),
	two("no-subject", "", prose("Alder")+ld(`'@type':'WebPage','name':'Alder','about':'Trees'`), prose("Birch")+ld(`'@type':'WebSite'`)+script(`{"@type": "Book`)),
	two("missing-relation", "the birch", prose("Alder")+linkToB+ld(`'@type':'Book','name':'Alder'`), prose("Birch")+ld(`'@type':'Book','name':'Birch'`)),
	two("missing-relation", "", prose("Alder")+linkToB+ld(`'@type':'Book','name':'Alder','mentions':{'@id':'/b'}`), prose("Birch")+ld(`'@type':'Book','name':'Birch'`)),
	two("missing-faq", "2 questions", faq, ""),
	two("missing-faq", "", faq+ld(`'@type':'FAQPage','mainEntity':{'@type':'Question','name':'Can I return a spade?'},`), ""),
	articles("isolated-entity", "“c”", map[string]string{"a": cites("b"), "b": "", "c": ""}),
	articles("hub-reliance", "“c” is linked only to the Organization “Fen”", map[string]string{"a": cites("b") + publisher, "b": publisher, "c": publisher}),
	articles("island", "group of 2", map[string]string{"a": cites("b"), "b": cites("c"), "c": "", "d": cites("e"), "e": ""}),
	articles("dead-end", "“d”", map[string]string{"a": cites("b"), "b": cites("c"), "c": cites("a"), "d": cites("a")}),
	articles("nothing-to-read", "“Ann”", map[string]string{"a": `,'author':{'@type':'Person','name':'Ann'}`, "b": "", "c": ""}),
	articles("nothing-to-read", "", map[string]string{"a": `,'contentLocation':{'@type':'Country','name':'GB'}`, "b": "", "c": ""}),
	articles("nothing-to-read", "no name", map[string]string{"a": `,'publisher':{'@type':'Organization','logo':'/l.png'}`, "b": "", "c": ""}),

	edited("crawler-blocked", "ChatGPT-User and Claude-User", func(s *snapshot.Snapshot) {
		s.Robots.Text = "User-agent: Claude-User\nUser-agent: ChatGPT-User\nUser-agent: Amzn-User\nDisallow: /\nUser-agent: Amzn-User\nAllow: /a"
	}),
	edited("crawler-blocked", "", func(s *snapshot.Snapshot) {
		visiting(snapshot.Visit{Outcome: snapshot.Disallowed})(s)
		s.Robots.Text = "User-agent: GPTBot\nUser-agent: Google-Extended\nDisallow: /\nUser-agent: *\nDisallow: /z"
	}),
	robotsFile("Line 2 of robots.txt closes "+origin+"/a to Googlebot and Applebot", "User-agent: Googlebot\nDisallow: /a"),
	robotsFile("", "User-agent: Googlebot\nUser-agent: Applebot-Extended\nAllow: /\nUser-agent: *\nDisallow: /a\nUser-agent: "+otherCrawlers()+"\nAllow: /"),
	robotsFile("/a to Googlebot (", "User-agent: Googlebot\nDisalow: /a"),
	two("noindex", "/a says", robotsTag("robots", "noindex nofollow"), robotsTag("robots", "index max-image-preview: none")),
	two("noindex", "/a says", robotsTag("googlebot", "follow, NONE"), robotsTag("GPTBot", "noindex")),
	two("noindex", "", robotsTag("robots", "max-image-preview: none"), robotsTag("googlebot-news", "nofollow, noindex")),
	two("nosnippet", "/a forbids", robotsTag("robots", "unavailable_after: Friday, 25-Jun-30 15:00:00 GMT, max-snippet: 0"), robotsTag("robots", "max-snippet:-1")),
	two("needs-javascript", "--render", addsJSON, ""),
	two("needs-javascript", "empty until", `<title>App</title><div id=root>Loading…</div><script src=/app.js></script>`, prose("Birch")),
	edited("needs-javascript", "the Book “Tides”", addRenderedBlock),
	two("wordlift-script", "/a loads", wordLift, wordLift+ld(bookByAnn)),
	edited("sitemap-gone", "answers 410", visiting(snapshot.Visit{Outcome: snapshot.Gone, Status: 410, InSitemap: true})),
	edited("sitemap-gone", "", visiting(snapshot.Visit{Outcome: snapshot.Refused, Status: 429, InSitemap: true})),
	edited("sitemap-problem", "ends early", func(s *snapshot.Snapshot) { s.Sitemaps = []snapshot.Sitemap{{Problem: "it ends early"}} }),
	edited("one-page", "one page", func(s *snapshot.Snapshot) { s.Kind, s.Notes = snapshot.Site, []string{snapshot.OnePageNote} }),
	edited("not-checked", "429", visiting(snapshot.Visit{Outcome: snapshot.Refused, Detail: "429"})),
	edited("not-checked", "robots.txt answered 403", func(s *snapshot.Snapshot) { s.Robots.Status = 403 }),
	edited("not-checked", "Microdata", func(s *snapshot.Snapshot) { s.Pages[0].Unread = "Its Microdata was not read." }),
	{check: "only-in-wordlift", want: "“Shoals”", site: files{"/a": ld(bookByAnn)}, wordLift: `'@type':'Book','name':'Shoals'`},
	{check: "not-in-wordlift", want: "“Tides”", site: files{"/a": ld(bookByAnn)}, wordLift: `'@type':'Book','name':'Shoals'`},
	{check: "not-in-wordlift", site: files{"/a": ld(bookByAnn)}, wordLift: `'@type':'Book','name':'TIDES'`},
}

func robotsFile(want, text string) trigger {
	return edited("crawler-blocked", want, func(s *snapshot.Snapshot) { s.Robots.Text = text })
}

// otherCrawlers names, in a group's head, all but Googlebot and the one that follows its rules.
func otherCrawlers() string {
	var tokens []string
	for _, c := range crawlers {
		if c.Token != "Googlebot" && c.Token != "Applebot" {
			tokens = append(tokens, c.Token)
		}
	}
	return strings.Join(tokens, "\nUser-agent: ")
}

func addRenderedBlock(s *snapshot.Snapshot) {
	s.Rendered = true
	s.Pages[0].Blocks = []page.Block{{Syntax: page.JSONLD, Rendered: true, Text: `{"@context":"https://schema.org","@type":"Book","name":"Tides"}`}}
}

func TestTriggers(t *testing.T) {
	for _, test := range triggers {
		t.Run(test.check, func(t *testing.T) {
			snap := snapshotOf(origin, test.site)
			if test.edit != nil {
				test.edit(snap)
			}
			var options Options
			if test.wordLift != "" {
				options.WordLift = explore.Open(snapshotOf(origin, files{"/a": ld(test.wordLift)})).Graph
			}
			findings, _, _ := runOn(snap, options)
			findings = only(findings, test.check)
			if test.want == "" && len(findings) > 0 || test.want != "" && (len(findings) != 1 || !strings.Contains(findings[0].Message, test.want)) {
				t.Errorf("want %q of %v\ngot %+v", test.want, test.site, findings)
			}
		})
	}
}

func TestEveryCheckHasATrigger(t *testing.T) {
	for _, c := range allChecks() {
		if c.ID != "custom-rule" && !slices.ContainsFunc(triggers, func(test trigger) bool { return test.check == c.ID && test.want != "" }) {
			t.Errorf("nothing shows that %s can fail", c.ID)
		}
	}
}
