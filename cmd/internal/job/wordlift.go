package job

import (
	"cmp"
	"context"
	"os"

	"kgaudit/crawl"
	"kgaudit/crawl/wordlift"
	"kgaudit/explore"
	"kgaudit/explore/live"
	"kgaudit/explore/question"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/vocab"
)

const wordLiftSource = "wordlift"

func (j *Job) wordLiftOptions() wordlift.Options {
	return wordlift.Options{
		BaseURL: j.WordLiftURL, Key: cmp.Or(j.Secrets.WordLiftKey, wordlift.KeyFrom(os.Getenv)), Method: wordlift.Method(j.WordLiftMethod),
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
