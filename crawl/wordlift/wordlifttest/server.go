// Package wordlifttest is a stand-in for WordLift's API on loopback: a GraphQL
// server that validates each query, and the whole-graph export. It follows the
// public documentation and was never compared with the live service.
package wordlifttest

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// Key is the one key that the server accepts.
const Key = "stand-in-key-4f1c9a"

//go:embed schema.graphql
var ownSchema string

// Switches choose between the behaviours that WordLift's documentation leaves open.
type Switches struct {
	// BareNodes gives an undescribed IRI as a node with only its iri, not as null.
	BareNodes bool
	// Coerce gives IRIs as strings too, and literals as refs.
	Coerce bool
	// Subtypes makes a filter on a type match its subtypes too, by Config.IsA.
	Subtypes bool
	// CapRows cuts each page to RowCap rows without a word.
	CapRows bool
	// ListNested lists untyped nodes, and those written inside another, as entities.
	ListNested bool
	// StrictPrefixes makes an undefined prefix an error, not an empty value.
	// Only schema, rdf and rdfs are defined.
	StrictPrefixes bool
	// NoEmbeddings makes every search come back empty.
	NoEmbeddings bool
	// Flaky answers every fourth request with a 429 or a 503 that is not JSON.
	Flaky bool
}

// RowCap is the most rows in a page under CapRows.
const RowCap = 2

// SwitchCount is the number of switches.
const SwitchCount = 8

// SwitchesFrom sets one switch for each of a number's low bits.
func SwitchesFrom(bits int) Switches {
	on := func(n int) bool { return bits>>n&1 == 1 }
	return Switches{on(0), on(1), on(2), on(3), on(4), on(5), on(6), on(7)}
}

// Config is a graph and the way to serve it.
type Config struct {
	// Graph is a JSON-LD document.
	Graph string
	// Context is the definition of schema.org's context. By default it is a bare @vocab.
	Context map[string]any
	// IsA reports whether a schema.org type descends from another. Subtypes needs it.
	IsA func(typ, ancestor string) bool
	// Schema replaces the GraphQL schema that queries are validated against.
	Schema string
	Switches
	// BlankLabels gives a blank node's label as its iri, not null.
	BlankLabels bool
	// NoExport makes the export answer 404.
	NoExport bool
	// FailingProperty, such as "schema:name", is null with an error wherever it has a value.
	FailingProperty string
}

// Server is a running stand-in. It closes with the test.
type Server struct {
	// URL is the API's base.
	URL string

	config   Config
	schema   *ast.Schema
	store    *store
	requests atomic.Int64
}

// New starts a server.
func New(t testing.TB, config Config) *Server {
	t.Helper()
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: cmp.Or(config.Schema, ownSchema)})
	if err != nil {
		t.Fatalf("loading the GraphQL schema: %v", err)
	}
	store, err := load(config.Graph, config.Context)
	if err != nil {
		t.Fatalf("loading the graph: %v", err)
	}
	s := &Server{config: config, schema: schema, store: store}
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

// Requests counts the requests so far.
func (s *Server) Requests() int { return int(s.requests.Load()) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	number := s.requests.Add(1)
	authorization, apiKey := r.Header.Get("Authorization"), r.Header.Get("X-API-Key")
	switch {
	case s.config.Flaky && number%4 == 1:
		w.Header().Set("Retry-After", "0")
		http.Error(w, "<h1>Busy</h1>", []int{http.StatusTooManyRequests, http.StatusServiceUnavailable}[number/4%2])
	case authorization == "" && apiKey == "":
		http.Error(w, "no key", http.StatusUnauthorized)
	case authorization != "Key "+Key && apiKey != Key:
		// The echo lets a test see whether a client repeats it.
		http.Error(w, "unknown key "+authorization, http.StatusForbidden)
	case r.Method == http.MethodPost && r.URL.Path == "/graphql":
		s.serveGraphQL(w, r)
	case r.Method == http.MethodGet && r.URL.Path == "/dataset/export" && !s.config.NoExport:
		if !strings.Contains(r.Header.Get("Accept"), "application/ld+json") {
			http.Error(w, "only JSON-LD is served", http.StatusNotAcceptable)
			return
		}
		w.Header().Set("Content-Type", "application/ld+json")
		_, _ = io.WriteString(w, s.store.expanded)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var q request
	if err := json.NewDecoder(r.Body).Decode(&q); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.execute(q))
}
