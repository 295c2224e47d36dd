package job

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"kgaudit/metrics/check"
)

// Plan is the settings of an audit that runs later, perhaps on another machine.
// Each map is keyed by the setting's name.
type Plan struct {
	Source string `json:"source"`
	// Values are written in YAML.
	Values map[string]string `json:"values"`
	// Paths are the settings that name a file or a folder.
	Paths map[string]string `json:"paths"`
	// Secrets are as the user wrote them, with each ${NAME} still in place.
	Secrets map[string][]string `json:"secrets"`
	Ignore  []check.Ignore      `json:"ignore"`
}

func blankSettings() *Settings { return NewSettings(pflag.NewFlagSet("", pflag.ContinueOnError)) }

// NewPlan checks a mapping of settings, free of aliases, whose paths start from dir.
func NewPlan(mapping *yaml.Node, dir string) (Plan, error) {
	p := Plan{Values: map[string]string{}, Paths: map[string]string{}, Secrets: map[string][]string{}}
	open := *mapping
	open.Content = nil
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		name := SettingName(key.Value)
		if separator, secret := secretSeparators[name]; !secret {
			open.Content = append(open.Content, key, value)
		} else if p.Secrets[name] != nil {
			return p, fmt.Errorf("line %d: %s is given twice", key.Line, name)
		} else {
			p.Secrets[name] = scalars(value, separator)
		}
	}
	s := blankSettings()
	if err := s.apply(&open, dir); err != nil {
		return p, err
	}
	p.Source, p.Ignore = withScheme(s.Source), s.Ignore
	for i := 0; i < len(open.Content); i += 2 {
		name := SettingName(open.Content[i].Value)
		if flag := s.flags.Lookup(name); flag != nil && flag.Annotations[isPath] != nil {
			p.Paths[name] = flag.Value.String()
		} else if name != "source" && name != "ignore" {
			text, err := yaml.Marshal(open.Content[i+1])
			if err != nil {
				return p, err
			}
			p.Values[name] = string(text)
		}
	}
	return p, nil
}

// Fill takes from another plan what this one leaves unsaid. Secrets that the
// other holds for a different site stay behind.
func (p *Plan) Fill(other Plan) {
	if p.Source == "" {
		p.Source = other.Source
	}
	fill(p.Values, other.Values)
	fill(p.Paths, other.Paths)
	if other.Source == "" || originOf(p.Source) == originOf(other.Source) {
		fill(p.Secrets, other.Secrets)
	}
	p.Ignore = append(p.Ignore, other.Ignore...)
}

func fill[V any](into, from map[string]V) {
	for name, value := range from {
		if _, said := into[name]; !said {
			into[name] = value
		}
	}
}

// Value returns a setting that is a single word or line, or "".
func (p *Plan) Value(name string) (value string) {
	_ = yaml.Unmarshal([]byte(p.Values[name]), &value)
	return value
}

// Address returns the source if it is a website, and otherwise nil.
func (p *Plan) Address() *url.URL {
	if address, err := url.Parse(p.Source); err == nil && isURL(p.Source) {
		return address
	}
	return nil
}

// IsLocal reports whether the source is a file or a folder.
func (p *Plan) IsLocal() bool { return !isURL(p.Source) && p.Source != wordLiftSource }

// Variables lists the environment variables that the secrets name.
func (p *Plan) Variables() []string {
	var names []string
	for _, values := range p.Secrets {
		for _, reference := range regexp.MustCompile(Reference).FindAllString(strings.Join(values, "\n"), -1) {
			names = append(names, strings.Trim(reference, "${}"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Settings reads the plan's secrets from this process's environment, and no
// others: the variables that a lone audit falls back on belong to one site.
func (p *Plan) Settings() (*Settings, error) {
	s := blankSettings()
	s.Source, s.Ignore, s.Secrets.oneOfMany = p.Source, p.Ignore, true
	var err error
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		var document yaml.Node
		if yaml.Unmarshal([]byte(p.Values[name]), &document) != nil || len(document.Content) == 0 {
			return nil, Usage(fmt.Errorf("%s has no value", name))
		}
		err = errors.Join(err, s.set(name, document.Content[0], ""))
	}
	for name, path := range p.Paths {
		err = errors.Join(err, s.flags.Set(name, path))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Secrets)) {
		err = errors.Join(err, s.Secrets.resolve(name, slices.Clone(p.Secrets[name])))
	}
	if err == nil && p.Source == wordLiftSource && s.Secrets.WordLiftKey == "" {
		err = errors.New(`a WordLift key opens one client's graph, so name this site's own, as in "wordlift-key: ${ACME_KEY}"`)
	}
	return s, Usage(err)
}
