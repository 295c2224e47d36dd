package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// MaxPause is the longest Retry-After or Crawl-delay that is waited out.
const MaxPause = 2 * time.Minute

// ErrPaused is returned while a host's Retry-After has over MaxPause to run.
var ErrPaused = errors.New("the server asked for a long pause")

// pacer spaces the requests to one host, for all workers together.
type pacer struct {
	open chan struct{}
	// front is held by the request that has waited longest, so that none starves.
	front    chan struct{}
	backoff  time.Duration
	answered atomic.Bool

	mutex    sync.Mutex
	interval time.Duration
	// penalty widens the interval while the host is under strain.
	penalty     time.Duration
	last        time.Time
	pausedUntil time.Time
	slowedAt    time.Time
	// refusals counts the signs of strain since the last good answer.
	refusals int
	// faults counts the other server errors since then.
	faults int
}

func (c *Client) pacerFor(target *url.URL) *pacer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := target.Hostname()
	if p := c.hosts[name]; p != nil {
		return p
	}
	rate, connections := float64(defaultRate), defaultConnections
	if IsLoopback(name) {
		rate, connections = 0, loopbackConnections
	}
	if c.options.Rate != nil {
		rate = *c.options.Rate
	}
	if c.options.Concurrency > 0 {
		connections = c.options.Concurrency
	}
	p := &pacer{open: make(chan struct{}, connections), front: make(chan struct{}, 1), backoff: c.options.Backoff}
	if rate > 0 {
		p.interval = time.Duration(float64(time.Second) / rate)
	}
	c.hosts[name] = p
	return p
}

// Concurrency returns how many requests may be open to a URL's host.
func (c *Client) Concurrency(target *url.URL) int { return cap(c.pacerFor(target).open) }

// SetDelay keeps at least a Crawl-delay between requests to a URL's host.
func (c *Client) SetDelay(target *url.URL, delay time.Duration) {
	p := c.pacerFor(target)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.interval = max(p.interval, delay)
}

// acquire waits for a free connection, then for the host's next turn.
func (p *pacer) acquire(ctx context.Context) error {
	select {
	case p.open <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	err := p.awaitTurn(ctx)
	if err != nil {
		p.release()
	}
	return err
}

func (p *pacer) awaitTurn(ctx context.Context) error {
	select {
	case p.front <- struct{}{}:
		defer func() { <-p.front }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		wait, err := p.takeTurn(time.Now())
		if err != nil || wait <= 0 {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *pacer) release() { <-p.open }

// takeTurn takes the turn if it is due, or says how long until it is. Turns
// are not booked ahead, so that a pause holds for workers already waiting.
func (p *pacer) takeTurn(now time.Time) (time.Duration, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	pause := p.pausedUntil.Sub(now)
	if pause > MaxPause {
		return 0, fmt.Errorf("%w of %v, over the limit of %v", ErrPaused, pause.Round(time.Minute), MaxPause)
	}
	due := p.last.Add(p.interval + p.penalty)
	if wait := max(pause, due.Sub(now)); wait > 0 {
		return wait, nil
	}
	// A timer's lateness is not carried forward, or high rates would fall short.
	const timerSlack = 2 * time.Millisecond
	if p.last = now; now.Sub(due) < timerSlack {
		p.last = due
	}
	return 0, nil
}

// slowDown pauses the host after the refusal of a request made at started, and
// reports whether to retry it. Requests that were open together count as one
// sign of strain. A host that refuses all for long is no longer waited for,
// but each page gets a second try: it may be the last refused before a recovery.
func (p *pacer) slowDown(started time.Time, asked time.Duration, attempt int) (retry bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if started.After(p.slowedAt) {
		p.penalty, p.slowedAt = min(max(2*p.penalty, p.backoff/10), 2*p.backoff), time.Now()
		p.refusals++
	}
	const patience = 6
	if retry = attempt < attempts && p.refusals <= patience; retry {
		asked = max(asked, p.backoff<<min(max(p.refusals-1, 0), 3))
	}
	p.pause(asked)
	return retry || attempt == 1
}

// noteFault counts a server error. One says nothing of the host, but a run of
// them may be a deployment, which a few pauses outlast. They stop after four,
// so that a section of broken pages costs little.
func (p *pacer) noteFault() {
	const run, pauses = 12, 4
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.faults++; p.faults%run == 0 && p.faults <= run*pauses {
		p.pause(p.backoff << (p.faults/run - 1))
	}
}

func (p *pacer) pause(length time.Duration) {
	if until := time.Now().Add(length); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

func (p *pacer) speedUp() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.penalty -= p.penalty / 5
	p.refusals, p.faults = 0, 0
}

// retryAfter returns the pause that a response asks for, in seconds or as a
// date. A date is read on the server's own clock, which may not be ours.
func retryAfter(response *Response) time.Duration {
	if response == nil {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}
