package page

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func passageTexts(source string) string {
	var texts []string
	for _, passage := range scan(source).Passages {
		texts = append(texts, passage.Text)
	}
	return strings.Join(texts, "|")
}

func TestPassagesHaveRolesAndLinks(t *testing.T) {
	got := scan(`Loose<main><h2><button>Why?</button></h2><p>See  <a href="/a#x"> the <b>é</b> </a>and <a href=mailto:a@b.c>mail</a>
		<ul><li>One<li><a href=/b>Two<li>More</a></ul><dl><dt>T<dd>D</dl><table><td>C</table><pre>x</pre><label>L</label>`).Passages
	expect(t, "passages", got, []Passage{
		{Loose, false, "Loose", nil},
		{Heading2, true, "Why?", nil},
		{Paragraph, true, "See the é and mail", []Link{{"https://example.com/a", 4, 10}}},
		{ListItem, true, "One", nil},
		{ListItem, true, "Two", []Link{{"https://example.com/b", 0, 3}}},
		{ListItem, true, "More", []Link{{"https://example.com/b", 0, 4}}},
		{Term, true, "T", nil},
		{Definition, true, "D", nil},
		{Cell, true, "C", nil},
		{Code, true, "x", nil},
		{Control, true, "L", nil},
	})
}

var textCases = map[string]string{
	"a<br>b&nbsp; c&shy;d<i>e</i>\n&lt;f &copy g": "a b cde <f © g",
	"1 < 2 <3": "1 < 2 <3",
	"a<span hidden>x</span>b<svg><text>x</text></svg>c": "abc",
	"<p hidden>x<p>a<ul><li hidden>x<li>b":              "a|b",
	"<table><tr hidden><td>x<tr><td>a<td>b</table>c":    "a|b|c",
	"<svg><g><p>a":                                              "a",
	"a</p>b</div>c<td>d":                                        "a|bcd",
	"<ruby>漢<rt>かん</ruby>字":                                     "漢字",
	"<div hidden/>x</div>a":                                     "a",
	"<form><p>a<form>b</form>c":                                 "ab|c",
	"<video>x</video><iframe><p>x</iframe><math><mi>a</mi>":     "a",
	`<p style="color:red; DISPLAY : none !important">x</p><p>a`: "a",
}

func TestTextIsWhatABrowserShows(t *testing.T) {
	for source, want := range textCases {
		expect(t, source, passageTexts(source), want)
		expect(t, source, differenceFromDOM([]byte(source)), "")
	}
}

const content = "<p>The content of the page"

func TestFurnitureIsLeftOut(t *testing.T) {
	for _, furniture := range []string{
		"<nav>x</nav>", "<aside>x</aside>", "<dialog>x</dialog>", "<header>x</header>",
		"<header><h1><a href=/>Logo</a></h1></header>", "<footer>" + strings.Repeat("x", 100) + "</footer>",
		"<div role=navigation>x</div>", "<div role=banner>x</div>", "<div role=contentinfo>x</div>",
		"<div role=complementary>x</div>", "<div aria-modal=true>x</div>", "<div aria-hidden=true>x</div>",
		`<ul class=menu><li><a href=/>x</a></ul>`, `<div class="a Breadcrumbs">x</div>`, "<div id=sidebar>x</div>",
		"<div class=cookieBanner>x</div>", "<div class=post__share-buttons>x</div>", "<div class=pagination>x</div>",
		"<form id=commentform>x</form>", "<div id=footer>x</div>", "<a class=sr-only>x</a>", "<div class=d-none>x</div>",
		"<div class=nav><select><option>" + strings.Repeat("x", 100) + "</select></div>",
		"<div class=footer-links>x</div><main>", "<section><footer>x</footer></section><main>", "<nav>x<main>",
	} {
		expect(t, furniture, passageTexts(furniture+content), content[3:])
	}
}

func TestContentIsKept(t *testing.T) {
	for _, kept := range []string{
		"<article><header>x</header></article>", "<main><footer>x</footer>", "<header><h1>x</h1></header>",
		"<details><p>x</details>", "<div role=tabpanel hidden>x</div>", "<div hidden=until-found>x</div>",
		`<div class=faq-item><div style="display:none">x</div></div>`, "<button aria-controls=a></button><div id=a hidden>x</div>",
		`<div class="hidden md:block">x</div>`, "<div class=menu>x</div>", "<div class=cookie-recipe>x</div>",
		"<div class=share-price>x</div>", "<section id=pagination>x</section>", "<div class=has-sidebar>x</div>",
		"<div class=sidebar-layout>x</div>", `<div class="post tag-navigation">x</div>`, "<div class=card-header>x</div>",
		"<div class=sidebar><main>x</main></div>", "<div class=sidebar><h1>x</h1></div>", "<span aria-hidden=true>x</span>",
	} {
		expect(t, kept, passageTexts(kept+content), "x|"+content[3:])
	}
	for _, wrapper := range []string{"<body class=sidebar hidden>", "<div class=sidebar-right>", `<div style="display:none">`} {
		source := "<footer>" + strings.Repeat("x", 100) + "</footer>" + wrapper + "<div class=sidebar>x</div>" + content
		expect(t, wrapper, passageTexts(source), content[3:])
	}
}

func TestTagSoupEqualsDOM(t *testing.T) {
	pieces := strings.Split("a |b |&amp;|<br>|<hr>|<p>|</p>|<p hidden>|<div>|</div>|<ul>|</ul>|<li>|</li>|<dt>|<dd>|<h1>|</h2>|<span>|</span>|"+
		"<nav>|</nav>|<main>|</main>|<button>|</button>|<!--|-->|<script>|</script>|<textarea>|</textarea>|<pre>|</pre>|<x-y hidden>|</x-y>|"+
		"<a href=/a>link</a>|<table><tr><td>c<td>d</table>|<svg><path/></svg>", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		source := "<!doctype html>"
		for range 12 {
			source += pieces[random.IntN(len(pieces))]
		}
		if difference := differenceFromDOM([]byte(source)); difference != "" {
			t.Fatalf("%s\n%s", source, difference)
		}
	}
}
