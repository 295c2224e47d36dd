package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kgaudit/cmd/internal/demo"
	"kgaudit/crawl/wordlift/wordlifttest"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/vocab"
)

func wordLiftShop(t *testing.T, config wordlifttest.Config) *wordlifttest.Server {
	config.Context, config.IsA = vocab.Context(), vocab.IsA
	if config.Graph == "" {
		config.Graph = wordlifttest.Shop
	}
	return wordlifttest.New(t, config)
}

func withKey(t *testing.T, key string, args ...string) (ran, string) {
	cmd := command(t, append([]string{"audit", "-o", "out"}, args...)...)
	cmd.Env = append(cmd.Env, "WORDLIFT_KEY="+key)
	return finish(t, cmd), filepath.Join(cmd.Dir, "out")
}

// wantNoTrace fails if a secret is in the output or in any file of the folder.
func wantNoTrace(t *testing.T, r ran, dir, secret string) {
	t.Helper()
	all := []byte(r.stdout + r.stderr)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			all = append(all, readFile(t, dir, entry.Name())...)
		}
	}
	if bytes.Contains(all, []byte(secret)) {
		t.Errorf("the secret %q was written out", secret)
	}
}

func shopFromFile(t *testing.T) audited {
	return audit(t, filepath.Join(writeFiles(t, map[string]string{"shop.jsonld": wordlifttest.Shop}), "shop.jsonld"))
}

func TestPulledGraphMeasuresLikeItsFile(t *testing.T) {
	file := shopFromFile(t)
	if file.Metrics.Entities < 10 || *file.Score == 0 {
		t.Fatalf("the file gives %d entities and a score of %d", file.Metrics.Entities, *file.Score)
	}
	for _, noExport := range []bool{false, true} {
		t.Run(fmt.Sprint("no export ", noExport), func(t *testing.T) {
			r, dir := withKey(t, wordlifttest.Key, "wordlift", "--wordlift-url", wordLiftShop(t, wordlifttest.Config{NoExport: noExport}).URL)
			r.want(t, 0)
			if pulled := readAudit(t, dir); !reflect.DeepEqual(pulled.Metrics, file.Metrics) || *pulled.Score != *file.Score {
				t.Errorf("pulled: %+v\nfile: %+v", pulled.Metrics, file.Metrics)
			}
			wantNoTrace(t, r, dir, wordlifttest.Key)
		})
	}
}

func TestLiveProbesDependOnTheEndpoint(t *testing.T) {
	answerability := func(switches wordlifttest.Switches) float64 {
		r, dir := withKey(t, wordlifttest.Key, "wordlift", "--live", "--wordlift-url", wordLiftShop(t, wordlifttest.Config{Switches: switches}).URL)
		r.want(t, 0)
		result := readAudit(t, dir)
		for _, probe := range result.Probes {
			if switches.NoEmbeddings && probe.Stop != walk.NoSeed {
				t.Errorf("with no search, %q stopped at %s", probe.Question, probe.Stop)
			}
		}
		return result.Metrics.Answerability.Value
	}
	local := shopFromFile(t).Metrics.Answerability.Value
	if with, without := answerability(wordlifttest.Switches{}), answerability(wordlifttest.Switches{NoEmbeddings: true}); with < 0.6*local || without != 0 {
		t.Errorf("answerability is %.2f locally, %.2f with the API's search and %.2f without", local, with, without)
	}
}

func TestWordLiftFailuresGetNoScore(t *testing.T) {
	address := wordLiftShop(t, wordlifttest.Config{NoExport: true, FailingProperty: "schema:name"}).URL
	r, _ := withKey(t, "", "wordlift", "--wordlift-url", address)
	r.want(t, 2, "WORDLIFT_KEY")
	r, dir := withKey(t, "not-the-key-7731", "wordlift", "--wordlift-url", address)
	wantNoTrace(t, r.want(t, 3), dir, "not-the-key-7731")
	r, dir = withKey(t, wordlifttest.Key, "wordlift", "--wordlift-url", address)
	if r.want(t, 3); exists(dir, "result.json") {
		t.Error("partial data was scored")
	}
}

func TestSiteIsComparedWithItsGraph(t *testing.T) {
	site := serve(t, staticHost(demoFolder(t)))
	compared := func(graph string) (audited, map[string]string) {
		api := wordLiftShop(t, wordlifttest.Config{Graph: graph}).URL
		r, dir := withKey(t, wordlifttest.Key, site, "--origin", demo.Origin, "--wordlift-url", api)
		r.want(t, 0)
		a, messages := readAudit(t, dir), map[string]string{}
		for _, finding := range a.Findings {
			for _, example := range finding.Examples {
				messages[finding.Check] += example.Message
			}
		}
		return a, messages
	}
	a, messages := compared(`{"@context": "https://schema.org", "@graph": [
		{"@id": "https://data.example/1", "@type": "Place", "name": "Heron Terrace", "url": "https://harrowlane.example/gardens/heron-terrace"},
		{"@id": "https://data.example/2", "@type": "Product", "name": "First Frost Green"}]}`)
	if only := messages["only-in-wordlift"]; !strings.Contains(only, "Heron Terrace") || strings.Contains(only, "First Frost") {
		t.Errorf("only in the graph: %s", only)
	}
	if missing := messages["not-in-wordlift"]; missing == "" || strings.Contains(missing, "First Frost") {
		t.Errorf("only on the pages: %s", missing)
	}
	if again := audit(t, a.dir); !reflect.DeepEqual(again.Findings, a.Findings) {
		t.Error("a re-analysis has other findings")
	}
	if _, messages := compared(wordlifttest.Shop); messages["only-in-wordlift"]+messages["not-in-wordlift"] != "" {
		t.Error("the site was compared with another client's graph")
	}
}
