package job

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kgaudit/cmd/internal/folder"
	"kgaudit/explore/question"
	"kgaudit/explore/questionfile"
	"kgaudit/metrics"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/fix"
	"kgaudit/metrics/gate"
	"kgaudit/report"
)

// inputs are the files that the settings name. All are read before the crawl,
// so that a typo costs seconds.
type inputs struct {
	options  metrics.Options
	urls     []string
	with     []fix.Block
	baseline diff.Side
	rules    rules
	gates    gate.Rules
	look     report.Look
	notes    []string
	models   *models
}

func readInputs(s *Settings, version string) (*inputs, error) {
	modes, err := s.modes()
	if err != nil {
		return nil, err
	}
	if slices.Contains([]string{".html", ".pdf", ".json"}, strings.ToLower(filepath.Ext(s.Output))) && !folder.Exists(s.Output) {
		return nil, Usage(fmt.Errorf("-o names a folder, in which the reports are written: give one such as %s", strings.TrimSuffix(s.Output, filepath.Ext(s.Output))))
	}
	in := &inputs{look: report.Look{Client: s.Client, Accent: s.Accent}}
	in.options = metrics.Options{Version: version, Count: s.Count, Hops: s.Hops, Seed: s.Seed, Modes: modes}
	in.options.Checks.Ignore, in.rules.Ignore = s.Ignore, s.Ignore
	if in.gates, err = s.gateRules(); err != nil {
		return nil, err
	}
	for _, input := range []struct {
		flag, path string
		read       func(path string) error
	}{
		{"questions", s.QuestionsFile, in.readQuestions},
		{"urls", s.URLsFile, in.readURLs},
		{"with", s.WithFile, in.readWith},
		{"shapes", s.ShapesFile, in.readShapes},
		{"baseline", s.Baseline, func(path string) (err error) { in.baseline, err = readSide(path); return err }},
		{"logo", s.LogoFile, func(path string) (err error) { in.look.Logo, err = readLimited(path); return err }},
		{"echarts", s.EChartsFile, func(path string) (err error) { in.look.ECharts, err = readLimited(path); return err }},
	} {
		if input.path == "" {
			continue
		}
		if err := input.read(input.path); err != nil {
			return nil, Usage(fmt.Errorf("--%s: %w", input.flag, err))
		}
	}
	if before := in.baseline.Result; before != nil {
		in.options.Count, in.options.Seed = before.Settings.Count, before.Settings.Seed
		if !s.flags.Changed("hops") {
			in.options.Hops = before.Settings.Hops
		}
	}
	return in, Usage(in.look.Check())
}

func (in *inputs) readQuestions(path string) error {
	file, err := questionfile.Read(path)
	if err != nil {
		return err
	}
	in.options.Own = question.FromRows(file.Rows)
	for _, skip := range file.Skipped {
		in.notes = append(in.notes, fmt.Sprintf("Rows skipped in the questions file: %d, from line %d (%s).", skip.Count, skip.FirstLine, skip.Reason))
	}
	return nil
}

// readURLs takes the first address on each line, so that a crawler's CSV
// export, with its header and further columns, reads like a plain list.
func (in *inputs) readURLs(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	isAddress := func(cell string) bool { return isURL(cell) || strings.HasPrefix(cell, "/") }
	// A comma is part of an address unless the header shows it to be the separator.
	separators := "\t\" "
	for _, line := range lines {
		found := false
		for _, cell := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if cell = strings.Trim(cell, ",;"); !found && isAddress(cell) && !strings.HasPrefix(line, "#") {
				in.urls, found = append(in.urls, cell), true
			}
		}
		if at := strings.IndexAny(line, ",;"); !found && len(in.urls) == 0 && at >= 0 && !strings.HasPrefix(line, "#") {
			separators += line[at : at+1]
		}
	}
	if len(in.urls) == 0 {
		return fmt.Errorf("%s lists no address that starts with http://, https:// or /: write one a line", path)
	}
	return nil
}

func (in *inputs) readWith(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	if in.with, err = fix.ReadBlocks(text); err != nil {
		return fmt.Errorf("%s: %w. Give an audit's %s, lines of it, or JSON-LD", path, err, folder.FixesFile)
	}
	if len(in.with) == 0 {
		in.notes = append(in.notes, "The file given to --with holds no markup, so nothing was added.")
	}
	return nil
}

func (in *inputs) readShapes(path string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	in.rules.Shapes = string(text)
	if in.options.Checks.Shapes, err = in.rules.parseShapes(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

const maxInputSize = 512 << 20

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxInputSize+1))
	if len(data) > maxInputSize {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxInputSize>>20)
	}
	return data, err
}

// readText reads a file as UTF-8, or as what its byte order mark says.
func readText(path string) ([]byte, error) {
	data, err := readLimited(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
