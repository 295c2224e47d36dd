// Package robots reads a robots.txt file by RFC 9309, and says which of its
// lines decides whether an agent may fetch a URL.
package robots

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxSize is how much of a file is read. RFC 9309 asks for at least 500 KiB.
const MaxSize = 512 << 10

// Line is one line of the file, without its comment. Lines count from 1.
type Line struct {
	Number int
	Text   string
}

// File is a parsed robots.txt. The zero File allows everything.
type File struct {
	// Sitemaps holds the values of the Sitemap lines, as written.
	Sitemaps []string
	// Signals holds the Content-Signal lines that state a preference, such as ai-train=no, whatever their group.
	Signals []Line
	groups  []group
}

type group struct {
	agents []string
	rules  []rule
	delays []delayLine
}

// delayLine is a Crawl-delay, and how many agents its group had named by then.
type delayLine struct {
	delay  time.Duration
	agents int
}

type rule struct {
	allow   bool
	pattern string
	line    Line
}

// Parse reads every line that makes sense and skips the rest.
func Parse(text string) *File { return parse(text, false) }

// ParseAsGoogle is Parse with the leniencies of Google's own parser, which takes
// a missing colon and some misspellings, and lets an index page open its folder.
func ParseAsGoogle(text string) *File { return parse(text, true) }

// directiveOf returns a line's key in lower case, and its value.
func directiveOf(line string, lenient bool) (key, value string) {
	key, value, found := strings.Cut(line, ":")
	if !found {
		words := strings.Fields(line)
		if !lenient || len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	if lenient {
		switch key {
		case "useragent", "user agent":
			key = "user-agent"
		case "dissallow", "dissalow", "disalow", "diasllow", "disallaw":
			key = "disallow"
		}
	}
	return key, value
}

func parse(text string, asGoogle bool) *File {
	if len(text) > MaxSize {
		// A rule that is cut short would match more than its author meant.
		text = text[:strings.LastIndexAny(text[:MaxSize], "\r\n")+1]
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	file := new(File)
	// Lines before the first user-agent go to a group that names no one.
	file.groups = []group{{}}
	groupHasRules := true
	for i, content := range strings.Split(text, "\n") {
		content, _, _ = strings.Cut(content, "#")
		line := Line{i + 1, strings.TrimSpace(content)}
		key, value := directiveOf(line.Text, asGoogle)
		if key == "user-agent" && groupHasRules {
			file.groups, groupHasRules = append(file.groups, group{}), false
		}
		current := &file.groups[len(file.groups)-1]
		switch key {
		case "user-agent":
			current.agents = append(current.agents, token(value))
		case "allow", "disallow":
			groupHasRules = true
			if value != "" {
				current.rules = append(current.rules, rule{key == "allow", normalize(value), line})
			}
			if folder, name := path.Split(value); asGoogle && key == "allow" && folder != "" && strings.HasPrefix(name, "index.htm") {
				current.rules = append(current.rules, rule{true, normalize(folder) + "$", line})
			}
		case "crawl-delay":
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
				// The delay is kept with the agents named so far, so that it does
				// not reach those that join the group on later lines.
				delay := time.Duration(min(seconds, 1e6) * float64(time.Second))
				current.delays = append(current.delays, delayLine{delay, len(current.agents)})
			}
		case "content-signal":
			if statesPreference(value) {
				file.Signals = append(file.Signals, line)
			}
		case "sitemap":
			if value != "" {
				file.Sitemaps = append(file.Sitemaps, value)
			}
		}
	}
	return file
}

// token returns the product token that starts an agent's name, in lower case.
// Digits belong to it, as in AI2Bot, though the RFC's grammar has none.
func token(agent string) string {
	if agent == "*" || strings.HasPrefix(agent, "* ") {
		return "*"
	}
	agent = strings.ToLower(agent)
	rest := strings.TrimLeft(agent, "abcdefghijklmnopqrstuvwxyz0123456789_-")
	return agent[:len(agent)-len(rest)]
}

// statesPreference reports whether a Content-Signal says yes or no to anything, after the path that it may start with.
func statesPreference(signal string) bool {
	if strings.HasPrefix(signal, "/") {
		_, signal, _ = strings.Cut(signal, " ")
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(signal), ","), func(preference string) bool {
		_, answer, _ := strings.Cut(preference, "=")
		answer = strings.TrimSpace(answer)
		return answer == "yes" || answer == "no"
	})
}

// Empty reports whether the file names no agent and no sitemap.
func (f *File) Empty() bool { return len(f.groups) <= 1 && len(f.Sitemaps) == 0 }

// Policy is what a file asks of one agent. The zero Policy allows everything.
type Policy struct {
	// Named is set when the file names the agent, which then ignores "*".
	Named      bool
	CrawlDelay time.Duration
	// rules are in order of precedence.
	rules []rule
}

// For merges the groups that apply to an agent, such as "GPTBot".
func (f *File) For(agent string) *Policy {
	name := token(agent)
	policy := &Policy{Named: name != "*" && slices.ContainsFunc(f.groups, func(g group) bool { return slices.Contains(g.agents, name) })}
	if !policy.Named {
		name = "*"
	}
	for _, g := range f.groups {
		position := slices.Index(g.agents, name)
		if position < 0 {
			continue
		}
		policy.rules = append(policy.rules, g.rules...)
		if i := slices.IndexFunc(g.delays, func(d delayLine) bool { return position < d.agents }); i >= 0 {
			policy.CrawlDelay = max(policy.CrawlDelay, g.delays[i].delay)
		}
	}
	// The longest rule wins, and Allow wins a tie.
	slices.SortStableFunc(policy.rules, func(a, b rule) int { return b.weight() - a.weight() })
	return policy
}

// HasSameRules reports whether the same lines decide for both policies.
func (p *Policy) HasSameRules(other *Policy) bool { return slices.Equal(p.rules, other.rules) }

func (r rule) weight() int {
	if r.allow {
		return 2*len(r.pattern) + 1
	}
	return 2 * len(r.pattern)
}

// Allows reports whether a URL may be fetched, and the line that decides. The
// line is zero when no rule matches. The URL may be only a path and a query.
func (p *Policy) Allows(url string) (bool, Line) {
	if len(p.rules) == 0 {
		return true, Line{}
	}
	target := normalize(pathOf(url))
	if target == "/robots.txt" {
		return true, Line{}
	}
	for _, r := range p.rules {
		if matches(r.pattern, target) {
			return r.allow, r.line
		}
	}
	return true, Line{}
}
