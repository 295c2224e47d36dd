package metrics

import (
	"slices"
	"sync"

	"kgaudit/explore"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/vocab"
	"kgaudit/metrics/check"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/score"
	"kgaudit/metrics/shape"
)

// Options say how to audit a site.
type Options struct {
	Version string
	Settings
	// Questions, if not nil, are asked in place of generated ones.
	Questions []question.Question
	// Own holds the user's questions.
	Own []question.Question
	// Published is the site as it stands, when the audited one is a what-if.
	Published *explore.Site
	Checks    check.Options
	// Remote, if set, walks the questions somewhere else than on the site's graph.
	Remote func(site *explore.Site, questions []question.Question, mode walk.Mode, hops int) ([]explore.Outcome, error)
}

// Audit is a result with the parts that are too bulky to go into it.
type Audit struct {
	*Result
	// Blocks holds the markup of all fixes.
	Blocks []fix.Block
}

// Run audits a site. The same site and options give the same result.
func Run(site *explore.Site, options Options) (*Audit, error) {
	snap := site.Snapshot
	options.Vocabulary = vocab.Release()
	r := &Result{
		Format: Format, Version: options.Version, Settings: options.Settings,
		Source: Source{snap.Kind, snap.Source, snap.Origin, snap.Taken}, Probes: []Probe{},
	}
	// The index is built while the questions are, and nothing in the structure
	// and the findings depends on a probe.
	go site.Walker()
	var described sync.WaitGroup
	defer described.Wait()
	described.Go(func() {
		structure := shape.Of(site.Graph)
		r.Coverage, r.Metrics = measureCoverage(site), MeasureGraph(site.Graph, structure, options.Seed)
		r.Findings, r.Checks, r.Access = check.Run(site, structure, options.Checks)
		r.Atlas = newAtlas(site, structure)
	})
	r.Questions = chooseQuestions(site, options)

	// Other versions of the site exist only here, so they are compared with local probes.
	local := site.Ask(r.Questions, walk.Guided, options.Hops)
	r.compareVariants(site, options, local)
	guided, err := r.probe(site, options, local)
	if err != nil {
		return nil, err
	}
	r.Scoring = score.Of(site, r.Questions, guided)

	// On a large site the fixes wait, so that their graphs can take the place of the site's in memory.
	if site.CopiesAtOnce() == 1 {
		described.Wait()
	}
	plan, err := fix.Recommend(site, r.Questions, local, options.Hops)
	if described.Wait(); err != nil {
		return nil, err
	}
	r.Metrics.measureProbes(r.Questions, guided)
	r.Score, r.Fixes, r.WithAllFixes = r.Scoring.Value, plan.Fixes, plan.WithAll
	return &Audit{r, plan.Blocks}, nil
}

// probe records every mode, and returns the outcomes that the headline rests on.
func (r *Result) probe(site *explore.Site, options Options, local []explore.Outcome) (guided []explore.Outcome, err error) {
	for _, mode := range options.Modes {
		outcomes := local
		if options.Remote != nil {
			if outcomes, err = options.Remote(site, r.Questions, mode, options.Hops); err != nil {
				return nil, err
			}
		} else if mode != walk.Guided {
			outcomes = site.Ask(r.Questions, mode, options.Hops)
		}
		if mode == walk.Guided {
			guided = outcomes
		}
		r.Modes = append(r.Modes, measureMode(mode, r.Questions, outcomes))
		for i, q := range r.Questions {
			r.Probes = append(r.Probes, NewProbe(site.Graph, q, mode, &outcomes[i]))
		}
	}
	return guided, nil
}

func chooseQuestions(site *explore.Site, options Options) []question.Question {
	questions := append([]question.Question{}, options.Questions...)
	if options.Questions == nil {
		// A what-if is asked what the published site would be.
		if options.Published != nil {
			site = options.Published
		}
		questions = append(questions, site.Questions(options.Count, options.Seed)...)
	}
	if len(options.Own) > 0 {
		questions = append(slices.DeleteFunc(questions, func(q question.Question) bool { return q.Kind == question.Own }), options.Own...)
	}
	return questions
}

// compareVariants asks the same questions of the site's other versions, and
// renames the cause of each failure that one of them does not have.
func (r *Result) compareVariants(site *explore.Site, options Options, guided []explore.Outcome) {
	compare := func(other *explore.Site, cause question.Cause, why string) *Variant {
		if other == nil || other == site {
			return nil
		}
		outcomes := other.Ask(r.Questions, walk.Guided, options.Hops)
		scoring := score.Of(other, r.Questions, outcomes)
		variant := &Variant{fix.Projection{Score: scoring.Value, Answerability: scoring.Answerability}, len(other.Graph.Entities), len(other.Graph.Links), 0}
		for i, q := range r.Questions {
			switch {
			case !q.Kind.InHeadline() || outcomes[i].Passed == guided[i].Passed:
			case guided[i].Passed:
				variant.Gain--
			default:
				variant.Gain++
			}
			switch grade := &guided[i].Grade; {
			case cause == "" || q.Kind == question.Trap || grade.Passed || grade.Cause == question.NotFound:
			case outcomes[i].Passed:
				grade.Cause, grade.Why, grade.SiteSilent = cause, "The markup for this "+why, false
			case grade.Cause == question.NoEntity && outcomes[i].Cause != question.NoEntity:
				// The page does not lack markup, but letting it in would not be enough.
				*grade = question.Grade{
					Overreach: grade.Overreach, Cause: outcomes[i].Cause, BrokenHop: outcomes[i].BrokenHop, SiteSilent: outcomes[i].SiteSilent,
					Why: outcomes[i].Why + " Besides, markup on the way " + why,
				}
			}
		}
		return variant
	}
	mended, rendered := site.Lenient(), site
	if site.Snapshot.Rendered {
		mended, rendered = site.Admitting(true, false), site.Admitting(false, true)
	}
	r.Mended = compare(mended, question.InvalidMarkup, "is in a block that is not valid JSON, which a strict consumer drops.")
	r.Rendered = compare(rendered, question.NeedsScripts, "exists only after the page's scripts have run.")
	r.Published = compare(options.Published, "", "")
}
