package fetch

import (
	"bytes"
	"net/http"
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

// firewall names the product whose challenge a response is, or returns "".
func firewall(response *Response) string {
	for _, sign := range challengeHeaders {
		if len(response.Header[sign.header]) > 0 {
			return sign.product
		}
	}
	if response.Status != http.StatusForbidden && !Throttled(response.Status) {
		return ""
	}
	for _, sign := range challengeTexts {
		if bytes.Contains(response.Body, []byte(sign.text)) {
			return sign.product
		}
	}
	return ""
}
