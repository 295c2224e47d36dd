package fetch

import (
	"bytes"
	"net/http"
	"strings"
)

// challengeHeaders are sent only with a response that a firewall made itself.
var challengeHeaders = []struct{ header, product string }{
	{"Cf-Mitigated", "Cloudflare"},
	{"X-Vercel-Mitigated", "Vercel"},
	{"X-Amzn-Waf-Action", "AWS WAF"},
	{"Sg-Captcha", "SiteGround"},
	{"X-Sucuri-Block", "Sucuri"},
}

// challengeTexts count only in a refusal: a real page may quote any of them.
var challengeTexts = []struct{ text, product string }{
	{"_cf_chl_opt", "Cloudflare"},
	{"<title>Just a moment...", "Cloudflare"},
	{"Attention Required! | Cloudflare", "Cloudflare"},
	{"Vercel Security Checkpoint", "Vercel"},
	{"captcha-delivery.com", "DataDome"},
	{"Incapsula incident ID", "Imperva"},
	{"px-captcha", "HUMAN"},
}

// blockPageTexts mark the bare pages that some firewalls send with status 200.
var blockPageTexts = []struct{ text, product string }{
	{"Incapsula incident ID", "Imperva"},
	{"The requested URL was rejected. Please consult with your administrator", "F5"},
	{"Please wait while your request is being verified", "Imunify360"},
	{"sucuri_cloudproxy_js", "Sucuri"},
	{`id="anubis_challenge"`, "Anubis"},
	{"_cf_chl_opt", "Cloudflare"},
}

// isBare reports whether a response is too plain to be a site's own page.
func isBare(response *Response) bool {
	const maxSize = 16 << 10
	return len(response.Body) <= maxSize && strings.Contains(response.Header.Get("Content-Type"), "html") &&
		!bytes.Contains(response.Body, []byte("<nav")) && !bytes.Contains(response.Body, []byte("<article"))
}

// firewall names the product whose challenge a response is, or returns "".
func firewall(response *Response) string {
	for _, sign := range challengeHeaders {
		if len(response.Header[sign.header]) > 0 {
			return sign.product
		}
	}
	signs := challengeTexts
	if response.Status != http.StatusForbidden && !Throttled(response.Status) {
		if signs = blockPageTexts; !isBare(response) {
			return ""
		}
	}
	for _, sign := range signs {
		if bytes.Contains(response.Body, []byte(sign.text)) {
			return sign.product
		}
	}
	return ""
}
