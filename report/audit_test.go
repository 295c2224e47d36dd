package report

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"pgregory.net/rapid"

	"kgaudit/crawl/testenv"
	_ "kgaudit/crawl/testenv/seeded"
	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/stats"
)

func texts(found *goquery.Selection) []string {
	return found.Map(func(_ int, s *goquery.Selection) string { return strings.TrimSpace(s.Text()) })
}

func TestFirstPageStatesVerdictCaveatsAndFixes(t *testing.T) {
	r := sample("Cider", 6, 10)
	r.Scoring.Provisional, r.Published = true, &metrics.Variant{Score: new(12), Answerability: stats.Proportion(5, 40)}
	page := parsed(t, r)
	wantText(t, page.Find("#verdict").Text(), "41 out of 100", "over half of our questions", "28 (70%; 95% interval 55 to 82%)", "keeps FindBot from", "40 points could not be earned",
		"30 × 18/20 + 30 × 10/20 + 40 × 0 − 1.0 for errors = 41.0", "Provisional.", "Partial crawl.", "Not checked. Cider", "In all, the figures leave out 7 URLs that the audit found but did not read.",
		"the site scores 12 and answers 5 of 40", "it found 35", "58 out of 100 With the fixes")
	wantText(t, page.Find("#answers .card").First().Text(), "number 0?")
	wantText(t, page.Find("#answers .card").Last().Text(), "number 1?", "number 2?")
	if gains := texts(page.Find("#fixes .list > .fix .gain b")); !slices.Equal(gains, []string{"+5", "+4", "+3", "+2", "+1"}) {
		t.Errorf("the first five gains are %v", gains)
	}
	wantText(t, page.Find("#fix-1").Text(), `<script type="application/ld+json"> { "name": "Cider" } </script>`, "replace JSON-LD script 1 ")
	wantText(t, page.Find("#fix-6").Text(), "No gain is claimed")
	wantText(t, page.Find("#fixes").Text(), "answer 3 more questions and take the score from 41 to 47", "answer no more of the questions asked and leave the score at 41")
}

func TestFindingsComeWorstFirstAndIgnoredOnesApart(t *testing.T) {
	page := parsed(t, sample("Cider", 3, 3))
	if order := texts(page.Find(".finding .badge")); !slices.Equal(order, []string{"error", "warning", "note"}) {
		t.Errorf("findings come as %v", order)
	}
	wantText(t, page.Find("#findings").Text(), "1 error, 1 warning and 1 note", "block 1, line 3, column 9")
	wantText(t, page.Find("#findings .fold:not([open])").Text(), "Agreed with the client", "Ids are absolute", "Shapes hold")
	if faults := texts(page.Find("#access b.poor")); !slices.Equal(faults, []string{"Blocked from 3 of 12 pages"}) {
		t.Errorf("only the search crawler's block is a fault, got %v", faults)
	}
}

func TestProbeShowsItsBrokenHopAndWhoseGapItIs(t *testing.T) {
	r := sample("Cider", 6, 3)
	for i := range r.Probes {
		if r.Probes[i].ID == "q5" {
			r.Probes[i].Grade = question.Grade{Cause: question.NoEntity, Why: "No entity."}
		}
	}
	page := parsed(t, r)
	if route := texts(page.Find("#probe-q1 .route li")); !slices.Equal(route, []string{"/a", "Cider", "Breaks here /second", "/third"}) {
		t.Errorf("the route is %q", route)
	}
	if steps := texts(page.Find("#probe-q1 .steps").First().Find("i")); !slices.Equal(steps, []string{"search", "Cider, backwards"}) {
		t.Errorf("the steps are %q", steps)
	}
	wantText(t, page.Find("#probe-q1").Text(), "only the markup does not", "guided Failed", "rag Failed", "rlm Failed")
	wantText(t, page.Find("#probe-q2").Text(), "does not seem to say this either", "Overreach")
	if page.Find("#probe-q0 .broken").Length() > 0 {
		t.Error("a probe that passed has a broken hop")
	}
	if text := page.Find("#probe-q5").Text(); strings.Contains(text, "The page ") {
		t.Errorf("nobody looked for this fact on the page, yet: %s", text)
	}
}

// checkWhole fails a page with a formatting slip, a repeated id or a link to nowhere.
func checkWhole(t *testing.T, page *goquery.Document) {
	t.Helper()
	ids := map[string]bool{}
	for _, element := range page.Find("[id]").EachIter() {
		id := element.AttrOr("id", "")
		if ids[id] {
			t.Errorf("the id %s is repeated", id)
		}
		ids[id] = true
	}
	for _, link := range page.Find(`a[href^="#"]`).EachIter() {
		if target := link.AttrOr("href", ""); !ids[target[1:]] {
			t.Errorf("%s leads nowhere", target)
		}
	}
	body, err := page.Find("main").Html()
	must(t, err)
	if slip := regexp.MustCompile(`.{0,40}(NaN|[+-]Inf|%!|&lt;nil&gt;|ZgotmplZ|0xc[0-9a-f]{6}).{0,40}`).FindString(body); slip != "" {
		t.Errorf("a value is badly printed: %s", slip)
	}
}

