package queue

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"kgaudit/cmd/internal/job"
	"kgaudit/crawl/wordlift"
)

// admit refuses a plan that would send one of this worker's secrets where its
// owner did not allow. The database is trusted with none, so it cannot say where they go.
func admit(plan *job.Plan) error {
	if err := checkValues(plan); err != nil {
		return err
	}
	for _, setting := range slices.Sorted(maps.Keys(plan.Secrets)) {
		address := plan.Source
		if setting == "wordlift-key" {
			address = cmp.Or(plan.Value("wordlift-url"), wordlift.DefaultBaseURL)
		} else if plan.Address() == nil {
			continue
		}
		one := job.Plan{Secrets: map[string][]string{setting: plan.Secrets[setting]}}
		for _, variable := range one.Variables() {
			if err := maySend(variable, address); err != nil {
				return err
			}
		}
	}
	// A provider's own key goes only to that provider, but these go to any URL.
	for _, role := range []string{"model", "judge", "embedding"} {
		variable := "KGAUDIT_" + strings.ToUpper(role) + "_KEY"
		if address := cmp.Or(plan.Value(role+"-url"), plan.Value("model-url")); address != "" && os.Getenv(variable) != "" {
			if err := maySend(variable, address); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkValues makes sure that no plain value names a source, a secret or a file of this machine.
func checkValues(plan *job.Plan) error {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	names := slices.Sorted(maps.Keys(plan.Values))
	for _, name := range names {
		var document yaml.Node
		if yaml.Unmarshal([]byte(plan.Values[name]), &document) != nil || len(document.Content) == 0 {
			return fmt.Errorf("%s has no value", name)
		}
		if value := document.Content[0]; strings.HasSuffix(name, "-url") && plan.Value(name) != value.Value {
			return fmt.Errorf("%s is not plain text", name)
		}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, document.Content[0])
	}
	sorted, err := job.NewPlan(mapping, "")
	if err == nil && !slices.Equal(slices.Sorted(maps.Keys(sorted.Values)), names) {
		err = errors.New("the queue holds a task that kgaudit portfolio did not write")
	}
	return err
}

// maySend checks an address against the origins in the variable's companion, NAME_ORIGIN.
func maySend(variable, address string) error {
	origin := originOf(address)
	for allowed := range strings.FieldsFuncSeq(os.Getenv(variable+"_ORIGIN"), func(r rune) bool { return r == ',' || r == ' ' }) {
		if origin != "" && originOf(allowed) == origin {
			return nil
		}
	}
	return fmt.Errorf("a worker sends ${%s} only where it is told to: to allow this, set %[1]s_ORIGIN=%s on each worker", variable, cmp.Or(origin, "https://HOST"))
}

// originOf returns "" for anything but a plain URL, which every parser reads alike.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return ""
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}
