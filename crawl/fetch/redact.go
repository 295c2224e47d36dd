package fetch

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Redacted stands in a response for a secret that the server sent back.
const Redacted = "REDACTED"

// tokensIn returns the secrets that could not be a site's own words. A setting
// such as "consent=accepted" is none, and must not alter a page.
func tokensIn(secrets http.Header, options Options) (tokens [][]byte) {
	values := []string{options.Password}
	for name, lines := range secrets {
		for _, line := range lines {
			switch name {
			case "Host", "X-Forwarded-Host", "User-Agent", "Accept", "Accept-Language":
			case "Cookie":
				for cookie := range strings.SplitSeq(line, ";") {
					_, value, _ := strings.Cut(cookie, "=")
					values = append(values, strings.TrimSpace(value))
				}
			default:
				values = append(values, line[strings.LastIndexByte(line, ' ')+1:])
			}
		}
	}
	for _, parameter := range options.Query {
		_, value, _ := strings.Cut(parameter, "=")
		values = append(values, value)
	}
	const minLength = 12
	for _, value := range values {
		if len(value) >= minLength && !strings.Contains(value, "://") &&
			strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit) {
			tokens = append(tokens, []byte(value), []byte(url.QueryEscape(value)))
		}
	}
	// One token may hold another.
	slices.SortFunc(tokens, func(a, b []byte) int { return bytes.Compare(b, a) })
	return slices.CompactFunc(tokens, bytes.Equal)
}

// redact removes the secrets that a server echoes, in a debug bar or in its
// links, before anything can store them.
func (c *Client) redact(response *Response) {
	for _, token := range c.tokens {
		if bytes.Contains(response.Body, token) {
			response.Body = bytes.ReplaceAll(response.Body, token, []byte(Redacted))
		}
		for _, values := range response.Header {
			for i, value := range values {
				values[i] = strings.ReplaceAll(value, string(token), Redacted)
			}
		}
	}
}

// withQuery returns the target with the secret parameters, in place of any of
// the same names.
func withQuery(target *url.URL, secret []string) *url.URL {
	if len(secret) == 0 {
		return target
	}
	own := slices.DeleteFunc(strings.Split(target.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return name == "" || slices.ContainsFunc(secret, func(s string) bool { return strings.HasPrefix(s, name+"=") })
	})
	signed := *target
	signed.RawQuery = strings.Join(append(own, secret...), "&")
	return &signed
}
