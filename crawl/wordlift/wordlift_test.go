package wordlift_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/wordlift"
	"kgaudit/crawl/wordlift/wordlifttest"
)

// Pulls with the real vocabulary are compared with their files in package jsonld.
var vocabulary = wordlift.Vocabulary{
	PropertiesOf: func(typ string) []string {
		return map[string][]string{
			"Thing":   {"name", "url"},
			"Product": {"manufacturer", "offers"},
			"Offer":   {"price"},
			"Store":   {"address"},
			"Person":  {"knows"},
		}[typ]
	},
	Range: func(property string) []string {
		return map[string][]string{"manufacturer": {"Store"}, "offers": {"Offer"}, "knows": {"Person"}, "url": {"URL"}}[property]
	},
}

func options(base string, method wordlift.Method) wordlift.Options {
	return wordlift.Options{BaseURL: base, Key: wordlifttest.Key, Method: method, Vocabulary: vocabulary, Network: fetch.Options{Backoff: time.Microsecond}}
}

func shop(t *testing.T, config wordlifttest.Config) *wordlifttest.Server {
	config.Graph = wordlifttest.Shop
	return wordlifttest.New(t, config)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answering(t *testing.T, contentType, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

func wantError(t *testing.T, o wordlift.Options, want string) {
	t.Helper()
	got, err := wordlift.Pull(t.Context(), o)
	if got != nil || err == nil || !strings.Contains(err.Error(), want) || o.Key != "" && strings.Contains(err.Error(), o.Key) {
		t.Errorf("got %v, %v; want an error with %q and without the key", got, err, want)
	}
}

func TestNotesNameTheMethod(t *testing.T) {
	for _, c := range []struct {
		method wordlift.Method
		config wordlifttest.Config
		want   []string
	}{
		{"", wordlifttest.Config{}, []string{"whole-graph export"}},
		{wordlift.GraphQL, wordlifttest.Config{}, []string{"GraphQL API"}},
		{wordlift.Auto, wordlifttest.Config{NoExport: true}, []string{"GraphQL API", "answered 404"}},
		{wordlift.GraphQL, wordlifttest.Config{StrictPrefixes: true}, []string{"GraphQL API", "dct:references", "dct:relation"}},
	} {
		got, err := wordlift.Pull(t.Context(), options(shop(t, c.config).URL+"/graphql/", c.method))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(got.Notes, c.want, strings.Contains) || !strings.Contains(got.Pages[0].Blocks[0].Text, "89.00") {
			t.Errorf("%q: got notes %q, want %q and the price", c.method, got.Notes, c.want)
		}
	}
	wantError(t, options(shop(t, wordlifttest.Config{NoExport: true}).URL, wordlift.Export), "answered 404")
}

func TestPartialDataIsAnError(t *testing.T) {
	wantError(t, options(shop(t, wordlifttest.Config{FailingProperty: "schema:price"}).URL, wordlift.GraphQL), "schema:price timed out")
	for body, want := range map[string]string{
		`{"data":{"found":[null]}}`:                             "null in place of entities",
		`{"data":{"found":null}}`:                               "null in place of entities",
		`{"data":{"found":[]}}`:                                 "holds no entities",
		`{"data":{"found":[{"iri":"https://data.example/a"}]}}`: "do not add up",
		`{"data":{"found":[]},"errors":[null]}`:                 "did not answer with GraphQL data",
		`{"data":null}`:                                         "did not answer with GraphQL data",
		`<html>`:                                                "did not answer with GraphQL data",
		`{"errors":[{"message":"` + wordlifttest.Key + `"}]}`:   "REDACTED",
	} {
		wantError(t, options(answering(t, "application/json", body), wordlift.GraphQL), want)
	}
}

func TestAGraphThatShrinksDuringAPullIsAnError(t *testing.T) {
	before := shop(t, wordlifttest.Config{})
	after := wordlifttest.New(t, wordlifttest.Config{Graph: `[]`})
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if before.Requests() < 6 {
			before.ServeHTTP(w, r)
		} else {
			after.ServeHTTP(w, r)
		}
	})
	wantError(t, options(base, wordlift.GraphQL), "do not add up")
}

