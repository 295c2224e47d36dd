// Package llm is the one client for OpenAI-compatible chat and embeddings.
//
// A call ends in one of three ways: with a reply; with an Outcome that says why nothing was measured,
// after which the run goes on; or with an error, which means that the run should stop.
package llm

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

// Config names a model. Only Model is required.
type Config struct {
	// Model is PROVIDER:MODEL, a name that gives its provider away (gemini-2.5-flash), or any name served at URL.
	Model string
	// URL replaces the provider's base URL. The provider's own key is then sent only if the origin is still its own.
	URL string
	// Key is sent to URL, and is unused without one.
	Key string
	// Concurrency is the most calls in flight, and Timeout the limit for one attempt.
	Concurrency int
	Timeout     time.Duration
	// Store and Budget may be shared between clients. Without a store, replies are kept in memory.
	Store  *Store
	Budget *Budget
	// Getenv and Transport default to the process's own.
	Getenv    func(string) string
	Transport http.RoundTripper
}

// Outcome says why a call measured nothing. It is never the site's failure.
type Outcome string

// The outcomes. Refused, Cut and Unparsable replies were paid for and are stored; the others are tried again on a rerun.
const (
	OK         Outcome = ""
	Refused    Outcome = "refused"
	Cut        Outcome = "cut"
	Unparsable Outcome = "unparsable"
	OverBudget Outcome = "budget"
	Failed     Outcome = "failed"
)

// Client calls one model. It is safe for concurrent use, and holds back calls beyond its concurrency.
type Client struct {
	endpoint endpoint
	api      openai.Client
	store    *Store
	budget   *Budget
	slots    *semaphore.Weighted
	flights  singleflight.Group

	mu       sync.Mutex
	dialect  dialect
	notes    map[string]bool
	paid     Usage
	failures int   // calls in a row that got no usable response
	stopped  error // why no more calls are sent
}

// New checks the settings. It sends nothing, and needs no key until a call must be paid for.
func New(config Config) (*Client, error) {
	if config.Getenv == nil {
		config.Getenv = os.Getenv
	}
	e, err := resolve(config)
	if err != nil {
		return nil, err
	}
	concurrency, timeout := e.pace()
	options := []option.RequestOption{
		option.WithBaseURL(e.base),
		option.WithMaxRetries(retries),
		option.WithMaxRetryDelay(longestWait),
		option.WithHTTPClient(&http.Client{
			Transport:     config.Transport,
			Timeout:       cmp.Or(config.Timeout, timeout),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	return &Client{
		endpoint: e,
		// openai.NewClient would add keys and headers from OPENAI_* variables, whoever the provider.
		api:     openai.Client{Options: options},
		store:   cmp.Or(config.Store, NewStore()),
		budget:  cmp.Or(config.Budget, NewBudget(0, 0)),
		slots:   semaphore.NewWeighted(int64(cmp.Or(max(config.Concurrency, 0), concurrency))),
		dialect: e.dialect,
		notes:   map[string]bool{},
	}, nil
}

// Model is the model's name as its server knows it.
func (c *Client) Model() string { return c.endpoint.model }

// URL is where calls go. It holds no secret.
func (c *Client) URL() string { return c.endpoint.base }

// Ready reports a missing key, so that a run can fail before it gathers anything.
func (c *Client) Ready() error {
	if c.endpoint.needKey && c.endpoint.key == "" {
		return fmt.Errorf("the model %s needs a key: set %s", c.endpoint.model, c.endpoint.keyVariable)
	}
	return nil
}

// Paid is what this client has spent. Replies from the store cost nothing.
func (c *Client) Paid() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.paid
}

// Adjustments lists how requests were changed to suit the model, in this run or for the stored replies that it used.
func (c *Client) Adjustments() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.notes))
}
