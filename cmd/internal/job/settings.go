package job

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"kgaudit/crawl"
	"kgaudit/explore/walk"
	"kgaudit/metrics/check"
	"kgaudit/metrics/gate"
)

// Settings is all that a user can say of an audit. A settings file gives each
// under the name of its flag.
type Settings struct {
	Source string
	Output string
	Force  bool

	Origin       string
	MaxPages     int
	Concurrency  int
	Rate         float64
	IgnoreRobots bool
	Include      []string
	Exclude      []string
	URLsFile     string
	CAFile       string
	Render       bool

	WordLiftURL    string
	WordLiftMethod string
	Live           bool

	Count         int
	Hops          int
	Seed          uint64
	Modes         []string
	QuestionsFile string
	Baseline      string
	WithFile      string
	ShapesFile    string
	Ignore        []check.Ignore

	Study StudySettings

	// Gates holds all but the budgets, which are still text.
	Gates   gate.Rules
	Budgets []string

	Client      string
	LogoFile    string
	Accent      string
	EChartsFile string
	PDF         bool

	Secrets Secrets `json:"-"`

	flags *pflag.FlagSet
}

// isPath marks the flags whose values a settings file gives from its own folder.
const isPath = "path"

func pathVar(flags *pflag.FlagSet, value *string, name, shorthand, usage string) {
	flags.StringVarP(value, name, shorthand, "", usage)
	_ = flags.SetAnnotation(name, isPath, []string{"true"})
}

// NewSettings returns the default settings, bound to flags.
func NewSettings(flags *pflag.FlagSet) *Settings {
	s := &Settings{flags: flags}
	flags.SortFlags = false
	pathVar(flags, &s.Output, "output", "o", "write the audit to this `DIR` (default kgaudit-reports/SITE/DATE)")
	flags.BoolVar(&s.Force, "force", false, "replace a finished audit in that folder, once the new one is complete")

	flags.StringVar(&s.Origin, "origin", "", "the site's public `URL`: addresses under it are read from SOURCE and reported under it")
	flags.IntVar(&s.MaxPages, "max-pages", crawl.DefaultMaxPages, "read at most `N` pages, spread over the site's sections")
	flags.IntVar(&s.Concurrency, "concurrency", 0, "keep `N` connections open to the host (default 4)")
	flags.Float64Var(&s.Rate, "rate", 0, "send at most `N` requests a second; 0 for no limit (default 10, none on loopback)")
	flags.BoolVar(&s.IgnoreRobots, "ignore-robots", false, "crawl what robots.txt forbids, on a site that is yours to crawl")
	flags.StringArrayVar(&s.Include, "include", nil, "read only URLs that match this `PATTERN`, written as in robots.txt; may repeat")
	flags.StringArrayVar(&s.Exclude, "exclude", nil, "skip URLs that match this `PATTERN`; may repeat")
	pathVar(flags, &s.URLsFile, "urls", "", "read only the pages listed in this `FILE`, one a line")
	pathVar(flags, &s.CAFile, "ca-file", "", "also trust the certificates in this PEM `FILE`")
	flags.BoolVar(&s.Render, "render", false, "also run each page in Chromium, to find markup that scripts add")

	flags.StringVar(&s.WordLiftURL, "wordlift-url", "", "the base `URL` of WordLift's API")
	flags.StringVar(&s.WordLiftMethod, "wordlift-method", "auto", "pull the graph by this `METHOD`: auto, export or graphql")
	flags.BoolVar(&s.Live, "live", false, "run the probes against WordLift's API itself")

	flags.IntVar(&s.Count, "count", 150, "generate at most `N` questions")
	flags.IntVar(&s.Hops, "hops", walk.DefaultHops, "let a probe make `N` moves")
	flags.Uint64Var(&s.Seed, "seed", 1, "pick the questions by this `NUMBER`")
	flags.StringSliceVar(&s.Modes, "modes", nil, "probe in these `MODES`: vanilla, rag, graphrag, rlm, guided (default rag,rlm,guided)")
	pathVar(flags, &s.QuestionsFile, "questions", "", "also ask the questions in this `FILE`: text, CSV, JSON Lines, xlsx or a Search Console export")
	pathVar(flags, &s.Baseline, "baseline", "", "ask the questions of the audit in this `DIR`, and compare with it")
	pathVar(flags, &s.WithFile, "with", "", "add this JSON-LD or fixes.jsonl `FILE` first: what if it were published?")
	pathVar(flags, &s.ShapesFile, "shapes", "", "also check the SHACL shapes in this Turtle `FILE`")

	s.bindGates()
	s.Study.declare(flags)

	flags.StringVar(&s.Client, "client", "", "put this `NAME` on the report")
	pathVar(flags, &s.LogoFile, "logo", "", "put this image `FILE` on the report")
	flags.StringVar(&s.Accent, "accent", "", "use this `COLOUR`, such as #0a7d5c, in the report")
	pathVar(flags, &s.EChartsFile, "echarts", "", "inline this copy of echarts.min.js (`FILE`), for interactive charts offline")
	flags.BoolVar(&s.PDF, "pdf", false, "also write report.pdf, using Chromium")
	return s
}

const (
	maxCount       = 100_000
	maxHops        = 50
	maxConcurrency = 256
)

func (s *Settings) check() error {
	within := func(flag string, value, low, high int) error {
		if value < low || value > high {
			return fmt.Errorf("--%s must be from %d to %d, not %d", flag, low, high, value)
		}
		return nil
	}
	err := errors.Join(within("count", s.Count, 0, maxCount), within("hops", s.Hops, 1, maxHops), within("max-pages", s.MaxPages, 1, 100_000_000))
	if s.flags.Changed("concurrency") {
		err = errors.Join(err, within("concurrency", s.Concurrency, 1, maxConcurrency))
	}
	if s.Live && (s.Source != wordLiftSource || s.WithFile != "") {
		err = errors.Join(err, errors.New(`--live goes with the source "wordlift", and not with --with`))
	}
	if !(s.Rate >= 0) {
		err = errors.Join(err, fmt.Errorf("--rate must be 0 or more, not %v", s.Rate))
	}
	return Usage(err)
}

// modes returns the modes to run, in their usual order. The headline needs guided.
func (s *Settings) modes() ([]walk.Mode, error) {
	if len(s.Modes) == 0 {
		return []walk.Mode{walk.RAG, walk.RLM, walk.Guided}, nil
	}
	for _, name := range s.Modes {
		if !slices.Contains(walk.Modes, walk.Mode(name)) {
			return nil, Usage(fmt.Errorf("--modes takes vanilla, rag, graphrag, rlm and guided, not %q", name))
		}
	}
	return slices.DeleteFunc(slices.Clone(walk.Modes), func(mode walk.Mode) bool { return mode != walk.Guided && !slices.Contains(s.Modes, string(mode)) }), nil
}

// Wanted says what a flag of a plain type takes, and is empty for any other.
func Wanted(flag *pflag.Flag) string {
	switch flag.Value.Type() {
	case "int", "int64", "uint64":
		return "a whole number, in digits"
	case "float64":
		return "a number, such as 2 or 0.5"
	case "bool":
		return "true or false"
	}
	return ""
}
