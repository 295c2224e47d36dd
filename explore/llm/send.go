package llm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/openai/openai-go/v3/option"
)

const (
	// Eight retries back off for about two minutes, which outlasts a per-minute rate limit.
	retries     = 8
	longestWait = 2 * time.Minute
	// brokenAttempts is how often one call may time out or lose its connection.
	brokenAttempts = 3
	// failuresToStop is how many calls in a row may get no usable response before the run stops.
	failuresToStop  = 5
	maxResponseSize = 64 << 20
	maxDetailRunes  = 300
)

// response is how a call ended once its retries were over. A status of 0 means that none came.
type response struct {
	status int
	body   []byte
	err    error
}

// exchange is the result of one paid call.
type exchange struct {
	outcome Outcome // OK, OverBudget or Failed
	detail  string
	// objection is set when the server faulted the request itself.
	objection bool
	body      []byte
	usage     Usage
}

// post sends a request, with the library's back-off and its reading of Retry-After.
func (c *Client) post(ctx context.Context, path string, body []byte) response {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var last response
	broken := 0
	// Each attempt is read here, since the library's errors lose bodies that are not in OpenAI's form.
	watch := func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		reply, err := next(request)
		var content []byte
		if err == nil {
			content, err = io.ReadAll(http.MaxBytesReader(nil, reply.Body, maxResponseSize))
			reply.Body.Close()
		}
		if err != nil {
			last = response{err: err}
			if broken++; broken == brokenAttempts {
				giveUp()
			}
			return nil, err
		}
		last = response{status: reply.StatusCode, body: content}
		// llama.cpp answers 501 when it was started without embeddings.
		if last.outOfQuota() || last.objects() || last.status == http.StatusNotImplemented {
			giveUp()
		}
		reply.Body = io.NopCloser(bytes.NewReader(content))
		return reply, nil
	}
	if err := c.api.Post(ctx, path, body, nil, option.WithMiddleware(watch)); last.status == 0 {
		last.err = cmp.Or(last.err, err)
	}
	return last
}

// outOfQuota knows OpenAI's way of saying so, and Anthropic's.
func (r response) outOfQuota() bool {
	return r.status == http.StatusTooManyRequests && bytes.Contains(r.body, []byte("insufficient_quota")) ||
		r.status == http.StatusBadRequest && bytes.Contains(r.body, []byte("credit balance is too low"))
}

// objects reports whether the server faults the request. llama.cpp says 500 for a schema that it cannot use.
func (r response) objects() bool {
	return r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity ||
		r.status == http.StatusInternalServerError && containsAny(strings.ToLower(r.message()), "schema", "grammar")
}

// message is the server's explanation of an error.
func (r response) message() string {
	if r.err != nil {
		return r.err.Error()
	}
	var failure struct{ Error struct{ Message string } }
	// Gemini wraps the error in an array.
	if json.Unmarshal(bytes.Trim(r.body, "[] \r\n"), &failure) == nil && failure.Error.Message != "" {
		return failure.Error.Message
	}
	return string(r.body)
}

// advice says what to do about a response that no later call can get past. It is empty for any other.
func (r response) advice(e endpoint) string {
	network, isNetwork := errors.AsType[*net.OpError](r.err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](r.err)
	switch {
	case isNetwork && network.Op == "dial", untrusted:
		return "check that the server is running at that URL"
	// Gemini answers 400 to a wrong key.
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden,
		r.status == http.StatusBadRequest && strings.Contains(r.message(), "API key"):
		if e.needKey {
			return "check the key in " + e.keyVariable
		}
		return "check the key given for that URL"
	case r.status == http.StatusNotFound:
		return "check the model's name and URL"
	case r.status == http.StatusPaymentRequired, r.outOfQuota():
		return "add credit to the account, then run again to resume"
	case r.status/100 == 3:
		return "redirects are not followed, so give the final URL"
	}
	return ""
}

// describe makes a server's words fit to show and to save: one short line, without the key.
func (c *Client) describe(r response) string {
	text := c.redact(r.message())
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if r.status != 0 {
		text = fmt.Sprintf("status %d: %s", r.status, text)
	}
	return fmt.Sprintf("%.*s", maxDetailRunes, text)
}

func (c *Client) redact(text string) string {
	// Local servers are given placeholders such as "none", which are words too.
	const shortestSecret = 8
	if len(c.endpoint.key) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, c.endpoint.key, "[key]")
}

// pay makes one call within the budget. The caller holds a slot. most is what the call can cost at worst,
// and is charged if the server reports no usage.
func (c *Client) pay(ctx context.Context, path string, body []byte, most Usage) (exchange, error) {
	c.mu.Lock()
	stopped := c.stopped
	c.mu.Unlock()
	if err := cmp.Or(stopped, c.Ready()); err != nil {
		return exchange{}, err
	}
	if !c.budget.reserve(most) {
		return exchange{outcome: OverBudget}, nil
	}
	r := c.post(ctx, path, body)
	result := exchange{body: r.body}
	if r.status == http.StatusOK {
		result.usage = reportedUsage(r.body, most)
	} else {
		result.outcome, result.detail, result.objection = Failed, c.describe(r), r.objects()
	}
	c.budget.settle(most, result.usage)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.paid = c.paid.Plus(result.usage)
	if result.outcome == OK {
		c.failures = 0
		return result, nil
	}
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	advice := r.advice(c.endpoint)
	if !result.objection {
		c.failures++
	}
	if c.failures >= failuresToStop {
		advice = cmp.Or(advice, "calls keep failing, so run again later to resume")
	}
	if advice == "" {
		return result, nil
	}
	c.stopped = fmt.Errorf("model %s at %s: %s; %s", c.endpoint.model, c.endpoint.base, result.detail, advice)
	return result, c.stopped
}

func reportedUsage(body []byte, otherwise Usage) Usage {
	var reply struct {
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
			Total      int `json:"total_tokens"`
		}
	}
	if json.Unmarshal(body, &reply) != nil || reply.Usage.Prompt <= 0 {
		return otherwise
	}
	// Reasoning tokens may show only in the total.
	u := reply.Usage
	return Usage{Calls: 1, InputTokens: u.Prompt, OutputTokens: max(u.Completion, u.Total-u.Prompt, 0)}
}
