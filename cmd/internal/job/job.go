// Package job runs one audit, from its settings to its folder.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl"
	"kgaudit/crawl/render"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/wordlift"
	"kgaudit/explore"
	"kgaudit/jsonld"
	"kgaudit/metrics"
	"kgaudit/metrics/diff"
	"kgaudit/metrics/fix"
	"kgaudit/report"
)

// Job is an audit to run.
type Job struct {
	*Settings
	Version string
	// Progress, if set, is told how far a stage has come. total is 0 where that is unknown.
	Progress func(stage string, done, total int)
	// Notify, if set, is told what the user should know before the audit ends.
	Notify func(text string)
}

// Done is a finished audit or comparison. A failed gate is no error: see Gates.
type Done struct {
	Folder string
	report.Run
}

func (j *Job) progress(stage string) func(done, total int) {
	return func(done, total int) {
		if j.Progress != nil {
			j.Progress(stage, done, total)
		}
	}
}

// Run gathers the source, audits it and writes the folder.
func (j *Job) Run(ctx context.Context) (done *Done, err error) {
	if err := j.check(); err != nil {
		return nil, err
	}
	in, err := readInputs(j.Settings, j.Version)
	if err != nil {
		return nil, err
	}
	if in.models, err = j.openModels(); err != nil {
		return nil, Usage(err)
	}
	if j.PDF {
		if _, err := render.Find(); err != nil {
			return nil, fmt.Errorf("--pdf: %w", err)
		}
	}
	from, err := j.source(in)
	if err != nil {
		return nil, err
	}
	path := j.Output
	if path == "" {
		path = folder.Choose(from.name, time.Now())
	}
	out, err := folder.Claim(path, j.Force)
	if errors.Is(err, folder.ErrOccupied) {
		return nil, Usage(err)
	} else if err != nil {
		return nil, err
	}
	defer func() { out.Close(err != nil && !isResumable(err)) }()

	snap, err := from.gather(ctx, out.Store)
	if errors.Is(err, crawl.ErrOptions) || errors.Is(err, wordlift.ErrSettings) {
		return nil, Usage(err)
	} else if errors.Is(err, crawl.ErrBlocked) && j.Secrets.BasicAuth != "" {
		return nil, fmt.Errorf("%w. A user and password were given: check them", err)
	} else if err != nil {
		return nil, err
	}
	if err := j.addWordLift(ctx, snap, out, in); err != nil {
		return nil, err
	}
	j.progress("Probing the graph")(0, 0)
	audit, comparison, err := j.analyse(ctx, snap, in, out)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	j.progress("Writing the report")(0, 0)
	done = newDone(path, audit.Result, comparison, in.gates, j.Source)
	return done, j.write(ctx, out, done, audit.Blocks, in)
}

// errUnreadable is a graph file of which no part could be read.
var errUnreadable = errors.New("the graph could not be read")

// isResumable reports whether a failed run may have gathered something worth keeping.
func isResumable(err error) bool {
	for _, hopeless := range []error{
		crawl.ErrOptions, crawl.ErrNoSuchHost, crawl.ErrNotHTML, crawl.ErrEmptyFolder, crawl.ErrDisallowed, wordlift.ErrSettings, errUnreadable,
	} {
		if errors.Is(err, hopeless) {
			return false
		}
	}
	return true
}

func (j *Job) analyse(ctx context.Context, snap *snapshot.Snapshot, in *inputs, out *folder.Folder) (*metrics.Audit, *diff.Comparison, error) {
	site := explore.OpenWithContent(snap)
	if !snap.Kind.HasPages() {
		if block := site.Dataset.Documents[0].Blocks[0]; block.Status == jsonld.Invalid && len(site.Lenient().Graph.Entities) == 0 {
			problem := block.Problems[0]
			return nil, nil, fmt.Errorf("%w: %s, line %d, column %d: %s", errUnreadable, snap.Source, problem.Line, problem.Column, problem.Message)
		}
	}
	var storing sync.WaitGroup
	defer storing.Wait()
	published := site
	// The stored graph only saves time, so an audit can do without it.
	storing.Go(func() { _ = out.StoreGraph(published) })
	if in.baseline.Result != nil {
		in.options.Questions = diff.Carry(in.baseline, site)
	}
	if j.WithFile != "" {
		changed, err := site.With(fix.Patches(in.with))
		if err != nil {
			return nil, nil, Usage(fmt.Errorf("--with: %s: %w", j.WithFile, err))
		}
		in.options.Published, site = site, changed
	}
	if j.Live {
		stop, err := j.probeLive(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		defer stop()
	}
	// Unless something below needs the site, its graph can be freed while the fixes are tried.
	var kept *explore.Site
	if in.models != nil || in.baseline.Result != nil {
		kept = site
	}
	audit, err := metrics.Run(site, in.options)
	if err != nil {
		return nil, nil, err
	}
	audit.Coverage.Notes = append(audit.Coverage.Notes, in.notes...)
	if err := j.study(ctx, in.models, kept, audit.Result, out.Path); err != nil || in.baseline.Result == nil {
		return audit, nil, err
	}
	j.progress("Comparing with the baseline")(0, 0)
	return audit, diff.Compare(in.baseline, diff.Side{Result: audit.Result, Site: kept}, in.options.Checks), nil
}

// PDFFile is the report as --pdf prints it.
const PDFFile = "report.pdf"

func (j *Job) write(ctx context.Context, out *folder.Folder, done *Done, fixes []fix.Block, in *inputs) error {
	blocks := func(name string, blocks []fix.Block) report.File {
		return report.File{Name: name, Write: func(w io.Writer) error { return fix.WriteBlocks(w, blocks) }}
	}
	files := slices.Concat(report.Files(done.Result, in.look), report.CIFiles(done.Run), in.rules.files())
	files = append(files, blocks(folder.FixesFile, fixes))
	if j.WithFile != "" {
		files = append(files, blocks(folder.WithFile, in.with))
	}
	if done.Comparison != nil {
		files = append(files, comparisonFiles(done.Comparison, ComparisonFile, in.look)...)
	}
	if err := out.Write(files...); err != nil {
		return err
	}
	// A browser that fails costs only the PDF.
	var pdfErr error
	if j.PDF {
		if pdfErr = render.PDF(ctx, filepath.Join(out.Work(), folder.ReportFile), filepath.Join(out.Work(), PDFFile)); pdfErr != nil {
			pdfErr = fmt.Errorf("the audit is in %s, but without its PDF: %w", done.Folder, pdfErr)
		}
	}
	result := report.JSONFile(folder.ResultFile, done.Result)
	return cmp.Or(out.Finish(result, folder.WithFile, report.StudyFile, folder.GraphFile, wordLiftFile, rulesFile, diffFile, ComparisonFile, PDFFile), pdfErr)
}

// Report is the path of the audit's HTML report.
func (d *Done) Report() string { return filepath.Join(d.Folder, folder.ReportFile) }
