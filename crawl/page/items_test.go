package page

import (
	"fmt"
	"strings"
	"testing"
)

var itemCases = []struct{ name, source, want string }{
	{
		"Microdata values",
		`<div itemscope itemtype="https://www.schema.org/Product" itemid="#jug"><h1 itemprop="name">Blue<br>jug<script>x</script></h1>
		<img itemprop=image src=jug.png><a itemprop=sameAs href=""></a><time itemprop=releaseDate datetime=2020>then</time>
		<p itemprop=offers itemscope><b itemprop=price content=9>£9</b><i itemprop="@id type">x</i>`,
		`{"@id":"https://example.com/shop/page.html#jug","@type":"Product","name":"Blue jug","image":{"@id":"https://example.com/shop/jug.png"},` +
			`"sameAs":"","releaseDate":"2020","offers":{"price":"9","http://schema.org/@id":"x","http://schema.org/type":"x"}}`,
	},
	{
		"another vocabulary",
		`<p itemscope itemtype="http://example.org/v#Cat"><b itemprop=name>A</b><b itemprop=name>B</b>`,
		`{"@type":"http://example.org/v#Cat","http://example.org/v#name":["A","B"]}`,
	},
	{
		"an item shared by itemref",
		`<p itemscope itemtype=http://schema.org/Book itemref=a><p itemscope itemtype=http://schema.org/Movie itemref="a a gone">
		<p id=a itemprop=author itemscope><b itemprop=name>A</b>`,
		`{"@type":"Book","author":{"@id":"_:microdata-2","name":"A"}}|{"@type":"Movie","author":{"@id":"_:microdata-2"}}`,
	},
	{
		"an itemref cycle",
		`<p id=a itemprop=knows itemscope itemtype=http://schema.org/Person itemref=b><p id=b itemprop=knows itemscope itemref=a>`,
		`{"@id":"_:microdata-0","@type":"Person","knows":{"knows":{"@id":"_:microdata-0"}}}`,
	},
	{
		"a search box",
		`<form itemscope itemtype=http://schema.org/SearchAction><input itemprop=query-input name=q required>`,
		`{"@type":"SearchAction","query-input":"required name=q"}`,
	},
	{"no vocabulary", `<p itemscope><b itemprop=name>A</b>`, ""},
	{"a template", `<p itemscope></p><template><p itemscope itemtype=http://schema.org/Book></template>`, ""},
	{
		"RDFa Lite",
		`<div vocab="https://schema.org" typeof=Book resource="#b"><b property=name>A</b><a property=url rel=nofollow href=/b>x</a>
		<a rel="noopener" href=/c>x</a><p property=author typeof=Person><meta property=name content=B>`,
		`{"@id":"https://example.com/shop/page.html#b","@type":"Book","name":"A","url":{"@id":"https://example.com/b"},"author":{"@type":"Person","name":"B"}}`,
	},
	{
		"RDFa Core",
		`<div prefix="x: http://example.org/" about="[x:a]"><b property=x:size datatype=xsd:integer>3</b>
		<ul rel=schema:knows><li typeof=schema:Person></ul><a rev=x:owns href="urn:b"></a></div><p about="urn:c" property=x:size>4`,
		`{"@id":"urn:b","http://example.org/owns":{"@id":"http://example.org/a",` +
			`"http://example.org/size":{"@value":"3","@type":"http://www.w3.org/2001/XMLSchema#integer"},"knows":{"@type":"Person"}}}`,
	},
	{
		"Open Graph and link types",
		`<html vocab=http://schema.org/ prefix="og: https://ogp.me/ns#"><meta property=og:title content=A>
		<meta property=article:author content=B><link rel=stylesheet href=a.css>`,
		"",
	},
}

func TestItemsBecomeJSONLD(t *testing.T) {
	for _, c := range itemCases {
		expect(t, c.name, strings.ReplaceAll(blockTexts(scan(c.source)), `"@context":"https://schema.org",`, ""), c.want)
	}
}

func TestALongChainOfItemsIsSplitAndKept(t *testing.T) {
	var source strings.Builder
	for i := range 10 * maxItemDepth {
		fmt.Fprintf(&source, `<p id=%d itemprop=knows itemscope itemtype=http://schema.org/Person itemref=%d>`, i, i+1)
	}
	page := scan(source.String())
	expect(t, "blocks", len(page.Blocks), 10)
	expect(t, "people", strings.Count(blockTexts(page), "Person"), 10*maxItemDepth)
	expect(t, "links", strings.Count(blockTexts(page), "knows"), 10*maxItemDepth-1)
}
