// Package wordlift reads a knowledge graph from WordLift's API, either whole
// or one entity at a time.
package wordlift

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/page"
	"kgaudit/crawl/snapshot"
)

// DefaultBaseURL is the address of WordLift's API.
const DefaultBaseURL = "https://api.wordlift.io"

// PageURL names the page that holds a pulled graph. It has the form of a graph
// file's, so that the two are audited alike.
const PageURL = "file:///wordlift"

// Method is a way of taking the whole graph.
type Method string

// The methods. Auto takes the export where it answers, and else uses GraphQL.
const (
	Auto    Method = "auto"
	Export  Method = "export"
	GraphQL Method = "graphql"
)

var (
	// ErrSettings is wrapped by errors in the Options, found before any request.
	ErrSettings = errors.New("wrong WordLift settings")

	errEmptyGraph = errors.New("the graph holds no entities: check that the key belongs to the right WordLift account")
)

// Vocabulary is what the package must know of schema.org, by short names.
// GraphQL gives a property only to those who ask for it by name.
type Vocabulary struct {
	// PropertiesOf returns a type's properties, inherited ones included.
	PropertiesOf func(typ string) []string
	// Range returns the types that a property expects as values.
	Range func(property string) []string
}

// Options say which graph to read, and how.
type Options struct {
	// BaseURL is the API's base, DefaultBaseURL if empty. Only its origin gets the key.
	BaseURL string
	Key     string
	// Method is Auto if empty.
	Method     Method
	Vocabulary Vocabulary
	UserAgent  string
	// Network gives the CA, proxy, rate and timeout. A site's password, headers
	// and cookies in it are ignored, so the crawl's own options may be passed.
	Network fetch.Options
	// Progress, if set, is told how many entities GraphQL has given. The total may grow.
	Progress func(done, total int)
}

// KeyFrom returns the key in the environment, or "". Pass it os.Getenv.
func KeyFrom(getenv func(name string) string) string {
	for _, name := range []string{"WORDLIFT_KEY", "WORDLIFT_API_KEY"} {
		// People copy the key with the "Key " of the header before it.
		if key := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(getenv(name)), "Key ")); key != "" {
			return key
		}
	}
	return ""
}

// Client reads one graph. It is safe for concurrent use.
type Client struct {
	options Options
	api     *api
}

// NewClient checks the options. It sends no request.
func NewClient(options Options) (*Client, error) {
	switch options.Method {
	case "", Auto, Export, GraphQL:
	default:
		return nil, fmt.Errorf("%w: the method is %q: choose auto, export or graphql", ErrSettings, options.Method)
	}
	api, err := newAPI(options)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSettings, err)
	}
	return &Client{options, api}, nil
}

// Close drops the idle connections.
func (c *Client) Close() { c.api.fetcher.Close() }

// Pull takes the whole graph, as a snapshot with one page that holds it. Any
// part that fails to arrive fails the pull.
func Pull(ctx context.Context, options Options) (*snapshot.Snapshot, error) {
	client, err := NewClient(options)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	block, notes, err := client.pull(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot pull the WordLift graph: %w", err)
	}
	block.Line, block.Column = 1, 1
	return &snapshot.Snapshot{
		Kind:   snapshot.WordLift,
		Source: "wordlift",
		Taken:  time.Now().UTC(),
		Pages:  []*page.Page{{URL: PageURL, Base: PageURL, Blocks: []page.Block{block}}},
		Notes:  notes,
	}, nil
}

func (c *Client) pull(ctx context.Context) (page.Block, []string, error) {
	if c.options.Method == GraphQL {
		return c.pullByGraphQL(ctx)
	}
	block, err := c.export(ctx)
	if err == nil {
		return block, []string{"The graph came from WordLift's whole-graph export, which holds every property. " +
			"WordLift does not say whether the export includes private data, which outside agents cannot see."}, nil
	}
	if c.options.Method == Export || ctx.Err() != nil || errors.Is(err, fetch.ErrTooLarge) {
		return block, nil, err
	}
	why := fmt.Sprintf("The whole-graph export could not be used: %v.", err)
	block, notes, err := c.pullByGraphQL(ctx)
	return block, append(notes, why), err
}