func TestAnExportMustBeAWholeGraph(t *testing.T) {
	for body, want := range map[string]string{
		`[{"@id":"https://data.example/a"},`: "cut short",
		`{"error":"not yet"}`:                "holds no graph",
		`{"@graph":[ ]}`:                     "holds no entities",
		``:                                   "holds no entities",
	} {
		wantError(t, options(answering(t, "application/ld+json", body), wordlift.Export), want)
	}
	wantError(t, options(answering(t, "text/html", "<p>Sign in"), wordlift.Export), `came as "text/html"`)
	got, err := wordlift.Pull(t.Context(), options(answering(t, "text/turtle; charset=utf-8", "<a:a> <a:b> 1 ."), wordlift.Export))
	if err != nil || got.Pages[0].Blocks[0].Syntax != page.Turtle {
		t.Errorf("Turtle: got %v, %v", got, err)
	}
}

func TestWrongSettingsSendNothing(t *testing.T) {
	server := shop(t, wordlifttest.Config{})
	noKey, brokenKey := options(server.URL, ""), options(server.URL, "")
	noKey.Key, brokenKey.Key = "", "two\nlines"
	for want, o := range map[string]wordlift.Options{
		"set WORDLIFT_KEY":     noKey,
		"line break":           brokenKey,
		"choose auto":          options(server.URL, "sparql"),
		"no password or query": options(server.URL+"?key="+wordlifttest.Key, ""),
	} {
		wantError(t, o, want)
		if _, err := wordlift.NewClient(o); !errors.Is(err, wordlift.ErrSettings) || server.Requests() > 0 {
			t.Errorf("%s: %v after %d requests", want, err, server.Requests())
		}
	}
}

func TestRefusalsAndOutages(t *testing.T) {
	wrong := options(shop(t, wordlifttest.Config{}).URL, "")
	wrong.Key = "another-key"
	wantError(t, wrong, "answered 403: check the key")
	wantError(t, options(serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }), ""), "503: try again later")
	wantError(t, options(serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) }), ""), "more than 5 times")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := wordlift.Pull(ctx, wrong); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestSecretsStayWithTheirOrigin(t *testing.T) {
	var atBase, elsewhere atomic.Value
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		elsewhere.Store(fmt.Sprint(r.Header))
		w.Header().Set("Content-Type", "application/ld+json")
		_, _ = io.WriteString(w, wordlifttest.Shop)
	})
	o := options(serve(t, func(w http.ResponseWriter, r *http.Request) {
		atBase.Store(fmt.Sprint(r.Header))
		http.Redirect(w, r, other, http.StatusFound)
	}), wordlift.Export)
	o.Network.Cookies, o.Network.Headers = []string{"session=staging"}, http.Header{"X-Token": {"staging"}}
	got, err := wordlift.Pull(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	if sent := atBase.Load().(string); !strings.Contains(sent, "Key "+o.Key) || strings.Contains(sent, "staging") {
		t.Errorf("the base got %s", sent)
	}
	if seen := fmt.Sprint(elsewhere.Load(), got, got.Pages[0]); strings.Contains(seen, o.Key) {
		t.Errorf("the key is in %s", seen)
	}
}

func TestKeyFrom(t *testing.T) {
	for want, environment := range map[string]map[string]string{
		"":  {},
		"a": {"WORDLIFT_KEY": " a\n", "WORDLIFT_API_KEY": "b"},
		"b": {"WORDLIFT_KEY": " ", "WORDLIFT_API_KEY": "Key b"},
	} {
		if got := wordlift.KeyFrom(func(name string) string { return environment[name] }); got != want {
			t.Errorf("%v: got %q", environment, got)
		}
	}
}

func TestHostileAndEndlessGraphs(t *testing.T) {
	server := wordlifttest.New(t, wordlifttest.Config{Graph: `{"@context":"https://schema.org","@id":"https://data.example/a",
		"@type":["Person","Odd')){__typename}#"],"knows":{"@id":"_:self","@type":"Person","name":"Loop","knows":{"@id":"_:self"}}}`})
	got, err := wordlift.Pull(t.Context(), options(server.URL, wordlift.GraphQL))
	if err != nil {
		t.Fatal(err)
	}
	if text := got.Pages[0].Blocks[0].Text; !strings.Contains(text, "Odd')){__typename}#") || !strings.Contains(got.Notes[1], "8 levels") {
		t.Errorf("got %s, %q", text, got.Notes)
	}
}

