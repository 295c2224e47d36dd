package fetch

import (
	"net/http"
	"net/url"
	"slices"
)

// UseJar has later requests carry the cookies in a jar, to which the client
// adds none. It must not be called while a request is open.
func (c *Client) UseJar(jar http.CookieJar) { c.jar = jar }

// Cookies returns the cookies that a response sets.
func (r *Response) Cookies() []*http.Cookie { return (&http.Response{Header: r.Header}).Cookies() }

// addCookies puts the site's own cookies after the user's. The request's take
// the place of the jar's of the same names.
func (c *Client) addCookies(outgoing *http.Request, target *url.URL, fresh []*http.Cookie) {
	if c.jar != nil {
		for _, kept := range c.jar.Cookies(target) {
			if !slices.ContainsFunc(fresh, func(cookie *http.Cookie) bool { return cookie.Name == kept.Name }) {
				outgoing.AddCookie(kept)
			}
		}
	}
	for _, cookie := range fresh {
		outgoing.AddCookie(cookie)
	}
}
