package sitegen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const publisher = `{"@type":"Organization","@id":"` + Origin + `/#owner","name":"Generated Works","url":"` + Origin + `/",` +
	`"logo":{"@type":"ImageObject","url":"` + Origin + `/logo.png"},"sameAs":["https://social.example/generated"]}`

func (s Site) writePage(out *strings.Builder, page int) {
	random := rand.New(rand.NewPCG(uint64(page), 1))
	name, summary := Title(page), sentence(random, 18)
	related := []int{random.IntN(s.Pages), random.IntN(s.Pages), random.IntN(s.Pages)}
	if s.Shape == Chain {
		related = []int{(page + 1) % s.Pages}
	}
	fmt.Fprintf(out, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s | Generated Works</title>`+
		`<meta name="description" content="%s"><link rel="canonical" href="%s%s">`, name, summary, Origin, s.path(page))
	owner := publisher
	if s.Shape == Anonymous {
		owner = strings.Replace(owner, `"@id":"`+Origin+`/#owner",`, "", 1)
	}
	fmt.Fprintf(out, `<script type="application/ld+json">{"@context":"https://schema.org","@graph":[%s,`, owner)
	s.writeSubject(out, random, page, summary, related)
	fmt.Fprintf(out, `,{"@type":"BreadcrumbList","itemListElement":[{"@type":"ListItem","position":1,"name":"Home","item":"%s/"},`+
		`{"@type":"ListItem","position":2,"name":"%s"}]}]}</script></head><body><header><nav><ul>`, Origin, name)
	for item := range min(30, s.Pages) {
		fmt.Fprintf(out, `<li class="menu-item"><a href="%s">%s</a></li>`, s.path(item), Title(item))
	}
	fmt.Fprintf(out, `</ul></nav></header><main><article><h1>%s</h1><p>%s</p>`, name, summary)
	for paragraph := range 5 {
		fmt.Fprintf(out, "<p>%s %s", sentence(random, 16), sentence(random, 12))
		if paragraph < len(related) {
			fmt.Fprintf(out, ` Compare <a href="%s">%s</a> as well.`, s.path(related[paragraph]), Title(related[paragraph]))
		}
		out.WriteString("</p>")
	}
	// Every page is within a few links of the front page, for crawlers that read no sitemap.
	out.WriteString(`</article><nav>`)
	for child := 8*page + 1; child < min(s.Pages, 8*page+9); child++ {
		fmt.Fprintf(out, `<a href="%s">More</a>`, s.path(child))
	}
	out.WriteString(`</nav></main><footer><p>Generated Works, all rights reserved.</p></footer></body></html>`)
}

func (s Site) writeSubject(out *strings.Builder, random *rand.Rand, page int, summary string, related []int) {
	address, name := Origin+s.path(page), Title(page)
	date := fmt.Sprintf("%d-%02d-%02d", 2020+random.IntN(7), 1+random.IntN(12), 1+random.IntN(28))
	writer := random.IntN(1 + s.Pages/50)
	switch s.Shape {
	case Shop:
		fmt.Fprintf(out, `{"@type":"ProductGroup","@id":"%s#group","url":"%[1]s","name":"%s","description":"%s","productGroupID":"G%d",`+
			`"brand":{"@type":"Brand","name":"%s Goods"},"aggregateRating":{"@type":"AggregateRating","ratingValue":%.1f,"reviewCount":%d},`+
			`"review":{"@type":"Review","author":{"@type":"Person","name":"Buyer %d"},"reviewBody":"%s","reviewRating":{"@type":"Rating","ratingValue":4}},"hasVariant":[`,
			address, name, summary, page, Title(writer), 3+2*random.Float64(), 1+random.IntN(90), page, sentence(random, 12))
		for variant, size := range []string{"small", "medium", "large"} {
			fmt.Fprintf(out, `%s{"@type":"Product","@id":"%s#%s","name":"%s, %[3]s","sku":"G%[5]d-%[6]d","image":"%[2]s.jpg","offers":{"@type":"Offer",`+
				`"price":"%[7]d.99","priceCurrency":"EUR","availability":"https://schema.org/InStock","seller":{"@id":"%[8]s/#owner"}}}`,
				","[:min(variant, 1)], address, size, name, page, variant, 5+random.IntN(90), Origin)
		}
		out.WriteString("]}")
	case Newsroom:
		fmt.Fprintf(out, `{"@type":"NewsArticle","@id":"%s#story","url":"%[1]s","headline":"%s","description":"%s","datePublished":"%s",`+
			`"author":{"@type":"Person","@id":"%s/#writer%d","name":"Writer %[6]d"},"publisher":{"@id":"%[5]s/#owner"},`+
			`"mentions":[{"@type":"Place","@id":"%[5]s/#capital","name":"The Capital"},{"@id":"%[5]s%[7]s#story"}]}`,
			address, name, summary, date, Origin, writer, s.path(related[0]))
	case Chain:
		fmt.Fprintf(out, `{"@type":"Article","@id":"%s#lesson","url":"%[1]s","headline":"%s","description":"%s","mentions":{"@id":"%s%s#lesson"}}`,
			address, name, summary, Origin, s.path(related[0]))
	case Anonymous:
		fmt.Fprintf(out, `{"@type":"BlogPosting","headline":"%s","datePublished":"%s","author":{"@type":"Person","name":"Writer %d"},`+
			`"publisher":{"@type":"Organization","name":"Generated Works"}}`, name, date, writer)
	case Namesakes:
		fmt.Fprintf(out, `{"@type":"Product","name":"Gift Card","sku":"C%d","description":"%s","offers":{"@type":"Offer","price":%d,"priceCurrency":"EUR"}}`,
			page, summary, 5+random.IntN(90))
	}
}
