package ask

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/inert"
)

// NotUnderstood is the stop of a question that was understood only in part.
const NotUnderstood walk.Stop = "not_understood"

const (
	doesNotTell = "The site's markup does not tell."
	notFound    = "I found no answer. The site's markup does not tell, or not in these words."
	cannotTell  = "I can't tell."
	// maxFactRunes keeps a long text from burying the rest of the evidence.
	maxFactRunes = 240
)

// Reply is an answer with its grounds.
type Reply struct {
	Question string `json:"question"`
	// Answer is never empty: unless Stop is walk.Answered, it says that there is none.
	Answer string `json:"answer"`
	// Values holds an exact answer bare: a number, "yes" or "no", or each name.
	Values     []string  `json:"values,omitempty"`
	Stop       walk.Stop `json:"stop"`
	Confidence float64   `json:"confidence"`
	// Missed holds the words that were not understood.
	Missed   string     `json:"missed,omitempty"`
	Note     string     `json:"note,omitempty"`
	Evidence []Evidence `json:"evidence"`
	Path     []Step     `json:"path"`
	// SPARQL is the query that was run over the entity view.
	SPARQL string `json:"sparql,omitempty"`
}

// Evidence is what was read of one entity. URL is the entity's own page.
type Evidence struct {
	IRI  string `json:"iri"`
	URL  string `json:"url"`
	Name string `json:"name"`
	// Facts are written "path: text".
	Facts []string `json:"facts"`
}

// Step is one entity on the way to an answer.
type Step struct {
	IRI  string `json:"iri"`
	Name string `json:"name"`
	// From names the entity whose link led here, and is empty after a search.
	From     string `json:"from,omitempty"`
	Property string `json:"property,omitempty"`
	// Backwards is set if the link was published the other way.
	Backwards bool `json:"backwards,omitempty"`
}

func (a *Asker) evidence(e graph.EntityID, facts ...graph.Fact) Evidence {
	entity := &a.graph.Entities[e]
	evidence := Evidence{IRI: entity.IRI, URL: entity.URL, Name: entity.Label()}
	for _, fact := range facts {
		if len(fact.Text) > maxFactRunes && utf8.RuneCountInString(fact.Text) > maxFactRunes {
			fact.Text = string([]rune(fact.Text)[:maxFactRunes]) + "…"
		}
		evidence.Facts = append(evidence.Facts, fact.Path+": "+fact.Text)
	}
	return evidence
}

func (a *Asker) step(s walk.Step) Step {
	entity := &a.graph.Entities[s.Entity]
	step := Step{IRI: entity.IRI, Name: entity.Label()}
	if s.Link >= 0 {
		link := a.graph.Links[s.Link]
		step.From, step.Property, step.Backwards = a.graph.Entities[s.From].Label(), link.Path, link.To != s.Entity
	}
	return step
}

// arrow draws the link that led to the step, in the direction that it was published.
func (s Step) arrow() string {
	switch {
	case s.Property == "":
		return ""
	case s.Backwards:
		return " <-" + s.Property + "- "
	}
	return " -" + s.Property + "-> "
}

var stopReasons = map[walk.Stop]string{
	walk.Answered: "answered",
	walk.DeadEnd:  "nothing was left that could lead to an answer",
	walk.Budget:   "it ran out of hops or time",
	walk.NoSeed:   "nothing in the markup matches the question",
	NotUnderstood: "part of the question was not understood",
}

// WriteText writes the reply for a terminal, which the site's text cannot steer.
func (r Reply) WriteText(w io.Writer) error {
	var out strings.Builder
	line := func(indent, text string) { fmt.Fprintln(&out, indent+inert.Line(text)) }
	line("", r.Answer)
	if r.Note != "" {
		line("", r.Note)
	}
	if len(r.Evidence) > 0 && r.Stop == walk.Answered {
		line("\n", "Evidence")
	} else if len(r.Evidence) > 0 {
		line("\n", "What was read")
	}
	for _, evidence := range r.Evidence {
		line("  ", evidence.Name+"  "+evidence.URL)
		for _, fact := range evidence.Facts {
			line("      ", fact)
		}
	}
	if len(r.Path) > 0 {
		line("\n", "Path")
	}
	for _, step := range r.Path {
		if step.Property == "" {
			line("  ", step.Name+" (found by search)")
		} else {
			line("  ", step.From+step.arrow()+step.Name)
		}
	}
	if r.SPARQL != "" {
		line("\n", "SPARQL (rerun it with kgaudit query --entities)")
		for text := range strings.SplitSeq(r.SPARQL, "\n") {
			line("  ", text)
		}
	}
	fmt.Fprintf(&out, "\nConfidence %.2f. Stopped: %s.\n", r.Confidence, stopReasons[r.Stop])
	_, err := io.WriteString(w, out.String())
	return err
}
