package report

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/metrics"
)

// asked is a question with its leading probe: the guided one, where there is one.
type asked struct {
	*metrics.Probe
	Gold        question.Gold
	Impressions float64
	// Others are its probes in the remaining modes.
	Others []*metrics.Probe
}

// probeList is the questions, grouped by what became of them.
type probeList struct {
	Groups  []*probeGroup
	LeftOut int
}

type probeGroup struct {
	Title string
	Tone  tone
	// Count includes any questions that Probes leaves out.
	Count  int
	Probes []*asked
	// rank orders the groups: the user's own, then those that are scored, failures first.
	rank int
}

func askedQuestions(r *metrics.Result) []*asked {
	questions, byID := questionsByID(r), map[string]*asked{}
	var all []*asked
	for i := range r.Probes {
		probe := &r.Probes[i]
		a := byID[probe.ID]
		if a == nil {
			a = &asked{Probe: probe}
			if q := questions[probe.ID]; q != nil {
				a.Gold, a.Impressions = q.Gold, q.Impressions
			}
			byID[probe.ID], all = a, append(all, a)
			continue
		}
		if probe.Mode == walk.Guided {
			a.Probe, probe = probe, a.Probe
		}
		a.Others = append(a.Others, probe)
	}
	return all
}

func (a *asked) group() probeGroup {
	switch {
	case !a.Cause.Counts():
		return probeGroup{Title: causeWords(a.Cause), Tone: neutral, rank: 8}
	case a.Kind == question.Own && a.Passed:
		return probeGroup{Title: "Your questions: answered", Tone: good, rank: 1}
	case a.Kind == question.Own:
		return probeGroup{Title: "Your questions: not answered", Tone: poor, rank: 0}
	case a.Kind == question.Trap && a.Passed:
		return probeGroup{Title: "Traps passed (not scored)", Tone: good, rank: 5}
	case a.Kind == question.Trap:
		return probeGroup{Title: "Traps that drew an answer (not scored)", Tone: fair, rank: 4}
	case a.Kind == question.Path && a.Passed:
		return probeGroup{Title: "Existing paths followed (not scored)", Tone: good, rank: 7}
	case a.Kind == question.Path:
		return probeGroup{Title: "Existing paths missed (not scored)", Tone: fair, rank: 6}
	case a.Passed:
		return probeGroup{Title: "Answered", Tone: good, rank: 3}
	}
	return probeGroup{Title: causeWords(a.Cause), Tone: poor, rank: 2}
}

func newProbeList(all []*asked, room int) probeList {
	var list probeList
	byTitle := map[string]*probeGroup{}
	for _, a := range all {
		group := a.group()
		if byTitle[group.Title] == nil {
			byTitle[group.Title], list.Groups = &group, append(list.Groups, &group)
		}
		byTitle[group.Title].Probes = append(byTitle[group.Title].Probes, a)
		byTitle[group.Title].Count++
	}
	// The smallest groups are served first, so that what they leave goes to the larger ones.
	slices.SortStableFunc(list.Groups, func(a, b *probeGroup) int { return cmp.Compare(a.Count, b.Count) })
	for i, group := range list.Groups {
		slices.SortStableFunc(group.Probes, func(a, b *asked) int { return cmp.Compare(b.Impressions, a.Impressions) })
		group.Probes = first(group.Probes, room/(len(list.Groups)-i))
		room -= len(group.Probes)
		list.LeftOut += group.Count - len(group.Probes)
	}
	slices.SortStableFunc(list.Groups, func(a, b *probeGroup) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.Count, a.Count)) })
	return list
}

// Reason is the cause of a failure, in a few words.
func (a *asked) Reason() string { return causeWords(a.Cause) }

// KindTitle names the kind of question as the charts do.
func (a *asked) KindTitle() string { return a.Kind.Traits().Title }

