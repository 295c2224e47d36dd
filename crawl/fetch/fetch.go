// Package fetch makes HTTP requests politely and safely: it paces each host,
// retries what is throttled, limits sizes and times, sends secrets only to
// their origin, and keeps a public site from steering it to private addresses.
// It never follows a redirect itself.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"
)

// The politeness and patience that apply unless Options say otherwise.
const (
	defaultRate         = 10
	defaultConnections  = 4
	loopbackConnections = 8
	defaultTimeout      = 30 * time.Second
	defaultBackoff      = 500 * time.Millisecond
	attempts            = 5
)

var (
	// ErrTooLarge is returned for a body over Request.Limit, once decompressed.
	ErrTooLarge = errors.New("the response is over the size limit")
	// ErrTooSlow is returned when a response does not end within the timeout.
	ErrTooSlow  = errors.New("the response is over the time limit")
	errSlowBody = fmt.Errorf("its body is slow, and %w", ErrTooSlow)
)

// Options says how to reach a site. The zero value is polite and anonymous.
type Options struct {
	// Concurrency is the number of requests open to one host at a time.
	// Zero means 4, or 8 on loopback.
	Concurrency int
	// Rate is the number of requests a second to one host, and 0 is no limit.
	// Nil means 10, or no limit on loopback.
	Rate *float64
	// Username, Password, Headers and Cookies go to the source's exact origin
	// and nowhere else. Each cookie is "name=value", or several joined by ";".
	Username, Password string
	Headers            http.Header
	Cookies            []string
	// Query holds secret "name=value" parameters, which go the same way.
	Query []string
	// CAFile names PEM certificates to trust beside the system's.
	CAFile string
	// Proxy chooses a request's proxy. Nil means that HTTP_PROXY, HTTPS_PROXY
	// and NO_PROXY do.
	Proxy func(*http.Request) (*url.URL, error)
	// Timeout bounds one response, body included. Zero means 30 seconds.
	Timeout time.Duration
	// Backoff is the first pause after a refusal that names none. Zero means
	// half a second.
	Backoff time.Duration
	// Lookup and Dial stand in for DNS and the network. Dial is given only
	// addresses that the guard has passed.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	// Transport, if set, answers every request in place of the network.
	Transport http.RoundTripper
}

// Client fetches for one source. It is safe for concurrent use.
type Client struct {
	options   Options
	userAgent string
	source    string
	secrets   http.Header
	tokens    [][]byte
	transport http.RoundTripper
	jar       http.CookieJar

	mutex sync.Mutex
	hosts map[string]*pacer
}

// New returns a client for the site at source, which the user chose: it alone
// gets the secrets, and it decides whether private addresses may be reached.
func New(source *url.URL, userAgent string, options Options) (*Client, error) {
	options.Timeout, options.Backoff = cmp.Or(options.Timeout, defaultTimeout), cmp.Or(options.Backoff, defaultBackoff)
	secrets, err := secretHeaders(options)
	if err != nil {
		return nil, err
	}
	c := &Client{options: options, userAgent: userAgent, source: originOf(source), secrets: secrets, tokens: tokensIn(secrets, options), transport: options.Transport, hosts: map[string]*pacer{}}
	if c.transport == nil {
		c.transport, err = newTransport(source.Hostname(), options)
	}
	return c, err
}

func secretHeaders(options Options) (http.Header, error) {
	request := http.Request{Header: http.Header{}}
	if options.Username != "" || options.Password != "" {
		request.SetBasicAuth(options.Username, options.Password)
	}
	for name, values := range options.Headers {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	if len(options.Cookies) > 0 {
		request.Header.Set("Cookie", strings.Join(slices.Concat(request.Header["Cookie"], options.Cookies), "; "))
	}
	for name, values := range request.Header {
		// Neither is quoted: a mistyped name may well hold the secret.
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return nil, errors.New("a header or cookie holds a character that HTTP forbids, such as a line break")
		}
	}
	return request.Header, nil
}

