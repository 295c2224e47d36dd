package diff

import (
	"fmt"
	"slices"
	"strings"

	"kgaudit/explore"
	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// A trace seeks the change in markup between a walk that passed, on the old
// version, and one that failed.
type trace struct {
	*matching
	ledger         *ledger
	question       question.Question
	passed, failed *explore.Outcome
}

// tense picks the words for the direction in which the comparison runs.
func (t trace) tense(lost, gained string) string {
	if t.ledger.words.reversed {
		return gained
	}
	return lost
}

func (t trace) blame(change *entry) string {
	change.Questions = append(change.Questions, t.question.ID)
	return t.ledger.summary(change)
}

// cause returns a sentence. firm is set if markup that the walk used is gone,
// and not merely different.
func (t trace) cause() (sentence string, firm bool) {
	if t.question.Kind == question.Trap {
		return t.tense("The walk now answers this, though the site does not state it.", "The walk no longer gives a wrong answer to this."), false
	}
	needed := t.needed()
	for _, address := range pagesOf(t.question) {
		if change := t.ledger.ofPage[address]; change != nil {
			return t.blame(change), true
		}
	}
	for _, e := range needed {
		if change := t.ledger.ofEntity[t.old.entity(e).IRI]; change.counts() && t.entities[e] == graph.None {
			return t.blame(change), true
		}
	}
	var edit string
	for _, step := range t.passed.Steps {
		if step.Link < 0 || !slices.Contains(needed, step.Entity) {
			continue
		}
		link := t.old.Graph.Links[step.Link]
		if change := t.ledger.ofLink[[2]string{t.old.entity(link.From).IRI, link.Path}]; change.counts() && !t.keeps(link) {
			return t.blame(change), true
		} else if !t.keeps(link) {
			edit = fmt.Sprintf("%s %s to %s by %s.", t.name(link.From), t.tense("no longer links", "now links"), t.name(link.To), link.Path)
		}
	}
	if edit != "" {
		return edit, false
	}
	for _, e := range needed {
		if sentence, firm := t.changeOf(e); sentence != "" {
			return sentence, firm
		}
	}
	return t.detour(), false
}

func (t trace) name(e graph.EntityID) string { return quoted(t.old.entity(e).Label()) }

// needed returns the entities that the answer rests on: the question's subjects,
// and those on the way to the answer.
func (t trace) needed() []graph.EntityID {
	var needed []graph.EntityID
	for _, address := range pagesOf(t.question) {
		needed = append(needed, t.old.View().Subject(t.old.Content().Index.Find(address)))
	}
	steps := t.passed.Steps
	for e := t.passed.Answer.Entity; t.passed.Stop == walk.Answered && e != graph.None; {
		at := slices.IndexFunc(steps, func(step walk.Step) bool { return step.Entity == e })
		if needed = append(needed, e); at < 0 {
			break
		}
		e, steps = steps[at].From, steps[:at]
	}
	if t.passed.Stop != walk.Answered || t.question.Kind == question.Path {
		for _, step := range t.passed.Steps {
			needed = append(needed, step.Entity)
		}
	}
	return slices.DeleteFunc(needed, func(e graph.EntityID) bool { return e == graph.None })
}

// changeOf says how an entity changed in what the question needs of it, or "".
func (t trace) changeOf(e graph.EntityID) (sentence string, firm bool) {
	old := t.old.entity(e)
	if t.entities[e] == graph.None {
		return fmt.Sprintf("The markup %s the %s %s.", t.tense("no longer describes", "now describes"), old.Type(), t.name(e)), false
	}
	now := t.new.entity(t.entities[e])
	between := func(what, was, is string) string {
		const size = 80
		was, is = quoted(content.Clip(was, size)), quoted(content.Clip(is, size))
		return fmt.Sprintf("The %s of %s went from %s.", what, t.name(e), t.tense(was+" to "+is, is+" to "+was))
	}
	for _, fact := range t.used(e) {
		if values := t.new.values(t.entities[e], fact.Path); len(values) == 0 {
			return fmt.Sprintf("%s %s the markup of %s.", fact.Path, t.tense("is gone from", "was added to"), t.name(e)), true
		} else if !slices.Contains(values, fact.Text) && sentence == "" {
			sentence = between(fact.Path, fact.Text, values[0])
		}
	}
	if sentence == "" && old.Name != now.Name {
		return between("name", old.Name, now.Name), false
	}
	if sentence == "" && old.Type() != now.Type() {
		return between("type", old.Type(), now.Type()), false
	}
	return sentence, false
}

// used returns the facts of an entity that could answer the question.
func (t trace) used(e graph.EntityID) []graph.Fact {
	entity := t.old.entity(e)
	if t.question.Kind == question.Page || len(t.question.Gold.Route) > 0 {
		return slices.Collect(entity.Prose())
	}
	property := t.question.Gold.Property
	return slices.DeleteFunc(slices.Clone(entity.Facts), func(f graph.Fact) bool {
		quoted := e == t.passed.Answer.Entity && f.Path == t.passed.Answer.Path
		return !quoted && (property == "" || f.Path != property && !strings.HasPrefix(f.Path, property+"."))
	})
}

// detour names where the failed walk parted from the other, when the markup on
// the way to the answer is as it was.
func (t trace) detour() string {
	const unchanged = "The markup that holds the answer did not change"
	for _, step := range t.failed.Steps {
		if slices.ContainsFunc(t.passed.Steps, func(s walk.Step) bool { return t.entities[s.Entity] == step.Entity }) {
			continue
		}
		rival := quoted(t.new.entity(step.Entity).Label())
		if !t.taken[step.Entity] {
			return unchanged + t.tense(", but the new entity "+rival+" draws the walk away.", ", but "+rival+", which drew the walk away, is gone.")
		}
		return unchanged + t.tense(", but markup elsewhere now draws the walk to ", ", but markup elsewhere no longer draws the walk to ") + rival + "."
	}
	return unchanged + ", but markup elsewhere changed how the walk ranks it."
}
