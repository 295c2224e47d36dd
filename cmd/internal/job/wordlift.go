package job

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"kgaudit/cmd/internal/folder"
	"kgaudit/crawl"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/wordlift"
	"kgaudit/explore"
	"kgaudit/explore/live"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/vocab"
	"kgaudit/report"
)

const wordLiftSource = "wordlift"

func (j *Job) wordLiftOptions() wordlift.Options {
	key := j.Secrets.WordLiftKey
	if !j.Secrets.oneOfMany {
		key = cmp.Or(key, wordlift.KeyFrom(os.Getenv))
	}
	return wordlift.Options{
		BaseURL: j.WordLiftURL, Key: key, Method: wordlift.Method(j.WordLiftMethod),
		Vocabulary: wordlift.Vocabulary{PropertiesOf: vocab.PropertiesOf, Range: vocab.Range},
		UserAgent:  crawl.Agent + "/" + j.Version, Network: j.network(), Progress: j.progress("Pulling entities"),
	}
}

// probeLive has the audit's probes run against the API, until stop is called.
func (j *Job) probeLive(ctx context.Context, in *inputs) (stop func(), err error) {
	client, err := wordlift.NewClient(j.wordLiftOptions())
	if err != nil {
		return nil, err
	}
	endpoint := live.New(client)
	in.options.Live = true
	in.options.Remote = func(site *explore.Site, questions []question.Question, mode walk.Mode, hops int) ([]explore.Outcome, error) {
		return endpoint.Ask(ctx, site, questions, mode, hops)
	}
	in.notes = append(in.notes, "The probes ran against WordLift's API, whose search ranks differently and which cannot walk a link backwards. Fixes were measured on the pulled graph.")
	return client.Close, nil
}

// wordLiftFile keeps the graph that a site's pages were compared with, so that
// a re-analysis needs no network.
const wordLiftFile = "wordlift.nq"

// addWordLift has the audit of a site compare its pages with the WordLift graph
// of the user's key. A graph that cannot be had costs only that comparison.
func (j *Job) addWordLift(ctx context.Context, snap *snapshot.Snapshot, out *folder.Folder, in *inputs) error {
	pages, err := j.wordLiftBeside(ctx, snap)
	if err != nil {
		in.notes = append(in.notes, "The pages were not compared with the WordLift graph: "+err.Error())
	}
	if len(pages) == 0 {
		return nil
	}
	dataset := jsonld.Extract(pages)
	pulled, site := graph.Build(dataset, graph.Options{}), graph.NewPages(snap)
	// An agency has many clients, and the key in the environment may be another's.
	if !slices.ContainsFunc(pulled.Entities, func(e graph.Entity) bool { return site.OnSite(e.URL) }) {
		in.notes = append(in.notes, "The pages were not compared with the WordLift graph, since nothing in it has an address on this site.")
		return nil
	}
	in.options.Checks.WordLift = pulled
	return out.Write(report.File{Name: wordLiftFile, Write: func(w io.Writer) error { return jsonld.Export(w, dataset, "nquads") }})
}

func (j *Job) wordLiftBeside(ctx context.Context, snap *snapshot.Snapshot) ([]*page.Page, error) {
	options, kept := j.wordLiftOptions(), filepath.Join(j.Source, wordLiftFile)
	switch {
	case folder.IsAudit(j.Source) && folder.Exists(kept):
		file, err := jsonld.ReadFile(kept)
		if err != nil {
			return nil, err
		}
		return []*page.Page{file}, nil
	case folder.IsAudit(j.Source) || options.Key == "" || snap.Kind != snapshot.Site:
		return nil, nil
	}
	pulled, err := wordlift.Pull(ctx, options)
	if err != nil {
		return nil, err
	}
	return pulled.Pages, nil
}
