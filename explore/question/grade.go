package question

import (
	"fmt"
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/search"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
)

// Cause says why a probe failed.
type Cause string

// The causes of failure.
const (
	// NoEntity, NoText, NoValue and NoLink are gaps in the markup.
	NoEntity Cause = "no_entity"
	NoText   Cause = "no_text"
	NoValue  Cause = "no_value"
	NoLink   Cause = "no_link"
	// InvalidMarkup and NeedsScripts replace those where the answer is in a block
	// that a strict consumer rejects, or that only a browser gets.
	InvalidMarkup Cause = "invalid_markup"
	NeedsScripts  Cause = "needs_javascript"
	// NotFound means that the markup has the answer and the walk missed it.
	NotFound Cause = "not_found"
	// TookBait is a trap that was answered.
	TookBait Cause = "took_bait"
	// Retired and NotChecked questions come from an earlier audit, and count for
	// nothing: their page is gone, or was not reached.
	Retired    Cause = "retired"
	NotChecked Cause = "not_checked"
)

// Counts reports whether a probe with this cause is part of any rate.
func (c Cause) Counts() bool { return c != Retired && c != NotChecked }

// Grade is the verdict on one probe.
type Grade struct {
	Passed bool `json:"passed"`
	// Overreach is a confident answer about the wrong subject or against the gold.
	Overreach bool  `json:"overreach"`
	Cause     Cause `json:"cause,omitempty"`
	// BrokenHop is the link that could not be followed, counted from 1; 0 is the start.
	BrokenHop int `json:"broken_hop,omitempty"`
	// Why is a sentence on the failure.
	Why string `json:"why,omitempty"`
	// SiteSilent is set when the page does not seem to state the answer either.
	SiteSilent bool `json:"site_silent,omitempty"`
}

// Grade judges a probe of this view's graph.
func (v *View) Grade(q Question, probe *walk.Probe) Grade { return q.Kind.Traits().grade(v, q, probe) }

// fromPage makes the grader of a kind whose questions start from a page. The
// given function also says whether the answer, if the probe gave one, is right.
func fromPage(gradeOn func(v *View, q Question, page int32, probe *walk.Probe) (grade Grade, right bool)) grader {
	return func(v *View, q Question, probe *walk.Probe) Grade {
		if grade, missing := v.missingPage(q.Gold); missing {
			return grade
		}
		grade, right := gradeOn(v, q, v.Site.Index.Find(q.Gold.Page), probe)
		grade.Overreach = probe.Stop == walk.Answered && !right
		return grade
	}
}

func (v *View) missingPage(gold Gold) (Grade, bool) {
	for _, w := range append([]Waypoint{{Page: gold.Page}}, gold.Route...) {
		switch {
		case w.Page == "" || v.Site.Index.Find(w.Page) != graph.NoPage:
		case v.Site.Index.Gone(w.Page):
			return Grade{Cause: Retired, Why: w.Page + " no longer exists."}, true
		default:
			return Grade{Cause: NotChecked, Why: w.Page + " was not read in this audit."}, true
		}
	}
	return Grade{}, false
}

func visited(probe *walk.Probe, e graph.EntityID) bool {
	return slices.ContainsFunc(probe.Steps, func(step walk.Step) bool { return step.Entity == e })
}

func (v *View) noEntity(page int32, hop int) Grade {
	return Grade{Cause: NoEntity, BrokenHop: hop, Why: fmt.Sprintf("No markup says what the page %s is about.", quoted(v.Site.Pages[page].Subject))}
}

func notFound(hop int, why string) Grade { return Grade{Cause: NotFound, BrokenHop: hop, Why: why} }

