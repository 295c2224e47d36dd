package shacl

import (
	_ "embed"
	"sync"
)

// RichResultsDate is when Google's documentation said what the built-in shapes say.
const RichResultsDate = "2026-07-08"

var (
	//go:embed rules/terms.ttl
	termRules string
	//go:embed rules/rich-results.ttl
	richResultRules string
	//go:embed rules/home-page.ttl
	homePageRules string
)

// RichResults returns the shapes for what Google's rich results require. They
// are meant for ValidateNodes, with one page's statements, and as nodes the
// page's subject and top-level items: a passing mention need not be complete.
func RichResults() *Shapes { return richResults() }

// HomePage returns the shapes that apply, in the same way, to a home page alone.
func HomePage() *Shapes { return homePage() }

var (
	richResults = sync.OnceValue(func() *Shapes { return mustParse(richResultRules) })
	homePage    = sync.OnceValue(func() *Shapes { return mustParse(homePageRules) })
)

func mustParse(rules string) *Shapes {
	shapes, err := Parse(termRules+rules, "")
	if err != nil {
		panic("the built-in shapes: " + err.Error())
	}
	return shapes
}
