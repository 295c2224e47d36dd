package portfolio

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/crawl/snapshot"
	"kgaudit/report"
)

const (
	overviewPage = "overview.html"
	overviewData = "overview.json"
	// trendLength is how many of a site's audits the overview shows.
	trendLength = 12
)

// Run is one pass over a portfolio.
type Run struct {
	Title, Version string
	Sites          []Site
	// Dir holds a folder for each site, and the overview.
	Dir    string
	Runner Runner
	// Parallel is how many sites are audited at once.
	Parallel int
	// Finished is told of each site, one at a time.
	Finished func(report.PortfolioSite)
}

// Overview is the path of the overview's page.
func (r *Run) Overview() string { return filepath.Join(r.Dir, overviewPage) }

// Do audits the sites and writes the overview. A site's failure is part of that, and no error.
func (r *Run) Do(ctx context.Context) (*report.Portfolio, error) {
	if err := os.MkdirAll(r.Dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.Dir, snapshot.LockName))
	if locked, err := lock.TryLock(); !locked {
		return nil, fmt.Errorf("%s: %w", r.Dir, cmp.Or(err, snapshot.ErrLocked))
	}
	defer lock.Close()

	journal := openJournal(r.Dir)
	overview := &report.Portfolio{Format: 1, Version: r.Version, Title: r.Title, Sites: make([]report.PortfolioSite, len(r.Sites))}
	var group errgroup.Group
	var telling sync.Mutex
	group.SetLimit(r.Parallel)
	for _, line := range byHost(r.Sites) {
		group.Go(func() error {
			for _, i := range line {
				if ctx.Err() == nil {
					overview.Sites[i] = r.audit(ctx, journal, &r.Sites[i])
				}
				if ctx.Err() != nil {
					return ctx.Err()
				}
				telling.Lock()
				r.Finished(overview.Sites[i])
				telling.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	overview.Finished = time.Now().UTC().Truncate(time.Second)
	err := folder.Write(r.Dir,
		report.File{Name: overviewPage, Write: overview.HTML},
		report.JSONFile(overviewData, overview))
	if err != nil {
		return nil, err
	}
	return overview, journal.close()
}

// byHost lines up the sites of each host. They take turns, so that a host never
// bears more than one audit's load.
func byHost(sites []Site) [][]int {
	var lines [][]int
	lineOf := map[string]int{}
	for i := range sites {
		host := sites[i].host()
		if _, known := lineOf[host]; !known {
			lineOf[host], lines = len(lines), append(lines, nil)
		}
		lines[lineOf[host]] = append(lines[lineOf[host]], i)
	}
	return lines
}

func (r *Run) audit(ctx context.Context, journal *journal, site *Site) report.PortfolioSite {
	home := folder.Slug(site.Name)
	row := report.PortfolioSite{Name: site.Name, Client: site.Plan.Value("client")}
	var entry record
	err := job.Usage(site.Fault)
	if err == nil {
		entry, err = journal.begin(site)
	}
	row.Trend = r.earlier(home, entry.Audit)
	if err != nil {
		row.SiteOutcome = Failure(err)
		return row
	}
	task := Task{ID: entry.Task, Name: site.Name, Plan: site.Plan, Folder: filepath.Join(r.Dir, home, entry.Audit)}
	task.Plan.Paths = maps.Clone(task.Plan.Paths)
	for _, point := range slices.Backward(row.Trend) {
		if task.Plan.Paths["baseline"] == "" && !point.Outage {
			task.Plan.Paths["baseline"] = filepath.Join(r.Dir, filepath.FromSlash(point.Folder))
		}
	}
	if entry.Outcome != nil {
		row.SiteOutcome = *entry.Outcome
	} else if row.SiteOutcome = r.Runner(ctx, task); ctx.Err() != nil && !row.Audited() {
		return row
	}
	if row.Audited() {
		if now, err := r.point(home, entry.Audit); err != nil {
			row.SiteOutcome = Failure(err)
		} else {
			row.Folder, row.Score, row.Trend = now.Folder, now.Score, append(row.Trend, now)
		}
	}
	if entry.Outcome = &row.SiteOutcome; !row.Audited() {
		journal.discard(home, entry)
		entry = record{}
	}
	// Without the note, a resumed run only audits the site again.
	_ = journal.note(home, entry)
	return row
}

var datedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{4}-\d\d-\d\d(-\d+)?$`) })

func isDated(name string) bool { return datedName().MatchString(name) }

// earlier returns a site's latest finished audits but for the current one, oldest first.
func (r *Run) earlier(home, current string) []report.TrendPoint {
	entries, _ := os.ReadDir(filepath.Join(r.Dir, home))
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); isDated(name) && name != current {
			names = append(names, name)
		}
	}
	// A day's tenth audit comes after its ninth.
	day := len(time.DateOnly)
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(strings.Compare(a[:day], b[:day]), len(a)-len(b), strings.Compare(a, b))
	})
	var points []report.TrendPoint
	for i := len(names) - 1; i >= 0 && len(points) < trendLength-1; i-- {
		if point, err := r.point(home, names[i]); err == nil {
			points = append(points, point)
		}
	}
	slices.Reverse(points)
	return points
}

func (r *Run) point(home, audit string) (report.TrendPoint, error) {
	result, err := folder.ReadResult(filepath.Join(r.Dir, home, audit))
	if err != nil {
		return report.TrendPoint{}, err
	}
	return report.NewTrendPoint(path.Join(home, audit), result), nil
}
