package robots_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"kgaudit/crawl/robots"
	"kgaudit/crawl/testenv"
	_ "kgaudit/crawl/testenv/seeded"
)

func TestGroupsAndWildcards(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Case("robots-groups-wildcards"), "robots.txt"))
	if err != nil {
		t.Fatal(err)
	}
	clean := string(text)
	for _, saved := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", " # why\r")} {
		for _, c := range []struct {
			agent, url string
			allowed    bool
			line       int
		}{
			{"kgaudit", "https://example.com", true, 0},
			{"kgaudit", "/shop/stock.html", false, 9},
			{"kgaudit", "/shop/open-day.html", true, 10},
			{"kgaudit", "/shop/open-day.html?x", false, 9},
			{"kgaudit", "https://example.com?sort=up", false, 11},
			{"kgaudit", "/drafts/idea.html", false, 14},
			{"kgaudit", "/tie.html", true, 16},
			{"GPTBot/1.1", "/", false, 6},
			{"ClaudeBot", "/tie.html", false, 6},
			{"ClaudeBot", "/robots.txt", true, 0},
			{"OAI-SearchBot", "/shop/stock.html", true, 0},
			{"OAI-SearchBot", "/drafts/", false, 2},
			{"GPT", "/", true, 0},
		} {
			if allowed, line := robots.Parse(saved).For(c.agent).Allows(c.url); allowed != c.allowed || line.Number != c.line {
				t.Errorf("%+v: got %t by %+v", c, allowed, line)
			}
		}
	}
}

func TestRules(t *testing.T) {
	for text, allowed := range map[string]bool{
		"Disallow: /\nUser-agent: *":                                     true,
		"User-agent: *\nDisallow:":                                       true,
		"User-agent: *\nDisallow: /B":                                    true,
		"User-agent: *\nDisallow: /%62ar/é":                              false,
		"User-agent: *\nDisallow: /bar/%c3%a9$":                          false,
		"User-agent: *\nDisallow: /bar%2F":                               true,
		"User-agent: bot\nSitemap: /map\nUser-agent: x\nDisallow: /":     false,
		"User-agent: bot\nDisallow:\n\nUser-agent: *\nDisallow: /":       true,
		"User-agent: bot2\nDisallow: /":                                  true,
		"User-agent: *\n" + strings.Repeat("#", 1<<20) + "\nDisallow: /": true,
	} {
		if got, _ := robots.Parse(text).For("Bot").Allows("/bar/%C3%A9"); got != allowed {
			t.Errorf("%.80q: got %t", text, got)
		}
	}
}

func TestOnlyGoogleIsLenient(t *testing.T) {
	for text, allowed := range map[string]bool{
		"User-agent: *\nDisallow /a":                       false,
		"User-agent: *\nDisalow: /a":                       false,
		"User agent: *\nDisallow: /a":                      false,
		"User-agent: *\nDisallow: /\nAllow: /a/index.html": true,
	} {
		strict, _ := robots.Parse(text).For("Googlebot").Allows("/a/")
		if lenient, _ := robots.ParseAsGoogle(text).For("Googlebot").Allows("/a/"); lenient != allowed || strict == allowed {
			t.Errorf("%q: got %t by the RFC and %t as Google", text, strict, lenient)
		}
	}
}

func TestCrawlDelayStaysWithItsAgent(t *testing.T) {
	file := robots.Parse("User-agent: slow\nCrawl-delay: 10\n\nUser-agent: *\nCrawl-delay: 0.5\nCrawl-delay: NaN")
	if slow, other := file.For("slow").CrawlDelay, file.For("other").CrawlDelay; slow != 10*time.Second || other != time.Second/2 {
		t.Errorf("got %v and %v", slow, other)
	}
}

func TestContentSignals(t *testing.T) {
	file := robots.Parse("User-agent: *\nContent-Signal: /blog/ odd, ai-train = No\nContent-Signal: /a=yes search=maybe\nAllow: /")
	if !slices.Equal(file.Signals, []robots.Line{{Number: 2, Text: "Content-Signal: /blog/ odd, ai-train = No"}}) {
		t.Errorf("got %+v", file.Signals)
	}
}

func TestMatchAgreesWithRegularExpressions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`/[ab*]{0,6}\$?`).Draw(t, "pattern")
		path := rapid.StringMatching(`/[ab]{0,6}`).Draw(t, "path")
		if want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path); robots.Match(pattern, path) != want {
			t.Fatalf("want %t", want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2f$\nAllow: /a\nCrawl-delay: 1e99\nContent-Signal: /a search=yes", "/a/%e9")
	f.Fuzz(func(t *testing.T, text, url string) {
		policy := robots.Parse(text).For("bot")
		allowed, line := policy.Allows(url)
		if !allowed && !strings.HasPrefix(strings.ToLower(line.Text), "disallow") || !strings.Contains(text, line.Text) || policy.CrawlDelay < 0 {
			t.Errorf("got %t by %+v, with a delay of %v", allowed, line, policy.CrawlDelay)
		}
	})
}
