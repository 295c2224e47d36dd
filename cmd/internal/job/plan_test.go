package job

import (
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

// A plan is checked where it is made and read again on a worker, where nobody can mend it.
func FuzzAPlanThatWasAcceptedCanBeRead(f *testing.F) {
	f.Add("source: example.com\nmax_pages: 20\nrender: yes\nexclude: [/a, /b]\nbudget: {links: '>=5'}\nlogo: logo.png")
	f.Add("headers: {X-Key: '${KEY}'}\nignore:\n  - {check: island, reason: deliberate}")
	f.Fuzz(func(t *testing.T, text string) {
		var document yaml.Node
		if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 || hasAlias(&document) {
			return
		}
		plan, err := NewPlan(document.Content[0], "clients")
		if err != nil || plan.Source == wordLiftSource {
			return
		}
		// Secrets depend on the worker's environment.
		clear(plan.Secrets)
		if _, err := plan.Settings(); err != nil {
			t.Errorf("%+v: %v", plan, err)
		}
	})
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}