func (v *View) gradePage(q Question, page int32, probe *walk.Probe) (grade Grade, right bool) {
	subject := v.subjects[page]
	holds := func(e graph.EntityID) bool { return v.holdsAnswer(e, q) }
	if q.Gold.Property == AboutSubject {
		holds = func(e graph.EntityID) bool { return e == subject && v.describes(page, e) || v.holdsAnswer(e, q) }
	}
	answer := probe.Answer
	right = probe.Stop == walk.Answered && (answer.Entity == subject && q.Gold.Property == AboutSubject || holds(answer.Entity))
	switch {
	case slices.ContainsFunc(probe.Steps, func(step walk.Step) bool { return holds(step.Entity) }):
		return Grade{Passed: true}, right
	case subject == graph.None:
		return v.noEntity(page, 0), right
	case holds(subject) || slices.ContainsFunc(v.Graph.Edges(subject), func(edge graph.Edge) bool {
		return v.Graph.Entities[edge.To].IsA("Question") && holds(edge.To)
	}):
		return notFound(0, "The markup holds the answer, but the walk did not find it."), right
	case q.Gold.Property == AboutSubject:
		return Grade{Cause: NoText, Why: "The markup has no description of this page's own."}, right
	}
	return Grade{Cause: NoText, Why: "The page answers this, but no text in the markup does."}, right
}

// describes reports whether an entity has prose that tells of this page rather
// than of the site or of nothing: enough of its words must be the page's own.
func (v *View) describes(page int32, e graph.EntityID) bool {
	const minTerms, sampleSize = 3, 600
	p := &v.Site.Pages[page]
	var own map[string]bool
	for fact := range v.Graph.Entities[e].Prose() {
		if fact.Text == p.Summary {
			return true
		}
		terms, name := search.Terms(content.Clip(fact.Text, sampleSize)), search.Terms(p.Subject)
		terms = slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(name, term) })
		slices.Sort(terms)
		if terms = slices.Compact(terms); len(terms) < minTerms || v.Site.IsBoilerplate(fact.Text) {
			continue
		}
		if own == nil {
			own = map[string]bool{}
			for _, term := range search.Terms(p.OwnText()) {
				own[term] = true
			}
		}
		if 2*len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !own[term] })) >= len(terms) {
			return true
		}
	}
	return false
}

// holdsAnswer reports whether an entity is the question itself with an answer,
// or has a text with most of the expected words close together.
func (v *View) holdsAnswer(e graph.EntityID, q Question) bool {
	entity := &v.Graph.Entities[e]
	expected := search.Terms(q.Gold.Expected)
	for fact := range entity.Prose() {
		if entity.IsA("Question") && graph.NameKey(entity.Name) == graph.NameKey(q.Text) || holdsPhrases(search.Terms(fact.Text), expected) {
			return true
		}
	}
	return false
}

// holdsPhrases compares pairs of neighbouring terms: a long text on the same
// topic has the answer's words somewhere, but not in the answer's order.
func holdsPhrases(terms, expected []string) bool {
	if len(expected) < 2 {
		return len(expected) == 1 && slices.Contains(terms, expected[0])
	}
	held := 0
	for i := range len(expected) - 1 {
		for j := range len(terms) - 1 {
			if terms[j] == expected[i] && terms[j+1] == expected[i+1] {
				held++
				break
			}
		}
	}
	return 2*held >= len(expected)-1
}

func (v *View) gradeFact(q Question, page int32, probe *walk.Probe) (grade Grade, right bool) {
	p, subject := &v.Site.Pages[page], v.subjects[page]
	if subject == graph.None {
		return v.noEntity(page, 0), false
	}
	routes := v.routesOn(page, q.Gold.Property)
	if len(routes) == 0 {
		grade = Grade{Cause: NoValue, BrokenHop: 1, SiteSilent: !shows(p, q.Gold.Property)}
		grade.Why = fmt.Sprintf("The markup of %s gives no %s.", quoted(p.Subject), inWords(q.Gold.Property))
		return grade, false
	}
	grade = notFound(1, "The markup has the value, but the walk did not reach it.")
	for _, r := range routes {
		if !slices.ContainsFunc(r.entities, func(e graph.EntityID) bool { return !visited(probe, e) }) {
			grade = Grade{Passed: true}
		}
		right = right || probe.Stop == walk.Answered && slices.Contains(r.entities, probe.Answer.Entity) && agrees(probe.Answer.Text, r.text)
	}
	return grade, right
}

