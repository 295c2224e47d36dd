// Package portfolio audits many sites side by side and writes one overview.
package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
)

// Site is one entry of a portfolio file.
type Site struct {
	Name string
	Plan job.Plan
	// Fault is what is wrong with the site's settings. It stops no other site.
	Fault error
}

const form = `a portfolio file lists its sites under "sites:", and may give shared settings under "defaults:"`

// Read reads a portfolio file.
func Read(path string) ([]Site, error) {
	root, dir, err := readMapping(path)
	if err != nil {
		return nil, job.Usage(err)
	}
	sites, err := readSites(root, dir)
	if err != nil {
		return nil, job.Usage(fmt.Errorf("%s: %w", path, err))
	}
	return sites, nil
}

func readSites(root *yaml.Node, dir string) ([]Site, error) {
	list, shared := take(root, "sites"), cmp.Or(take(root, "defaults"), emptyMapping())
	if len(root.Content) > 0 {
		return nil, fmt.Errorf("line %d: %q does not belong here: %s", root.Content[0].Line, root.Content[0].Value, form)
	}
	if list == nil || list.Kind != yaml.SequenceNode || len(list.Content) == 0 {
		return nil, errors.New(form + `; each site starts with "- "`)
	}
	if shared.Tag == "!!null" {
		shared = emptyMapping()
	}
	defaults, err := readDefaults(shared, dir)
	if err != nil {
		return nil, err
	}
	var sites []Site
	lineOf := map[string]int{}
	for _, entry := range list.Content {
		site := readSite(entry, defaults, dir)
		// Some file systems do not tell capitals apart.
		key := strings.ToLower(folder.Slug(site.Name))
		switch {
		case key == "" && site.Fault != nil:
			return nil, site.Fault
		case key == "" || key == overviewPage || key == overviewData:
			return nil, fmt.Errorf("line %d: give this site a name that a folder can have", entry.Line)
		case lineOf[key] != 0:
			return nil, fmt.Errorf("the sites at lines %d and %d would share the folder %s: give each its own name", lineOf[key], entry.Line, key)
		}
		lineOf[key], sites = entry.Line, append(sites, site)
	}
	return sites, nil
}

func readDefaults(mapping *yaml.Node, dir string) (job.Plan, error) {
	for _, name := range []string{"name", "source", "config", "origin", "baseline"} {
		if value := take(mapping, name); value != nil {
			return job.Plan{}, fmt.Errorf("line %d: %s belongs to one site, not under defaults", value.Line, name)
		}
	}
	plan, err := newPlan(mapping, dir)
	if names := slices.Sorted(maps.Keys(plan.Secrets)); len(names) > 0 {
		return plan, fmt.Errorf("%s under defaults would go to every client's site: put it under the site that it is for", names[0])
	}
	return plan, err
}

func newPlan(mapping *yaml.Node, dir string) (job.Plan, error) {
	if value := cmp.Or(take(mapping, "output"), take(mapping, "force")); value != nil {
		return job.Plan{}, fmt.Errorf("line %d: output and force do not apply, as each audit gets a new folder under the portfolio's -o", value.Line)
	}
	return job.NewPlan(mapping, dir)
}

func readSite(entry *yaml.Node, defaults job.Plan, dir string) (site Site) {
	if entry.Kind == yaml.ScalarNode {
		entry = &yaml.Node{Kind: yaml.MappingNode, Line: entry.Line, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "source"}, entry}}
	}
	name, config, granted := take(entry, "name"), take(entry, "config"), take(entry, "secrets")
	// The name must not depend on whether the rest can be read, or a typo would part a site from its history.
	if source := find(entry, "source"); name != nil {
		site.Name = name.Value
	} else if source != nil {
		site.Name = nameAfter(source.Value)
	} else {
		site.Fault = fmt.Errorf("line %d: a site needs a source, or a name and a config", entry.Line)
		return site
	}
	if site.Plan, site.Fault = newPlan(entry, dir); site.Fault != nil {
		return site
	}
	if config != nil {
		path := config.Value
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if site.Fault = fillFromClient(&site.Plan, path, granted); site.Fault != nil {
			return site
		}
	}
	if site.Plan.Fill(defaults); site.Plan.Source == "" {
		site.Fault = fmt.Errorf("line %d: this site has no source", entry.Line)
	}
	return site
}

