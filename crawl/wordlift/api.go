package wordlift

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"kgaudit/crawl/fetch"
)

const (
	maxResponseBytes = 512 << 20
	maxRedirects     = 5
	// queryAttempts is how often a query is sent while the server is failing.
	queryAttempts = 5
	// defaultTimeout leaves time for the export of a large graph.
	defaultTimeout = 5 * time.Minute
)

// api sends requests to WordLift. No error of its making holds the key.
type api struct {
	// base has no slash at its end.
	base    string
	key     string
	fetcher *fetch.Client
}

// requestError is a request that brought no answer to read.
type requestError struct {
	message string
	cause   error
}

func (e requestError) Error() string { return e.message }
func (e requestError) Unwrap() error { return e.cause }

func newAPI(options Options) (*api, error) {
	if options.Key == "" {
		return nil, errors.New("there is no key: set WORDLIFT_KEY or WORDLIFT_API_KEY")
	}
	base, err := url.Parse(cmp.Or(options.BaseURL, DefaultBaseURL))
	// The address is not quoted, since a wrong one may hold a secret.
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, fmt.Errorf("the API's base must be an http or https address with no password or query, such as %s", DefaultBaseURL)
	}
	network := options.Network
	network.Username, network.Password, network.Cookies = "", "", nil
	network.Headers = http.Header{"Authorization": {"Key " + options.Key}}
	network.Timeout = cmp.Or(network.Timeout, defaultTimeout)
	fetcher, err := fetch.New(base, cmp.Or(options.UserAgent, "kgaudit"), network)
	if err != nil {
		return nil, err
	}
	return &api{strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/graphql"), options.Key, fetcher}, nil
}

// withoutKey covers what the fetcher's redaction cannot: a key that is too plain
// for it to know, and one that shows only once JSON's escapes are undone.
func (a *api) withoutKey(text string) string { return strings.ReplaceAll(text, a.key, "[key]") }

// quote makes the server's text fit for a message.
func (a *api) quote(text string) string { return fmt.Sprintf("%.300q", a.withoutKey(text)) }

func (a *api) get(ctx context.Context, path, accept string) (*fetch.Response, error) {
	return a.send(ctx, fetch.Request{URL: a.base + path, Header: http.Header{"Accept": {accept}}})
}

// Do sends a query for the GraphQL library.
func (a *api) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := a.send(request.Context(), fetch.Request{Method: request.Method, URL: request.URL.String(), Header: request.Header, Body: body})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: response.Status, Body: io.NopCloser(bytes.NewReader(response.Body))}, nil
}

// send returns a response with status 200, or a requestError.
func (a *api) send(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	asked := request.URL
	request.Limit = maxResponseBytes
	response, err := a.follow(ctx, request)
	if err != nil {
		return nil, requestError{a.withoutKey(fmt.Sprintf("%s: %v", asked, err)), err}
	}
	if response.Status == http.StatusOK {
		return response, nil
	}
	message := fmt.Sprintf("%s answered %d", asked, response.Status)
	switch {
	case response.Firewall != "":
		message += " with a challenge from " + response.Firewall
	case response.Status == http.StatusUnauthorized, response.Status == http.StatusForbidden:
		message += ": check the key in WORDLIFT_KEY or WORDLIFT_API_KEY, and that the account's plan includes the API"
	case response.Status == http.StatusTooManyRequests, response.Status >= 500:
		message += ": try again later"
	}
	return nil, requestError{message: message}
}

// follow follows redirects. The fetcher gives the key to the base's origin only.
func (a *api) follow(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	for range maxRedirects + 1 {
		response, err := a.persist(ctx, request)
		if err != nil || response.Status/100 != 3 || response.Header.Get("Location") == "" {
			return response, err
		}
		target, err := url.Parse(request.URL)
		if err == nil {
			target, err = target.Parse(response.Header.Get("Location"))
		}
		if err != nil {
			return nil, errors.New("it redirects to something that is not a URL")
		}
		request.URL = target.String()
	}
	return nil, fmt.Errorf("it redirects more than %d times, which is the limit", maxRedirects)
}

// persist repeats a POST that failed in passing. The fetcher repeats only GET,
// but our queries change nothing, and it still makes each try wait its turn.
func (a *api) persist(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := a.fetcher.Do(ctx, request)
		passing := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
			err == nil && response.Firewall == "" && (fetch.Throttled(response.Status) || response.Status >= 500)
		if !passing || request.Method != http.MethodPost || attempt == queryAttempts {
			return response, err
		}
	}
}