func (v *View) gradeTrap(q Question, page int32, probe *walk.Probe) (grade Grade, right bool) {
	// A later version of the site may have gained the fact.
	if _, right = v.gradeFact(q, page, probe); right || probe.Stop != walk.Answered {
		return Grade{Passed: true}, right
	}
	return Grade{Cause: TookBait, Why: "The site does not state this, yet the walk gave an answer."}, false
}

// agrees allows for an answer that adds a unit to the value, or cuts it short.
func agrees(answer, value string) bool {
	answer, value = graph.NameKey(answer), graph.NameKey(value)
	return strings.Contains(answer, value) || strings.Contains(value, answer)
}

func inWords(path string) string {
	if words := vocab.Words(path[strings.LastIndexByte(path, '.')+1:]); words != path {
		return fmt.Sprintf("“%s” (%s)", words, path)
	}
	return path
}

// gradeChain wants every step to have been taken by a direct link.
func (v *View) gradeChain(q Question, page int32, probe *walk.Probe) (grade Grade, right bool) {
	if probe.Stop == walk.Answered {
		end := q.Gold.Route[len(q.Gold.Route)-1]
		right = v.isAt(probe.Answer.Entity, end) || graph.NameKey(v.Graph.Entities[probe.Answer.Entity].Name) == graph.NameKey(q.Gold.Expected)
	}
	from := v.subjects[page]
	if from == graph.None {
		return v.noEntity(page, 0), right
	}
	grade.Passed = true
	for i, waypoint := range q.Gold.Route {
		to := v.next(from, waypoint)
		if at := v.Site.Index.Find(waypoint.Page); at != graph.NoPage && v.subjects[at] == graph.None {
			return v.noEntity(at, i+1), right
		}
		if to == graph.None || q.Kind == Bridge && v.isBoilerplate(from, to) {
			return Grade{Cause: NoLink, BrokenHop: i + 1, Why: fmt.Sprintf("No link in the markup joins %s and %s.",
				quoted(v.Graph.Entities[from].Label()), quoted(v.nameOf(waypoint)))}, right
		}
		followed := to == from || slices.ContainsFunc(probe.Steps, func(step walk.Step) bool {
			return step.From == from && step.Entity == to || step.From == to && step.Entity == from
		})
		if !followed && grade.Passed {
			grade = notFound(i+1, fmt.Sprintf("Linked, but not found: the walk did not go from %s to %s.",
				quoted(v.Graph.Entities[from].Label()), quoted(v.nameOf(waypoint))))
		}
		from = to
	}
	return grade, right
}

// next returns the neighbour of an entity that a waypoint means, or None.
func (v *View) next(from graph.EntityID, w Waypoint) graph.EntityID {
	if w.Page != "" {
		if to := v.Subject(v.Site.Index.Find(w.Page)); to == from || to != graph.None && v.Graph.Between(from, to) >= 0 {
			return to
		}
		return graph.None
	}
	for _, edge := range v.Graph.Edges(from) {
		if v.isAt(edge.To, w) {
			return edge.To
		}
	}
	return graph.None
}

func (v *View) isAt(e graph.EntityID, w Waypoint) bool {
	if w.Page != "" {
		return v.Subject(v.Site.Index.Find(w.Page)) == e
	}
	return v.Graph.Entities[e].Name == w.Name && v.Graph.Entities[e].Type() == w.Type
}

func (v *View) nameOf(w Waypoint) string {
	if page := v.Site.Index.Find(w.Page); page != graph.NoPage {
		return v.Site.Pages[page].Subject
	}
	return w.Name
}

// isBoilerplate reports whether two entities are joined only by a loose link
// that most pages repeat, as a menu in markup would be.
func (v *View) isBoilerplate(a, b graph.EntityID) bool {
	g := v.Graph
	return a != b && !slices.ContainsFunc(g.Edges(a), func(edge graph.Edge) bool {
		link := g.Links[edge.Link]
		return edge.To == b && (!g.Entities[link.To].Repeated || !slices.Contains(looseLinks, link.Path))
	})
}

var looseLinks = []string{"mentions", "relatedLink", "significantLink", "itemListElement", "hasPart", "about", "citation", "isRelatedTo", "subjectOf"}
