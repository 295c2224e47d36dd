package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl"
	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/wordlift"
	"kgaudit/jsonld"
)

// A source is where a snapshot comes from.
type source struct {
	// name is short, and fit to name a folder after.
	name   string
	gather func(context.Context, *snapshot.Store) (*snapshot.Snapshot, error)
}

func isURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// withScheme completes a bare host name, as people type one.
func withScheme(text string) string {
	// A development server seldom has a certificate.
	if !folder.Exists(text) && regexp.MustCompile(`^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/|$)`).MatchString(text) {
		return "http://" + text
	}
	start, _, _ := strings.Cut(text, "/")
	isFile := folder.Exists(text) || jsonld.IsGraphFile(text) || strings.HasSuffix(start, ".html")
	if !isURL(text) && !isFile && regexp.MustCompile(`^([\pL\d-]+\.)+\pL{2,}(:\d+)?(/|$)`).MatchString(text) {
		return "https://" + text
	}
	return text
}

func originOf(address string) string {
	parsed, err := url.Parse(withScheme(address))
	if err != nil || parsed.Host == "" {
		return address
	}
	return strings.ToLower(parsed.Scheme + "://" + parsed.Host)
}

func (j *Job) source(in *inputs) (source, error) {
	named := withScheme(j.Source)
	options := crawl.Options{
		Origin: withScheme(j.Origin), MaxPages: j.MaxPages, Options: j.network(), IgnoreRobots: j.IgnoreRobots, Include: j.Include, Exclude: j.Exclude,
		URLs: in.urls, Render: j.Render, Previous: j.Baseline, Progress: j.progress("Reading pages"), Version: j.Version,
	}
	if options.Previous == "" && folder.IsFinished(j.Output) {
		options.Previous = j.Output
	}
	info, err := os.Stat(named)
	switch {
	case named == "":
		return source{}, Usage(errors.New("name what to audit, as in: kgaudit audit https://example.com"))
	case isURL(named):
		_, host, _ := strings.Cut(originOf(cmp.Or(options.Origin, named)), "://")
		return source{host, func(ctx context.Context, store *snapshot.Store) (*snapshot.Snapshot, error) {
			return crawl.Site(ctx, named, store, options)
		}}, nil
	case named == wordLiftSource:
		return stored(wordLiftSource, func(ctx context.Context) (*snapshot.Snapshot, error) { return wordlift.Pull(ctx, j.wordLiftOptions()) }), nil
	case err != nil:
		// What stands before an @ may be a password.
		return source{}, Usage(fmt.Errorf("%q is no URL, folder or file: check the path or, for a site, start with https:// or http://", named[strings.LastIndexByte(named, '@')+1:]))
	case folder.IsAudit(named):
		return stored("re-analysis", func(context.Context) (*snapshot.Snapshot, error) { return snapshot.Load(named) }), nil
	case info.IsDir():
		absolute, _ := filepath.Abs(named)
		return source{filepath.Base(absolute), func(ctx context.Context, store *snapshot.Store) (*snapshot.Snapshot, error) {
			return crawl.Folder(ctx, named, store, options)
		}}, nil
	case info.Name() == folder.ResultFile && folder.IsAudit(filepath.Dir(named)):
		return source{}, CheckAudit(named)
	case jsonld.IsGraphFile(named):
		return stored(info.Name(), func(context.Context) (*snapshot.Snapshot, error) {
			file, err := jsonld.ReadFile(named)
			return &snapshot.Snapshot{Kind: snapshot.File, Source: info.Name(), Taken: time.Now().UTC().Truncate(time.Second), Pages: []*page.Page{file}}, err
		}), nil
	}
	return source{}, Usage(fmt.Errorf("cannot audit %s: give a URL, the folder that holds the HTML, or a .jsonld, .json, .nq, .nt or .ttl file", named))
}

// stored makes a source of a snapshot that is gathered in one piece.
func stored(name string, load func(context.Context) (*snapshot.Snapshot, error)) source {
	return source{name, func(ctx context.Context, store *snapshot.Store) (*snapshot.Snapshot, error) {
		snap, err := load(ctx)
		if err != nil {
			return nil, err
		}
		return snap, store.Save(snap)
	}}
}

func (s *Settings) network() fetch.Options {
	options := fetch.Options{Concurrency: s.Concurrency, CAFile: s.CAFile, Headers: s.Secrets.Headers, Cookies: s.Secrets.Cookies}
	options.Username, options.Password, _ = strings.Cut(s.Secrets.BasicAuth, ":")
	if s.flags.Changed("rate") {
		options.Rate = &s.Rate
	}
	return options
}
