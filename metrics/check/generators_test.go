package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kgaudit/explore"
	"kgaudit/explore/walk"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/shape"
)

// complaints lists the checks that give an error or a warning. Those of
// structure are left out, as they depend on what a site's pages say.
func complaints(site *explore.Site) (checks []string) {
	findings, _, _ := Run(site, shape.Of(site.Graph), Options{})
	for _, f := range findings {
		if f.Severity != Note && f.Category != ofStructure && !slices.Contains(checks, f.Check) {
			checks = append(checks, f.Check)
		}
	}
	return checks
}

// Each file is an invented site with the markup that a common generator writes.
// After its first line it lists the checks that rightly complain of it, then its pages.
func TestIdiomaticMarkupDrawsNoFalseWarning(t *testing.T) {
	names, _ := filepath.Glob("testdata/generators/*.txt")
	if len(names) == 0 {
		t.Fatal("there are no sites")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			parts, pages := strings.Split(string(text), "\n-- "), files{}
			for _, part := range parts[1:] {
				path, html, _ := strings.Cut(part, " --")
				pages[path] = html
			}
			_, listed, _ := strings.Cut(parts[0], "\n")
			site, want := explore.Open(snapshotOf(origin, pages)), slices.Sorted(strings.FieldsSeq(listed))
			if got := slices.Sorted(slices.Values(complaints(site))); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			questions := site.Questions(150, 1)
			plan, err := fix.Recommend(site, questions, site.Ask(questions, walk.Guided, 5), 5)
			if err != nil {
				t.Fatal(err)
			}
			fixed, err := site.With(fix.Patches(plan.Blocks))
			if err != nil {
				t.Fatal(err)
			}
			for _, check := range complaints(fixed) {
				if !slices.Contains(want, check) {
					t.Errorf("the fixes bring %s", check)
				}
			}
		})
	}
}
