package repl

import (
	"strings"
	"testing"

	"kgaudit/explore/views"
)

func TestProgramsAreFoundAsModelsWriteThem(t *testing.T) {
	for reply, want := range map[string]string{
		"Let me look.\r\n```starlark\r\nstats()\r\n```\r\nOutput: 5": "stats()",
		"1. First:\n   ```python\n   if x:\n     stats()\n   ```":    "if x:\n  stats()",
		"```\nfinal('a ``` b')```":                                   "final('a ``` b')",
		"```py\na()\n```\n```py\nb()\n```":                           "a()",
		`final("It is red.")`:                                        `final("It is red.")`,
		"```python\nprint(sea":                                       "",
		"The price is 5.":                                            "",
	} {
		if got, _ := programIn(reply, false); got != want {
			t.Errorf("%q gave %q", reply, got)
		}
	}
	if got, _ := programIn("x = 12", true); got != "" {
		t.Errorf("a reply that was cut short was run as %q", got)
	}
}

func FuzzProgramIn(f *testing.F) {
	f.Add("  ```python\n  a()\n  ```")
	f.Fuzz(func(t *testing.T, reply string) {
		if program, _ := programIn(reply, false); len(program) > len(reply) {
			t.Errorf("%q grew to %q", reply, program)
		}
	})
}

func TestTheFullestContextFits(t *testing.T) {
	recipes := recipesFor("price", []string{strings.Repeat("a", 300), "price " + strings.Repeat("b", recipesSize-6), "c"})
	const headings = "Main types:\n" + "\n\nStrategies:" + "\n\nRecipes:" + "\n\nStatistics: "
	if size := len(headings) + views.CardSize + strategiesSize + len(recipes) + statisticsSize; size > 1800 || !strings.HasPrefix(recipes, "\nprice") {
		t.Errorf("%d bytes, with the recipes %q", size, recipes)
	}
}