func TestDenseLinksAmongUnlistedNodesDoNotMultiplyTheAnswers(t *testing.T) {
	const size = 12
	var everyone, people []string
	for i := range size {
		everyone = append(everyone, fmt.Sprintf(`{"@id":"https://data.example/p%d"}`, i))
	}
	for i := range size {
		people = append(people, fmt.Sprintf(`{"@id":"https://data.example/p%d","@type":"Person","name":"Member","knows":[%s]}`, i, strings.Join(everyone, ",")))
	}
	server := wordlifttest.New(t, wordlifttest.Config{
		Graph: `{"@context":"https://schema.org","@id":"https://data.example/host","@type":"Person","knows":[` + strings.Join(people, ",") + `]}`,
	})
	var sent atomic.Int64
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		sent.Add(int64(answer.Body.Len()))
		_, _ = answer.Body.WriteTo(w)
	})
	got, err := wordlift.Pull(t.Context(), options(base, wordlift.GraphQL))
	if err != nil {
		t.Fatal(err)
	}
	if members := strings.Count(got.Pages[0].Blocks[0].Text, "Member"); members != size || sent.Load() > 50_000 {
		t.Errorf("got %d members in %d bytes", members, sent.Load())
	}
}

func TestLiveReadingUnderEachSwitch(t *testing.T) {
	for bit := range wordlifttest.SwitchCount + 1 {
		switches := wordlifttest.SwitchesFrom(1 << bit)
		client, err := wordlift.NewClient(options(shop(t, wordlifttest.Config{Switches: switches}).URL, ""))
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		hits, err := client.Search(t.Context(), `polish lemon "}){ \`, 2)
		if found := len(hits) == 2 && hits[0].Name == "Caring for copper" && hits[0].Score > hits[1].Score; err != nil || found == switches.NoEmbeddings {
			t.Errorf("%+v: got %v, %v", switches, hits, err)
		}
		kettle, err := client.Resource(t.Context(), "https://data.example/kettle")
		for _, want := range []string{`[{"@id":"https://data.example/kettle",`, "89.00", "60.00", "Kettle Works"} {
			if err != nil || !strings.Contains(kettle, want) || strings.Contains(kettle, "address") {
				t.Errorf("%+v: got %s, %v; want %s and no address", switches, kettle, err, want)
			}
		}
		for _, absent := range []string{"https://data.example/gone", `https://data.example/"){iri}`, "_:b0"} {
			if text, err := client.Resource(t.Context(), absent); text != "" || err != nil {
				t.Errorf("%+v: %s gave %q, %v", switches, absent, text, err)
			}
		}
	}
}

// FuzzAnswers gives the client any bytes as the server's every answer.
func FuzzAnswers(f *testing.F) {
	f.Add(`{"data":{"found":{"iri":"a:b","types":["http://schema.org/Product"],"s0":["x",null],"n6":[{"iri":null},null]}}}`)
	f.Add(`{"data":{"found":[{"iri":"a:b","score":1}]},"errors":[]}`)
	f.Add(`{"@id":"a:b"}`)
	f.Fuzz(func(t *testing.T, body string) {
		o := options("http://127.0.0.1", wordlift.Export)
		o.Network.Transport = fixedAnswer(body)
		client, err := wordlift.NewClient(o)
		if err != nil {
			t.Fatal(err)
		}
		if text, _ := client.Resource(t.Context(), "a:b"); text != "" && !json.Valid([]byte(text)) {
			t.Errorf("Resource gave %q", text)
		}
		if hits, _ := client.Search(t.Context(), "a", 1); len(hits) > 1 {
			t.Errorf("Search gave %v", hits)
		}
		if got, err := wordlift.Pull(t.Context(), o); err == nil && !json.Valid([]byte(got.Pages[0].Blocks[0].Text)) {
			t.Errorf("Pull gave %q", got.Pages[0].Blocks[0].Text)
		}
	})
}

type fixedAnswer string

func (a fixedAnswer) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(string(a)))}, nil
}