// fillFromClient adds a client's own settings file. The client can edit that,
// so it is given no variable of the agency's but those that the entry grants.
func fillFromClient(plan *job.Plan, path string, granted *yaml.Node) error {
	mapping, dir, err := readMapping(path)
	if err != nil {
		return err
	}
	take(mapping, "output")
	take(mapping, "force")
	own, err := job.NewPlan(mapping, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, name := range slices.Sorted(maps.Keys(own.Values)) {
		if _, overruled := plan.Values[name]; strings.HasSuffix(name, "-url") && !overruled {
			return fmt.Errorf("%s sets %s, which decides where a key is sent: set it in the site's entry", path, name)
		}
	}
	allowed := plan.Variables()
	if granted != nil {
		for _, variable := range append(granted.Content, granted) {
			allowed = append(allowed, strings.Trim(variable.Value, "${}"))
		}
	}
	plan.Fill(own)
	for _, variable := range plan.Variables() {
		if !slices.Contains(allowed, variable) {
			return fmt.Errorf(`%s reads ${%s}: if that is this client's, add "secrets: [%[2]s]" to the site's entry`, path, variable)
		}
	}
	return nil
}

// nameAfter is a source without its scheme, credentials and query.
func nameAfter(source string) string {
	if address := (&job.Plan{Source: source}).Address(); address != nil {
		return strings.ToLower(address.Host) + strings.TrimSuffix(address.Path, "/")
	}
	source, _, _ = strings.Cut(source[strings.LastIndex(source, "@")+1:], "?")
	return strings.Trim(source, `./\`)
}

// host is equal for sites that load one server.
func (s *Site) host() string {
	address := s.Plan.Address()
	switch {
	case s.Plan.IsLocal():
		return "/" + s.Name
	case address == nil:
		return s.Plan.Source
	}
	name := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(address.Hostname()), "."), "www.")
	if name == "localhost" || net.ParseIP(name).IsLoopback() {
		return "localhost:" + address.Port()
	}
	return name
}

func emptyMapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// readMapping returns a file's settings, and the folder from which their paths start.
func readMapping(path string) (*yaml.Node, string, error) {
	root, err := job.ReadYAML(path)
	if err != nil {
		return nil, "", err
	}
	room := maxNodes
	if root = plain(cmp.Or(root, emptyMapping()), &room, maxDepth); room < 0 {
		return nil, "", fmt.Errorf("%s has over %d values or %d levels once its aliases are written out", path, maxNodes, maxDepth)
	}
	if root.Kind != yaml.MappingNode {
		return nil, "", fmt.Errorf(`%s must start with "name: value" lines; %s`, path, form)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	return root, dir, err
}

const (
	maxNodes = 1_000_000
	maxDepth = 20
)

// plain copies a node with its aliases written out, and without comments, where
// people keep old passwords. It leaves room below zero if it had to stop.
func plain(node *yaml.Node, room *int, depth int) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if *room--; depth == 0 {
		*room = -1
	}
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value, Line: node.Line}
	for i := 0; i < len(node.Content) && *room >= 0; i++ {
		copied.Content = append(copied.Content, plain(node.Content[i], room, depth-1))
	}
	return copied
}

// find returns the value of a key in a mapping, or nil.
func find(mapping *yaml.Node, name string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if job.SettingName(mapping.Content[i].Value) == name {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// take is find that also removes the pair.
func take(mapping *yaml.Node, name string) *yaml.Node {
	value := find(mapping, name)
	if at := slices.Index(mapping.Content, value); value != nil {
		mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
	}
	return value
}