// Gap says whether the site lacks the answer or only its markup does, where the probe tells.
func (a *asked) Gap() string {
	if a.SiteSilent {
		return "The page does not seem to say this either: it needs content, not only markup."
	}
	lacking := slices.Contains([]question.Cause{question.NoEntity, question.NoText, question.NoValue, question.NoLink}, a.Cause)
	// Page and bridge questions are made from what a page says. A fact is asked
	// regardless, and looked for on the page only when its entity lacks it.
	onPage := a.Kind == question.Page || a.Kind == question.Bridge || a.Kind == question.Fact && a.Cause == question.NoValue
	if lacking && onPage {
		return "The page says this; only the markup does not."
	}
	return ""
}

// Route draws the way to the answer, with the hop that broke. Like Walks, it
// avoids a template, whose cost grows with the many small parts.
func (a *asked) Route() template.HTML {
	if a.Gold.Page == "" || a.Kind == question.Trap || !a.Cause.Counts() {
		return ""
	}
	stops := []template.HTML{pageLink(a.Gold.Page)}
	for _, waypoint := range a.Gold.Route {
		stops = append(stops, pageLink(cmp.Or(waypoint.Page, waypoint.Name)))
	}
	if len(stops) == 1 && a.Gold.Property != "" {
		stops = append(stops, template.HTML("<code>"+escape(80, a.Gold.Property)+"</code>"))
	}
	broken := min(a.BrokenHop, len(stops)-1)
	if a.Cause == question.NoText {
		broken = len(stops) - 1
	}
	var html strings.Builder
	for i, stop := range stops {
		switch {
		case a.Passed || i < broken:
			html.WriteString(`<li><span>` + string(stop) + `</span></li>`)
		case i == broken:
			html.WriteString(`<li class="broken"><span><b>Breaks here</b> ` + string(stop) + `</span></li>`)
		default:
			html.WriteString(`<li class="beyond"><span>` + string(stop) + `</span></li>`)
		}
	}
	return template.HTML(html.String())
}

// Walks draws the steps that each mode took, the leading one first.
func (a *asked) Walks() template.HTML {
	const mostSteps = 12
	var html strings.Builder
	write := func(parts ...string) {
		for _, part := range parts {
			html.WriteString(part)
		}
	}
	for _, probe := range append([]*metrics.Probe{a.Probe}, a.Others...) {
		outcome := `<b class="poor">Failed</b>`
		if probe.Passed {
			outcome = `<b class="good">Passed</b>`
		} else if !probe.Cause.Counts() {
			outcome = `<b>Not counted</b>`
		}
		write(`<dt>`, escape(20, string(probe.Mode)), ` `, outcome, `</dt><dd><ol class="steps">`)
		for i, step := range first(probe.Path, mostSteps) {
			if step.By == "link" {
				write(`<li class="link"><i>`, escape(80, linkWords(step, i)), `</i> `)
			} else {
				write(`<li><i>search</i> `)
			}
			write(escape(80, step.Name), ` <small>`, escape(40, step.Type), `</small></li>`)
		}
		write(`</ol><p>`)
		if more := len(probe.Path) - mostSteps; more > 0 {
			write(plural(more, "more step"), ` not shown. `)
		}
		write(escape(40, stopWords(probe.Stop)))
		if probe.Answer != "" {
			write(`: <q>`, escape(240, probe.Answer), `</q>`)
		} else {
			write(`.`)
		}
		if probe.Overreach {
			write(` <b class="poor">Overreach: this is not the answer asked for.</b>`)
		} else if probe.Answer != "" && !probe.Passed && probe.Cause.Counts() && (a.Kind == question.Bridge || a.Kind == question.Path) {
			write(` This question passes only by following the links.`)
		}
		write(` `, escape(240, probe.Note), `</p></dd>`)
	}
	return template.HTML(html.String())
}

// linkWords names the link that led to a walk's step, which is counted from 0.
func linkWords(step metrics.Step, at int) string {
	words := step.Property
	if step.Backwards {
		words += ", backwards"
	}
	if step.From != at-1 {
		words += ", from " + number(step.From+1)
	}
	return words
}

func escape(most int, text string) string { return template.HTMLEscapeString(clip(most, text)) }
