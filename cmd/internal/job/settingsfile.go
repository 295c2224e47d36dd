package job

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"kgaudit/cmd/internal/folder"
	"kgaudit/metrics/check"
)

// SettingName is the name that a key of a settings file stands for.
func SettingName(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimLeft(key, "-")), "_", "-")
}

// ReadYAML reads a file's one document, which is nil if the file is empty.
func ReadYAML(path string) (*yaml.Node, error) {
	text, err := readText(path)
	if err != nil {
		return nil, Usage(err)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, Usage(fmt.Errorf("%s: %w%s", path, err, pastingSlip(string(text))))
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

// pastingSlip names what a copied file often brings along, which YAML's own errors do not.
func pastingSlip(text string) string {
	for i, line := range strings.Split(text, "\n") {
		switch content := strings.TrimLeft(line, " "); {
		case strings.HasPrefix(content, "```"):
			return fmt.Sprintf(". Line %d is a Markdown fence: delete it", i+1)
		case strings.HasPrefix(content, "\t"):
			return fmt.Sprintf(". Line %d is indented with a tab: use spaces", i+1)
		case strings.HasPrefix(content, "\u00a0"), strings.Contains(content, ":\u00a0"):
			return fmt.Sprintf(". Line %d has a no-break space: type a plain one", i+1)
		}
	}
	return ""
}

// ReadFile fills in what the command line left unsaid from a settings file.
func (s *Settings) ReadFile(path string) error {
	mapping, err := ReadYAML(path)
	if mapping == nil {
		return err
	}
	if err := s.apply(mapping, filepath.Dir(path)); err != nil {
		return Usage(fmt.Errorf("%s: %w", path, err))
	}
	return nil
}

// apply fills in what is still unsaid from a YAML mapping, whose paths start from dir.
func (s *Settings) apply(mapping *yaml.Node, dir string) error {
	if mapping.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: settings are written as \"name: value\", one a line", mapping.Line)
	}
	given, file, seen := s.Source, Settings{flags: s.flags}, map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		name := SettingName(key.Value)
		if seen[name] {
			return fmt.Errorf("line %d: %s is given twice", key.Line, name)
		}
		seen[name] = true
		if err := file.set(name, value, dir); err != nil {
			return fmt.Errorf("line %d: %w", key.Line, err)
		}
	}
	if given == "" {
		s.Source = file.Source
	}
	s.Ignore = append(s.Ignore, file.Ignore...)
	// One client's password must not follow the user to another site.
	if given == "" || file.Source == "" || originOf(given) == originOf(file.Source) {
		s.Secrets.fillFrom(file.Secrets)
	}
	return nil
}

func (s *Settings) set(name string, value *yaml.Node, dir string) error {
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	switch name {
	case "source":
		if s.Source = value.Value; !isURL(s.Source) && s.Source != wordLiftSource && folder.Exists(from(dir, s.Source)) {
			s.Source = from(dir, s.Source)
		}
		return nil
	case "ignore":
		return s.setIgnore(value)
	}
	if separator, secret := secretSeparators[name]; secret {
		return s.Secrets.resolve(name, scalars(value, separator))
	}
	flag := s.flags.Lookup(name)
	if flag == nil || name == "config" || name == "help" {
		return fmt.Errorf("there is no setting %q%s", name, s.suggest(name))
	}
	if flag.Changed {
		return nil
	}
	if value.Tag == "!!null" {
		return fmt.Errorf("%s has no value (put quotes around one that starts with #)", name)
	}
	if _, many := flag.Value.(pflag.SliceValue); value.Kind != yaml.ScalarNode && !many {
		return fmt.Errorf("%s takes a single value", name)
	}
	for _, text := range scalars(value, "=") {
		if flag.Annotations[isPath] != nil {
			text = from(dir, text)
		} else if answer, known := yesOrNo[strings.ToLower(text)]; known && flag.Value.Type() == "bool" {
			text = answer
		}
		if flag.Value.Set(text) != nil {
			if wanted := Wanted(flag); wanted != "" {
				return fmt.Errorf("%s cannot be %q: it takes %s", name, text, wanted)
			}
			return fmt.Errorf("%s cannot be %q", name, text)
		}
	}
	flag.Changed = true
	return nil
}

var yesOrNo = map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}

// scalars flattens a value, a list, or a mapping whose pairs are joined by separator.
func scalars(node *yaml.Node, separator string) []string {
	var values []string
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, scalars(item, separator)...)
		}
	case yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			values = append(values, node.Content[i].Value+separator+node.Content[i+1].Value)
		}
	default:
		values = append(values, node.Value)
	}
	return values
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// suggest names the setting that shares most of its start and end with a misspelt one.
func (s *Settings) suggest(name string) string {
	best := Closest(name, s.flags, "source", "ignore", "basic-auth", "headers", "cookies")
	if best == "" {
		return "; kgaudit audit --help lists them"
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

func (s *Settings) setIgnore(list *yaml.Node) error {
	const form = "each entry under ignore gives an id, a check or a template, and a reason"
	var entries []map[string]string
	if list.Decode(&entries) != nil {
		return errors.New(form)
	}
	for _, entry := range entries {
		ignore := check.Ignore{ID: entry["id"], Check: entry["check"], Template: entry["template"], Reason: entry["reason"]}
		for key := range entry {
			if key != "id" && key != "check" && key != "template" && key != "reason" {
				return fmt.Errorf("%s, not %q", form, key)
			}
		}
		if ignore.Reason == "" || ignore == (check.Ignore{Reason: ignore.Reason}) {
			return errors.New(form)
		}
		if err := ignore.Validate(); err != nil {
			return err
		}
		s.Ignore = append(s.Ignore, ignore)
	}
	return nil
}
