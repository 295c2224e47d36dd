package fetch

import (
	"net/http"
	"strings"
	"testing"
)

func TestFirewallsAreKnownByTheirHeaders(t *testing.T) {
	for _, test := range []struct {
		status             int
		name, value, wants string
	}{
		{403, "cf-mitigated", "challenge", "Cloudflare"},
		{429, "x-vercel-mitigated", "challenge", "Vercel"},
		{202, "x-amzn-waf-action", "challenge", "AWS WAF"},
		{202, "sg-captcha", "challenge", "SiteGround"},
		{403, "x-sucuri-block", "BLACK02", "Sucuri"},
		// These come with every response that passes through.
		{200, "cf-ray", "1-AMS", ""},
		{200, "x-sucuri-id", "1", ""},
	} {
		response := &Response{Status: test.status, Header: http.Header{}}
		if response.Header.Set(test.name, test.value); firewall(response) != test.wants {
			t.Errorf("%+v: got %q", test, firewall(response))
		}
	}
}

func TestFirewallsAreKnownByTheirPages(t *testing.T) {
	for _, test := range []struct {
		status      int
		body, wants string
	}{
		{403, "<script>window._cf_chl_opt={}</script>", "Cloudflare"},
		{403, "<title>Attention Required! | Cloudflare</title>", "Cloudflare"},
		{429, "<title>Vercel Security Checkpoint</title>", "Vercel"},
		{403, `<script src="https://ct.captcha-delivery.com/c.js"></script>`, "DataDome"},
		{403, `<div id="px-captcha"></div>`, "HUMAN"},
		{403, "<iframe>Incapsula incident ID: 1</iframe>", "Imperva"},
		{200, "<iframe>Incapsula incident ID: 1</iframe>", "Imperva"},
		{200, "<p>The requested URL was rejected. Please consult with your administrator.", "F5"},
		{200, "<h1>Please wait while your request is being verified...</h1>", "Imunify360"},
		{307, "<script>var s={},sucuri_cloudproxy_js=''</script>", "Sucuri"},
		{200, `<script id="anubis_challenge" type="application/json">{}</script>`, "Anubis"},
		{200, "<script>window._cf_chl_opt={}</script>", "Cloudflare"},
	} {
		named := func(status int, body string) string {
			return firewall(&Response{Status: status, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)})
		}
		if got := named(test.status, test.body); got != test.wants {
			t.Errorf("%+v: got %q", test, got)
		}
		if got := named(200, "<article>"+test.body) + named(200, strings.Repeat("text ", 5000)+test.body); got != "" {
			t.Errorf("a site's own page that quotes %q was taken for %s", test.body, got)
		}
	}
}
