package fix

import (
	"cmp"
	"fmt"
	"slices"

	"kgaudit/crawl/parallel"
	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics/score"
)

// Plan is the fixes for a site, best first.
type Plan struct {
	Fixes   []Fix
	WithAll Projection
	Blocks  []Block
}

// A candidate is a drafted fix.
type candidate struct {
	Fix
	kind *kind
	// bit stands for the candidate in a selection, and needs for those that it rests on.
	bit, needs selection
}

// A selection is a set of candidates.
type selection uint

// A trial is how the site does with a selection published.
type trial struct {
	passed []bool
	Projection
}

// A bench tries selections, each only once.
type bench struct {
	// patches holds the markup of all candidates in the order of drafting, and
	// kinds the kind of each.
	patches []jsonld.Patch
	kinds   []*kind
	publish func(chosen func(patch int) bool) *explore.Site
	// atOnce is how many trials may run at a time.
	atOnce     int
	questions  []question.Question
	hops       int
	candidates []*candidate
	trials     map[selection]*trial
}

// Recommend drafts fixes and measures them. guided holds the site's outcomes
// for the questions, which decide the order of the fixes but not their markup.
func Recommend(site *explore.Site, questions []question.Question, guided []explore.Outcome, hops int) (Plan, error) {
	d := draft(site)
	b := &bench{hops: hops, atOnce: site.CopiesAtOnce()}
	b.gather(d)
	requests := d.requests()
	var outcomes []explore.Outcome
	for i, q := range questions {
		if q.Kind.InHeadline() || q.Kind == question.Own {
			b.questions, outcomes = append(b.questions, q), append(outcomes, guided[i])
		}
		if !guided[i].Passed && !guided[i].SiteSilent {
			d.expectGain(b.candidates, q, guided[i].Cause)
		}
	}
	b.trials = map[selection]*trial{0: b.newTrial(site, outcomes)}
	var err error
	if b.publish, err = site.Prepare(b.patches); err != nil {
		return Plan{}, fmt.Errorf("applying a drafted fix: %w", err)
	}
	// Nothing below may use the site or the drafter: the trials need their memory.
	ranked := b.rank()
	plan, all := Plan{Fixes: []Fix{}}, selection(0)
	for _, c := range ranked {
		plan.Fixes, all = append(plan.Fixes, c.Fix), all|c.bit
	}
	plan.Fixes = append(plan.Fixes, requests...)
	plan.WithAll, plan.Blocks = b.trials[all].Projection, b.blocks(all)
	for i := len(ranked); i < len(plan.Fixes); i++ {
		plan.Fixes[i].After = plan.WithAll
	}
	return plan, nil
}

// expectGain credits a failed question to the first candidate that may answer it.
func (d *drafter) expectGain(candidates []*candidate, q question.Question, cause question.Cause) {
	page := d.view.Site.Index.Find(q.Gold.Page)
	for _, c := range candidates {
		if page != graph.NoPage && c.kind.mends != nil && c.kind.mends(q, cause) &&
			slices.ContainsFunc(d.sheets[page].edits, func(e edit) bool { return e.kind == c.kind }) {
			c.Gain++
			return
		}
	}
}

// rank measures the candidates in the order of their expected gains, and once
// more if the measured gains call for another. Trying every candidate at every
// rank would cost a graph for each pair. A fix that does harm is dropped.
func (b *bench) rank() []*candidate {
	first, firstGains := b.measureHarmless(byGain(b.candidates))
	second, secondGains := b.measureHarmless(byGain(first))
	// Of two fixes that each gain most when second, the better start stays first.
	if slices.CompareFunc(secondGains, firstGains, compareGains) <= 0 {
		return second
	}
	b.measure(first)
	return first
}

func (b *bench) measureHarmless(order []*candidate) (kept []*candidate, measured []Fix) {
	b.measure(order)
	if at := slices.IndexFunc(order, (*candidate).harms); at >= 0 {
		return b.measureHarmless(byGain(slices.Delete(order, at, at+1)))
	}
	for _, c := range order {
		measured = append(measured, c.Fix)
	}
	return order, measured
}

// compareGains puts the better fix first.
func compareGains(x, y Fix) int {
	return cmp.Or(cmp.Compare(y.Impressions, x.Impressions), cmp.Compare(y.Gain, x.Gain))
}

// harms spares mending: what a site meant to publish is not ours to withhold.
func (c *candidate) harms() bool { return c.Gain < 0 && c.Impressions <= 0 && c.kind != mendBlocks }

