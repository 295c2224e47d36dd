package diff

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// A carried question is an earlier audit's, fitted to the later site. It keeps its id.
type carried struct {
	question.Question
	// aside is Retired or NotChecked for a question that no longer applies.
	aside question.Cause
	why   string
	// edited is set when the text that the question was made from has changed.
	edited bool
}

// Carry returns an audit's questions as they should be put to a later version
// of its site. A question that was already retired, or that the page's text no
// longer raises, gives way to a new one, so that a chain of audits does not run dry.
// It returns nil for another site altogether.
func Carry(before Side, site *explore.Site) []question.Question {
	if before.Site.Snapshot.Kind.HasPages() != site.Snapshot.Kind.HasPages() {
		return nil
	}
	pages := pairPages(onOneOrigin(before, Side{Site: site}))
	if slices.ContainsFunc(coverage(pages), func(d Difference) bool { return d.total }) {
		return nil
	}
	mover := newMover(before.Site.Snapshot.Origin, site.Snapshot.Origin)
	spent := map[string]bool{}
	for _, probe := range before.Result.Probes {
		if probe.Mode == walk.Guided && !probe.Cause.Counts() {
			spent[probe.ID] = true
		}
	}
	questions, vacancies, taken := []question.Question{}, map[question.Kind]int{}, map[string]bool{}
	for _, q := range before.Result.Questions {
		c := pages.carry(mover.moveQuestion(q))
		// The audit itself sets aside a question whose page it does not have.
		pageless := slices.ContainsFunc(pagesOf(c.Question), func(address string) bool { return pages.after.find(address) == graph.NoPage })
		if q.Kind != question.Own && (pageless && spent[q.ID] || !pageless && c.aside != "") {
			vacancies[q.Kind]++
			continue
		}
		questions, taken[c.ID], taken[c.Text] = append(questions, c.Question), true, true
	}
	if len(vacancies) > 0 {
		for _, q := range site.Questions(before.Result.Settings.Count, before.Result.Settings.Seed) {
			if vacancies[q.Kind] > 0 && !taken[q.ID] && !taken[q.Text] {
				questions = append(questions, q)
				vacancies[q.Kind]--
			}
		}
	}
	return questions
}

func (m mover) moveQuestion(q question.Question) question.Question {
	q.Gold.Page, q.Gold.Route = m.move(q.Gold.Page), slices.Clone(q.Gold.Route)
	for i := range q.Gold.Route {
		q.Gold.Route[i].Page = m.move(q.Gold.Route[i].Page)
	}
	return q
}

// pagesOf returns the addresses in a question's gold, in order.
func pagesOf(q question.Question) []string {
	addresses := []string{q.Gold.Page}
	for _, waypoint := range q.Gold.Route {
		addresses = append(addresses, waypoint.Page)
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
}

func (p *pairing) carry(q question.Question) carried {
	c := carried{Question: q}
	c.Gold.Route = slices.Clone(q.Gold.Route)
	addresses := []*string{&c.Gold.Page}
	for i := range c.Gold.Route {
		addresses = append(addresses, &c.Gold.Route[i].Page)
	}
	var was, is []*content.Page
	for _, address := range addresses {
		if *address == "" {
			continue
		}
		i := p.before.find(p.absolute(*address))
		switch {
		case i != graph.NoPage && p.before.fates[i] == shared:
			was, is = append(was, &p.before.pages[i]), append(is, &p.after.pages[p.before.other[i]])
			if now := is[len(is)-1].URL; now != p.before.pages[i].URL {
				*address = now
			}
		case i != graph.NoPage && p.before.fates[i] == unknown:
			c.aside, c.why = question.NotChecked, *address+" was not reached by the later crawl."
		// The user wants an answer to their own question, whatever became of its page.
		case q.Kind == question.Own:
		case i == graph.NoPage:
			c.aside, c.why = question.NotChecked, *address+" was not read by the earlier audit."
		default:
			c.aside, c.why = question.Retired, *address+" no longer exists."
		}
	}
	if c.aside == "" && q.Kind != question.Own {
		p.reword(&c, was, is)
	}
	return c
}

// absolute completes a path, which the user's own questions may give for a page.
func (p *pairing) absolute(address string) string {
	if strings.HasPrefix(address, "/") {
		address, _ = page.Resolve(p.before.Snapshot.Origin, address)
	}
	return address
}

// reword fits a question to what its pages now say, or retires it.
func (p *pairing) reword(c *carried, was, is []*content.Page) {
	retire := func(why string) { c.aside, c.why = question.Retired, why }
	for i := range was {
		c.edited = c.edited || was[i].Title != is[i].Title || was[i].Subject != is[i].Subject || was[i].Summary != is[i].Summary
	}
	if old, now := was[0].Subject, is[0].Subject; old != now {
		if now == "" || !is[0].Distinct {
			retire(is[0].URL + " no longer has a title of its own.")
			return
		}
		c.Text = c.Renamed(old, now)
	}
	switch c.Kind {
	case question.Bridge:
		c.Gold.Expected = is[len(is)-1].Subject
		for i := range len(is) - 1 {
			if p.before.refers(was[i], was[i+1]) && !p.after.refers(is[i], is[i+1]) {
				retire("The text of " + is[i].URL + " no longer refers to " + is[i+1].URL + ".")
			}
		}
	case question.Page:
		answer := func(p *content.Page) string {
			if at := slices.IndexFunc(p.Questions, func(a content.Answered) bool { return a.Question == c.Text }); at >= 0 {
				return p.Questions[at].Answer
			}
			if c.Gold.Property == question.AboutSubject {
				return p.Summary
			}
			return ""
		}
		if old, now := answer(was[0]), answer(is[0]); old != now && now == "" && p.hasPages() {
			retire("The text of " + is[0].URL + " no longer answers this.")
		} else if old != now && now != "" {
			c.Gold.Expected, c.edited = question.Excerpt(now), true
		}
	}
}

// refers reports whether a page's text links to another page or names it.
func (r *roster) refers(from, to *content.Page) bool {
	target := r.find(to.URL)
	return slices.ContainsFunc(from.Passages, func(passage page.Passage) bool {
		return strings.Contains(passage.Text, to.Subject) ||
			slices.ContainsFunc(passage.Links, func(link page.Link) bool { return r.find(link.URL) == target })
	})
}