func newTransport(sourceHost string, options Options) (http.RoundTripper, error) {
	guard := newGuard(sourceHost, options)
	transport := &http.Transport{
		Proxy:               guard.proxyFor,
		DialContext:         guard.dial,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: max(options.Concurrency, loopbackConnections),
		IdleConnTimeout:     time.Minute,
		TLSHandshakeTimeout: options.Timeout,
	}
	if options.CAFile == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(options.CAFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("the CA file %s holds no PEM certificate", options.CAFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}

// Close drops the idle connections.
func (c *Client) Close() {
	if transport, ok := c.transport.(*http.Transport); ok {
		transport.CloseIdleConnections()
	}
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

// Request is one thing to fetch.
type Request struct {
	// Method is GET when empty. Other methods are not retried.
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Cookies are sent beside the client's own.
	Cookies []*http.Cookie
	// Limit is the most bytes of body to take. With Truncate the rest is
	// dropped; without, the answer is ErrTooLarge.
	Limit    int
	Truncate bool
	// Wanted, if set, says from a Content-Type whether to read the body.
	Wanted func(contentType string) bool
}

// Response is the last answer to a request.
type Response struct {
	Status int
	Header http.Header
	// Body is valid until Release.
	Body []byte
	// Firewall names the product whose challenge this response is, if any.
	Firewall string
	buffer   *bytes.Buffer
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Release hands the body's memory on to a later response.
func (r *Response) Release() {
	buffers.Put(r.buffer)
	r.Body, r.buffer = nil, nil
}

// Throttled reports whether a status asks the client to come back later.
func Throttled(status int) bool {
	// Cloudflare answers 521 to 524 when the server behind it is down or slow.
	const shopifyRejection, firstOriginDown, lastOriginDown = 430, 521, 524
	switch status {
	case http.StatusTooManyRequests, shopifyRejection, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return firstOriginDown <= status && status <= lastOriginDown
}

// Do waits for the host's turn and fetches, retrying while that may help.
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	target, err := url.Parse(request.URL)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	host := c.pacerFor(target)
	for attempt := 1; ; attempt++ {
		if err := host.acquire(ctx); err != nil {
			return nil, err
		}
		started := time.Now()
		response, err := c.once(ctx, target, request)
		if err == nil {
			host.answered.Store(true)
		}
		var retry bool
		switch {
		case err == nil && response.Firewall != "":
		// A host that has never answered is more likely down than under strain.
		case err == nil && Throttled(response.Status), dropped(err) && (attempt == 1 || host.answered.Load()):
			retry = host.slowDown(started, retryAfter(response), attempt)
		case err == nil && response.Status >= 500:
			host.noteFault()
			retry = attempt == 1
		case err == nil:
			host.speedUp()
		default:
			retry = attempt == 1 && !errors.Is(err, ErrTooLarge) && !errors.Is(err, errSlowBody)
		}
		host.release()
		if !retry || request.Method != "" && request.Method != http.MethodGet {
			return response, err
		}
		if err == nil {
			response.Release()
		}
	}
}

// dropped reports whether a connection failed in a way that load can cause.
func dropped(err error) bool {
	if noHost, ok := errors.AsType[*net.DNSError](err); ok {
		return !noHost.IsNotFound
	}
	network, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || isNetwork && network.Op != "remote error"
}

func (c *Client) once(parent context.Context, target *url.URL, request Request) (*Response, error) {
	ctx, cancel := context.WithTimeout(parent, c.options.Timeout)
	defer cancel()
	outgoing := &http.Request{Method: request.Method, URL: target, Header: make(http.Header, 4)}
	if len(request.Body) > 0 {
		outgoing.Body, outgoing.ContentLength = io.NopCloser(bytes.NewReader(request.Body)), int64(len(request.Body))
	}
	outgoing.Header["Accept"] = []string{"text/html,application/xhtml+xml,*/*;q=0.8"}
	maps.Copy(outgoing.Header, request.Header)
	outgoing.Header["User-Agent"] = []string{c.userAgent}
	if originOf(target) == c.source {
		maps.Copy(outgoing.Header, c.secrets)
		outgoing.URL = withQuery(target, c.options.Query)
		outgoing.Host = c.secrets.Get("Host")
	}
	c.addCookies(outgoing, target, request.Cookies)
	answer, err := c.transport.RoundTrip(outgoing.WithContext(ctx))
	var response *Response
	if err == nil {
		response, err = read(answer, request)
	}
	switch {
	case err == nil:
		c.redact(response)
		return response, nil
	case parent.Err() != nil:
		return nil, parent.Err()
	case ctx.Err() != nil && answer != nil:
		return nil, fmt.Errorf("%w of %v", errSlowBody, c.options.Timeout)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%w of %v", ErrTooSlow, c.options.Timeout)
	}
	return nil, err
}

func read(answer *http.Response, request Request) (*Response, error) {
	defer answer.Body.Close()
	limit, truncate := request.Limit, request.Truncate
	// Enough to recognise a challenge, and mostly to keep the connection.
	const glance = 64 << 10
	if request.Wanted != nil && (answer.StatusCode >= 300 || !request.Wanted(answer.Header.Get("Content-Type"))) {
		limit, truncate = glance, true
	}
	// The transport asks for gzip alone, and undoes it.
	if coding := answer.Header.Get("Content-Encoding"); answer.StatusCode == http.StatusOK && slices.Contains([]string{"br", "zstd", "deflate"}, coding) {
		return nil, fmt.Errorf("the response is compressed with %s, which was not asked for", coding)
	}
	tooLarge := func() error { return fmt.Errorf("%w of %d MB", ErrTooLarge, limit>>20) }
	if !truncate && answer.ContentLength > int64(limit) {
		return nil, tooLarge()
	}
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Grow(int(min(answer.ContentLength, int64(limit))) + 2*bytes.MinRead)
	_, err := buffer.ReadFrom(io.LimitReader(answer.Body, int64(limit)+1))
	if err == nil && buffer.Len() > limit && !truncate {
		err = tooLarge()
	}
	if err != nil {
		buffers.Put(buffer)
		return nil, err
	}
	response := &Response{Status: answer.StatusCode, Header: answer.Header, Body: buffer.Bytes(), buffer: buffer}
	response.Firewall = firewall(response)
	return response, nil
}
