package queue

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/crawl/snapshot"
	"kgaudit/jsonld"
)

// pack returns a plan whose paths are the keys of the files that must go with it.
// It refuses a plan that would put a secret in the database.
func pack(plan job.Plan) (job.Plan, map[string]string, error) {
	if err := refuseSecrets(&plan); err != nil {
		return plan, nil, err
	}
	files, local := map[string]string{}, plan.Paths
	// A file keeps its name, since its ending says how to read it.
	add := func(setting, file string) (string, error) {
		name := path.Join(setting, filepath.Base(file))
		files[name] = file
		if info, err := os.Stat(file); err != nil {
			return name, fmt.Errorf("%s: %w", setting, err)
		} else if info.IsDir() {
			return name, fmt.Errorf("%s: the folder %s cannot go through the queue", setting, file)
		}
		return name, refuseSecretsIn(setting, file)
	}
	var err error
	if plan.IsLocal() {
		if !jsonld.IsGraphFile(plan.Source) {
			return plan, nil, errors.New("a queued site's source is a URL, a graph file or wordlift: audit a folder without --queue")
		}
		if plan.Source, err = add("source", plan.Source); err != nil {
			return plan, nil, err
		}
	}
	plan.Paths = map[string]string{}
	for _, setting := range slices.Sorted(maps.Keys(local)) {
		if setting == "baseline" {
			plan.Paths[setting], err = addBaseline(files, local[setting])
		} else {
			plan.Paths[setting], err = add(setting, local[setting])
		}
		if err != nil {
			return plan, nil, err
		}
	}
	return plan, files, nil
}

// addBaseline adds the files that a comparison reads, and nothing else that may lie in their folder.
func addBaseline(files map[string]string, dir string) (string, error) {
	if !folder.IsFinished(dir) {
		return "", fmt.Errorf("baseline: %s %w", dir, folder.ErrNotAudit)
	}
	name := path.Join("baseline", filepath.Base(dir))
	for _, file := range []string{snapshot.FileName, folder.ResultFile, folder.WithFile} {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			files[path.Join(name, file)] = filepath.Join(dir, file)
		}
	}
	return name, nil
}

// unpack points a packed plan at the folder into which its files were fetched.
func unpack(plan *job.Plan, dir string) (err error) {
	if plan.IsLocal() {
		plan.Source, err = within(dir, plan.Source)
	}
	for setting, name := range plan.Paths {
		if err == nil {
			plan.Paths[setting], err = within(dir, name)
		}
	}
	return err
}

const (
	references = `(` + job.Reference + `)+`
	cookie     = `([^=;]+=)?` + references
	// loginInURL also matches a user name alone, which is how many tokens are given.
	loginInURL = `://[^/\s]*@`
)

// secretForms are the ways to write each secret in which all but names comes from the environment.
var secretForms = map[string]string{
	"basic-auth":   `([^:]+:)?` + references,
	"cookies":      cookie + `(;\s*` + cookie + `)*;?`,
	"headers":      `(?i)((accept|accept-language|from|user-agent)\s*:.*|([\w-]+\s*:\s*((basic|bearer|key|token) +)?)?` + references + `)`,
	"wordlift-key": references,
}

func refuseSecrets(plan *job.Plan) error {
	const instead = "a queue stores no secrets, so write ${NAME} in its place and set NAME and NAME_ORIGIN on each worker"
	for _, name := range slices.Sorted(maps.Keys(plan.Secrets)) {
		form := regexp.MustCompile(`^(` + secretForms[name] + `)$`)
		for _, value := range plan.Secrets[name] {
			if !form.MatchString(strings.TrimSpace(value)) {
				return fmt.Errorf("%s holds a literal value: %s", name, instead)
			}
		}
	}
	settings := maps.Clone(plan.Values)
	settings["source"] = plan.Source
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if regexp.MustCompile(loginInURL).MatchString(settings[name]) {
			return fmt.Errorf(`%s has a login in its URL, and a queue stores no secrets: use "basic-auth: ${NAME}" and set NAME and NAME_ORIGIN on each worker`, name)
		}
		if isAddress := name == "source" || name == "origin" || strings.HasSuffix(name, "-url"); isAddress && strings.Contains(settings[name], "?") {
			return fmt.Errorf("%s has a query, which may hold a token, and a queue stores no secrets: leave it out, or send it under headers or cookies", name)
		}
	}
	return nil
}

// refuseSecretsIn looks into the two kinds of input in which people keep one.
func refuseSecretsIn(setting, file string) error {
	pattern, known := map[string]string{"urls": loginInURL, "ca-file": `PRIVATE KEY-----`}[setting]
	if !known {
		return nil
	}
	text, err := os.ReadFile(file)
	// Without its zero bytes, UTF-16 reads as ASCII.
	if regexp.MustCompile(pattern).Match(bytes.ReplaceAll(text, []byte{0}, nil)) {
		return fmt.Errorf("%s: %s holds a login or a private key, and a queue stores no secrets: take it out", setting, file)
	}
	return err
}