// byGain puts the best first, and each after those that it needs. A candidate
// whose needs are not among them is left out.
func byGain(candidates []*candidate) []*candidate {
	left := slices.Clone(candidates)
	slices.SortStableFunc(left, func(x, y *candidate) int { return compareGains(x.Fix, y.Fix) })
	var order []*candidate
	for placed := selection(0); ; {
		at := slices.IndexFunc(left, func(c *candidate) bool { return c.needs&^placed == 0 })
		if at < 0 {
			return order
		}
		order, placed = append(order, left[at]), placed|left[at].bit
		left = slices.Delete(left, at, at+1)
	}
}

// measure records what each candidate gains on top of those before it.
func (b *bench) measure(order []*candidate) {
	steps := make([]selection, len(order)+1)
	for i, c := range order {
		steps[i+1] = steps[i] | c.bit
	}
	b.try(slices.DeleteFunc(slices.Clone(steps), func(s selection) bool { return b.trials[s] != nil }))
	for i, c := range order {
		before, after := b.trials[steps[i]], b.trials[steps[i+1]]
		c.Gain, c.Impressions, c.Gained, c.Lost, c.After = 0, 0, []string{}, []string{}, after.Projection
		for j, q := range b.questions {
			if before.passed[j] == after.passed[j] {
				continue
			}
			change, ids := 1, &c.Gained
			if before.passed[j] {
				change, ids = -1, &c.Lost
			}
			*ids = append(*ids, q.ID)
			if c.Impressions += float64(change) * q.Impressions; q.Kind.InHeadline() {
				c.Gain += change
			}
		}
	}
}

// try publishes each selection to a copy of the site, and asks again.
func (b *bench) try(selections []selection) {
	// The largest go first, so that the processors finish together.
	slices.Reverse(selections)
	for batch := range slices.Chunk(selections, b.atOnce) {
		trials := make([]*trial, len(batch))
		parallel.For(len(batch), func(i int) {
			fixed := b.publish(func(patch int) bool { return batch[i]&b.kinds[patch].bit() != 0 })
			trials[i] = b.newTrial(fixed, fixed.Ask(b.questions, walk.Guided, b.hops))
		})
		for i, s := range batch {
			b.trials[s] = trials[i]
		}
	}
}

func (b *bench) newTrial(site *explore.Site, outcomes []explore.Outcome) *trial {
	scored := score.Of(site, b.questions, outcomes)
	t := &trial{make([]bool, len(outcomes)), Projection{scored.Value, scored.Answerability}}
	for i := range outcomes {
		t.passed[i] = outcomes[i].Passed
	}
	return t
}

// blocks returns a selection's markup in the order of drafting, whatever the ranks.
func (b *bench) blocks(s selection) []Block {
	var blocks []Block
	for i, patch := range b.patches {
		if s&b.kinds[i].bit() != 0 {
			blocks = append(blocks, Block{b.kinds[i].id, patch.Page, []byte(patch.JSONLD), replaced(patch)})
		}
	}
	return blocks
}

// replaced is the script that a patch replaces, or nil.
func replaced(patch jsonld.Patch) *int {
	if patch.Replaces == added {
		return nil
	}
	return new(patch.Replaces)
}

func (k *kind) bit() selection { return 1 << slices.Index(kinds, k) }

// gather joins the pages' edits into one candidate for each kind that has any.
func (b *bench) gather(d *drafter) {
	for _, k := range kinds {
		c := &candidate{ID: k.id, Title: k.title, Why: k.why, How: k.how, kind: k, bit: k.bit()}
		work, start := tickets{}, len(b.patches)
		for i := range d.sheets {
			s, first := &d.sheets[i], len(b.patches)
			for _, e := range s.edits {
				if e.kind != k {
					continue
				}
				b.patches, b.kinds = append(b.patches, e.Patch), append(b.kinds, k)
				if e.needs != nil && c.needs&e.needs.bit() == 0 {
					c.needs, c.Needs = c.needs|e.needs.bit(), append(c.Needs, e.needs.id)
					c.How += fmt.Sprintf(" Do “%s” first: some of these blocks extend nodes that it writes.", e.needs.title)
				}
			}
			if len(b.patches) > first {
				work.add(s, b.patches[first])
			}
		}
		if slices.ContainsFunc(b.patches[start:], func(p jsonld.Patch) bool { return p.Replaces != added }) {
			c.How += " A block that replaces a script also gives its subject and your organisation an @id, drops empty values and corrects a type that was wrong."
		}
		if c.Tickets, c.Pages = work.sorted(); c.Pages > 0 {
			b.candidates = append(b.candidates, c)
		}
	}
}
