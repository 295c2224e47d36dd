package report

import (
	"bytes"
	"io"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore/question"
	"kgaudit/metrics"
)

// maxReportSize keeps a report small enough to send by email.
const maxReportSize = 10_000_000

var auditLayout = newLayout("audit")

// limits are the most rows that each of a report's long lists may have.
type limits struct{ probes, findings, tickets, entities int }

// audit is the data of the templates in templates/audit.
type audit struct {
	*metrics.Result
	Overview   overview
	FixList    fixList
	Measures   []measure
	ByKind     *chart
	FindingSet findingSet
	Crawlers   []crawlerGroup
	ProbeList  probeList
	Graph      atlas
	StudyView  *studyView
}

// writeAudit shortens the long lists until the page fits. Each says what it left out.
func writeAudit(w io.Writer, r *metrics.Result, look Look) error {
	room := limits{probes: 2500, findings: 400, tickets: 8, entities: len(r.Atlas.Entities)}
	var page bytes.Buffer
	for {
		body := newAudit(r, room)
		if err := writePage(&page, auditLayout, body.frame(look), body); err != nil {
			return err
		}
		if page.Len() < maxReportSize || room == (limits{}) {
			_, err := page.WriteTo(w)
			return err
		}
		page.Reset()
		room = limits{room.probes / 2, room.findings / 2, room.tickets / 2, room.entities / 2}
	}
}

func newAudit(r *metrics.Result, room limits) *audit {
	probes := newProbeList(askedQuestions(r), room.probes)
	return &audit{
		Result: r, Overview: newOverview(r, probes), FixList: newFixList(r, room.tickets),
		Measures: newMeasures(r), ByKind: kindChart(r),
		FindingSet: newFindingSet(r, room.findings), Crawlers: groupCrawlers(r),
		ProbeList: probes, Graph: newAtlas(r, room.entities), StudyView: newStudyView(r.Study, room.probes/20),
	}
}

func (a *audit) frame(look Look) frame {
	sections := []section{{"verdict", "Verdict"}, {"answers", "Answers"}, {"fixes", "Fixes"}, {"measures", "Measures"}, {"modes", "Modes"}, {"findings", "Findings"}}
	if a.Access != nil {
		sections = append(sections, section{"access", "AI crawlers"})
	}
	if a.Study != nil {
		sections = append(sections, section{"study", "Model study"})
	}
	sections = append(sections, section{"probes", "Probes"}, section{"graph", "Graph"}, section{"method", "Method"})
	from := map[snapshot.Kind]string{
		snapshot.Site: "Crawled", snapshot.Folder: "Read from built pages", snapshot.File: "Read from a graph file", snapshot.WordLift: "Pulled from WordLift",
	}
	return frame{
		Look: look, Kind: "AI agent readiness audit", Title: clip(120, siteName(a.Source)), Sections: sections, Version: a.Version,
		Byline: from[a.Source.Kind] + " on " + a.Source.Taken.UTC().Format("2 January 2006"),
	}
}

// questionsByID finds the result's questions.
func questionsByID(r *metrics.Result) map[string]*question.Question {
	byID := make(map[string]*question.Question, len(r.Questions))
	for i := range r.Questions {
		byID[r.Questions[i].ID] = &r.Questions[i]
	}
	return byID
}
