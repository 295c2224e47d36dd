package crawl

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"kgaudit/crawl/fetch"
	"kgaudit/crawl/robots"
	"kgaudit/crawl/snapshot"
)

// maxRedirects is the longest chain of redirects that is followed.
const maxRedirects = 10

// hop is one request on the way from the start URL to where it settles.
type hop struct {
	url string
	answer
}

// startSite finds where the start URL settles, which sets the scope, and fills
// the frontier from there.
func (c *crawler) startSite(ctx context.Context) error {
	address := c.result.Source
	var rules *robots.File
	var hops []hop
	gate := newCookieGate()
	for redirects := 0; ; redirects++ {
		var err error
		if origin, _ := split(address); origin != c.scope.source {
			c.scope, hops = newScope(address, c.options.Origin), nil
			if rules, err = c.readRobots(ctx); err != nil {
				return err
			}
		}
		url, ok := c.scope.public(address)
		if !ok {
			return fmt.Errorf("%w: %s is outside %s. Start at a page under it", ErrUnreachable, address, c.scope.root)
		}
		if allowed, _ := c.policy.Allows(address); !allowed {
			c.discover(url, 0)
			break
		}
		a, err := c.visit(ctx, url, 0)
		if err != nil {
			return err
		}
		if hops = append(hops, hop{url, a}); a.Visit.Outcome != snapshot.Redirected || a.Visit.HTML {
			if err := c.startError(address, a); err != nil {
				return err
			}
			break
		}
		gate.passed(address, a.cookies)
		if address, err = c.nextHop(address, a.Visit.Target, redirects); err != nil {
			return err
		}
		if gate.opensFor(address) {
			c.client.UseJar(gate.jar)
			c.note("The start page redirects in a loop until its cookies are sent back, so kgaudit sent them. A crawler that keeps no cookies may not get in.")
			// Its robots.txt may have been behind the same loop.
			c.scope = scope{}
		}
	}
	if named, _ := split(c.result.Source); !twins(named, c.scope.source) {
		c.note("The start address redirects to %s, so that is the site that was crawled.", c.scope.source)
	}
	if err := c.seed(ctx, rules); err != nil {
		return err
	}
	for _, h := range hops {
		if c.listed() && c.nodes[h.url] == nil {
			continue
		}
		if n := c.discover(h.url, 0); n.Outcome == "" {
			c.commit(n, h.answer)
		} else {
			// A start page that is left out still leads to the rest.
			c.follow(n, h.Links)
		}
	}
	return nil
}

func (c *crawler) nextHop(address, location string, redirects int) (string, error) {
	next, _ := c.scope.routeRedirect(location)
	switch origin, _ := split(next); {
	case c.options.Origin != "" && (!twins(origin, c.scope.source) || next == address && next != location):
		return "", fmt.Errorf("%w: %s redirects away to %s. If that is a login, set KGAUDIT_COOKIES or KGAUDIT_HEADERS", ErrUnreachable, address, withoutQuery(location))
	case redirects == maxRedirects:
		return "", fmt.Errorf("%w: %s redirects more than %d times. If it needs a cookie, set KGAUDIT_COOKIES", ErrUnreachable, c.result.Source, maxRedirects)
	}
	return next, nil
}

// startError explains a start page that leaves nothing to crawl.
func (c *crawler) startError(address string, a answer) error {
	switch v := a.Visit; {
	case v.Outcome == snapshot.Read, v.Outcome == snapshot.Redirected:
		return nil
	case v.Outcome == snapshot.NotHTML && v.Detail == emptyBody:
		return fmt.Errorf("%w: %s answered with an empty page. Check that the site works in a browser", ErrNotHTML, address)
	case v.Outcome == snapshot.NotHTML:
		return fmt.Errorf("%w: %s is %q. Give the address of a page, such as %s", ErrNotHTML, address, v.Detail, c.scope.sourceRoot)
	case v.Status == http.StatusUnauthorized, strings.HasPrefix(v.Detail, toLogin):
		return fmt.Errorf("%w: %s answered with %s. Set KGAUDIT_BASIC_AUTH, KGAUDIT_HEADERS or KGAUDIT_COOKIES to credentials that it accepts; they go only to the exact scheme, host and port that you name", ErrBlocked, address, v.Detail)
	case a.firewall != "", v.Status == http.StatusForbidden, v.Status == http.StatusTooManyRequests:
		return blocked(address, v.Detail)
	case a.cause != nil:
		return unreachable(address, a.cause)
	}
	return fmt.Errorf("%w: %s answered %s. Check the address, or try again later", ErrUnreachable, address, a.Visit.Detail)
}

func blocked(address, detail string) error {
	return fmt.Errorf("%w: %s answered with %s. That shows only that this tool was refused, and nothing about verified crawlers. Ask the site's owner to allow the user agent %q", ErrBlocked, address, detail, Agent)
}

func unreachable(address string, cause error) error {
	if lookup, is := errors.AsType[*net.DNSError](cause); is {
		return fmt.Errorf("%w: %s could not be looked up. Check the spelling and your connection", ErrNoSuchHost, lookup.Name)
	}
	advice := "Check the address, and that the site is up"
	switch _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); {
	case untrusted:
		advice = "If the site has its own certificate authority, pass --ca-file"
	case errors.Is(cause, fetch.ErrPrivateAddress):
		advice = "To audit that address, give it as the source"
	case errors.Is(cause, fetch.ErrTooLarge):
		advice = "Start at another page"
	}
	return fmt.Errorf("%w: %s: %s. %s", ErrUnreachable, address, describe(cause), advice)
}
