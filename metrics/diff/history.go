package diff

import (
	"cmp"
	"slices"
	"time"

	"kgaudit/explore/question"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/stats"
)

// History is many audits, site by site, each with the figures of its own report.
type History struct {
	Format  int        `json:"format"`
	Version string     `json:"version"`
	Sites   []Timeline `json:"sites"`
	// Skipped says which folders were left out, and why.
	Skipped []string `json:"skipped"`
}

// Timeline is one site's audits, oldest first.
type Timeline struct {
	Source metrics.Source `json:"source"`
	Audits []Point        `json:"audits"`
}

// Point is one audit in a timeline.
type Point struct {
	Folder        string      `json:"folder"`
	Taken         time.Time   `json:"taken"`
	Score         *int        `json:"score"`
	Answerability *stats.Rate `json:"answerability"`
	Connectivity  *stats.Rate `json:"connectivity"`
	DeadEnds      *stats.Rate `json:"dead_ends"`
	Overreach     *stats.Rate `json:"overreach"`
	Pages         int         `json:"pages"`
	Entities      int         `json:"entities"`
	Links         int         `json:"links"`
	Errors        int         `json:"errors"`
	// Verdict is against the audit's own baseline, if it had one.
	Verdict Verdict `json:"verdict,omitempty"`
	// Unlike names what differs from the audit before: version, hops or questions.
	Unlike []string `json:"unlike"`

	version   string
	hops      int
	questions map[string]bool
}

// Add puts an audit on its site's timeline.
func (h *History) Add(folder string, r *metrics.Result, verdict Verdict) {
	m := &r.Metrics
	p := Point{
		Folder: folder, Taken: r.Source.Taken, Score: r.Score, Verdict: verdict,
		Answerability: m.Answerability, Connectivity: m.Connectivity, DeadEnds: m.DeadEnds, Overreach: m.Overreach,
		Pages: r.Coverage.Pages, Entities: m.Entities, Links: m.Links, Errors: len(r.Standing(check.Error)),
		version: r.Version, hops: r.Settings.Hops, questions: map[string]bool{},
	}
	for _, q := range r.Questions {
		if q.Kind != question.Own {
			p.questions[q.ID] = true
		}
	}
	at := slices.IndexFunc(h.Sites, func(t Timeline) bool { return siteOf(t.Source) == siteOf(r.Source) })
	if at < 0 {
		at, h.Sites = len(h.Sites), append(h.Sites, Timeline{Source: r.Source})
	}
	h.Sites[at].Audits = append(h.Sites[at].Audits, p)
}

func siteOf(source metrics.Source) string { return cmp.Or(source.Origin, source.Name) }

// Sort puts the history in order, once every audit has been added.
func (h *History) Sort() {
	slices.SortFunc(h.Sites, func(a, b Timeline) int { return cmp.Compare(siteOf(a.Source), siteOf(b.Source)) })
	for _, site := range h.Sites {
		slices.SortFunc(site.Audits, func(a, b Point) int { return cmp.Or(a.Taken.Compare(b.Taken), cmp.Compare(a.Folder, b.Folder)) })
		for i := 1; i < len(site.Audits); i++ {
			site.Audits[i].Unlike = site.Audits[i].unlike(&site.Audits[i-1])
		}
	}
}

func (p *Point) unlike(earlier *Point) (names []string) {
	if p.version != earlier.version {
		names = append(names, "version")
	}
	if p.hops != earlier.hops {
		names = append(names, "hops")
	}
	kept := 0
	for id := range p.questions {
		if earlier.questions[id] {
			kept++
		}
	}
	// A few questions retire in any week.
	if 10*kept < 9*max(len(p.questions), len(earlier.questions)) {
		names = append(names, "questions")
	}
	return names
}