func TestNullMeasuresAreNotShownAsZero(t *testing.T) {
	r := &metrics.Result{Metrics: metrics.Metrics{Entities: 1, HopReach: make([]*stats.Rate, 5)}, Modes: []metrics.Mode{{Mode: "guided"}}}
	page := parsed(t, r)
	checkWhole(t, page)
	wantText(t, page.Find("#verdict").Text(), "no score", "nothing was asked")
	if values := texts(page.Find(".measure h3 b")); !slices.Equal(values, []string{"n/a", "n/a", "n/a", "n/a", "n/a"}) {
		t.Errorf("the measures read %v", values)
	}
}

func TestHeadlineNamesAKindThatFails(t *testing.T) {
	r := sample("Cider", 3, 3)
	r.Scoring.Parts[2].Rate = stats.Proportion(0, 12)
	wantText(t, headline(r), "over half of our questions, but none that span pages")
}

func TestConnectivitySentenceFitsEveryShape(t *testing.T) {
	for _, c := range []struct {
		largest, all int
		want         string
	}{{0, 0, "nothing to measure"}, {1, 1, "one entity"}, {1, 9, "none of the 9"}, {9, 9, "all 9"}, {4, 9, "remaining 5"}} {
		wantText(t, connectivity(&metrics.Metrics{Connectivity: stats.Exact(c.largest, c.all)}).Meaning, c.want)
	}
}

func TestHugeAuditFitsAndSaysWhatItLeftOut(t *testing.T) {
	for name, text := range map[string]string{"plain": "Cider", "long and all escapes": strings.Repeat(`"`, 2000)} {
		t.Run(name, func(t *testing.T) {
			r := sample(text, 5000, 5000)
			r.Metrics.Entities = 100_000
			for i := range 2000 {
				r.Findings = append(r.Findings, check.Finding{ID: fmt.Sprint(i), Severity: check.Note, Message: text, Examples: r.Findings[2].Examples})
			}
			content := written(t, "report.html", r, Look{})
			if len(content) >= maxReportSize {
				t.Fatalf("the report has %d bytes", len(content))
			}
			page, err := goquery.NewDocumentFromReader(bytes.NewReader(content))
			must(t, err)
			wantText(t, page.Find("#probes .intro").Text(), "small: "+plural(5000-page.Find(".probe").Length(), "question"))
			wantText(t, page.Find("#findings .intro").Text(), "Left out")
			wantText(t, page.Find("#entities").Text(), "of 100,000 entities")
			if groups := page.Find(".group:has(.probe)").Length(); groups != 3 {
				t.Errorf("%d of the 3 outcomes have an example", groups)
			}
		})
	}
}

func TestRealSitesGiveWholeReportsAndValidResults(t *testing.T) {
	for _, site := range testenv.Sites {
		t.Run(site.Name, func(t *testing.T) {
			r := audited(t, site.Folder(t), site.Origin)
			must(t, validate(t, resultAsJSON(t, r)))
			page := parsed(t, r)
			checkWhole(t, page)
			if shown := page.Find(".probe").Length(); shown != len(r.Questions) {
				t.Errorf("%d of %d questions are shown", shown, len(r.Questions))
			}
			if !bytes.Equal(written(t, "report.html", r, Look{}), written(t, "report.html", r, Look{})) {
				t.Error("one result gave two reports")
			}
		})
	}
}

func TestTreemapAreasFollowSizes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var clusters []metrics.Cluster
		total := 0.0
		for _, size := range slices.Backward(slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(3, 5000), 1, 24).Draw(t, "sizes")))) {
			clusters, total = append(clusters, metrics.Cluster{Size: size}), total+float64(size)
		}
		for _, tile := range newTreemap(clusters) {
			if math.Abs(tile.Width*tile.Height/1e4-float64(tile.Size)/total) > 0.002 || max(tile.X+tile.Width, tile.Y+tile.Height) > 100.11 {
				t.Fatalf("%+v of %v", tile, total)
			}
		}
	})
}

func TestNumbersAndNamesInWords(t *testing.T) {
	for _, c := range [][2]string{
		{percent(0), "0%"}, {percent(0.004), "<1%"}, {percent(0.996), ">99%"}, {percent(1), "100%"},
		{number(1234567), "1,234,567"}, {number(-123), "-123"}, {plural(2, "entity"), "2 entities"},
		{clip(3, "名古屋"), "名古屋"}, {clip(2, "名古屋"), "名古…"}, {clip(16, "apples and pears too"), "apples and pears…"},
		{siteName(metrics.Source{Name: "/home/ann/client/dist/"}), "dist"}, {siteName(metrics.Source{Name: "https://a.example/docs/"}), "a.example/docs"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

// BenchmarkFiles writes every report of a 620-page site. The cold run parses
// the templates too, as the command does.
func BenchmarkFiles(b *testing.B) {
	site := testenv.Sites[len(testenv.Sites)-1]
	r := audited(b, site.Folder(b), site.Origin)
	for _, name := range []string{"cold", "warm"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if name == "cold" {
					auditLayout = newLayout("audit")
				}
				for _, file := range Files(r, Look{}) {
					must(b, file.Write(io.Discard))
				}
			}
		})
	}
}
