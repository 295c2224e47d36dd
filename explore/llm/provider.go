package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// provider is what we know of a service before the first call.
type provider struct {
	name        string
	base        string
	keyVariable string
	// prefixes are how this provider's model names begin.
	prefixes []string
	// local servers need no key, and serve one request at a time, slowly.
	local bool
	// contextTokens is set where the server would drop the excess without an error.
	contextTokens int
	noEmbeddings  bool
	dialect       dialect
}

var presets = []provider{
	{
		name: "gemini", base: "https://generativelanguage.googleapis.com/v1beta/openai", keyVariable: "GEMINI_API_KEY",
		prefixes: []string{"gemini-"}, dialect: dialect{noSeed: true, thinks: true},
	},
	{
		name: "openai", base: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY",
		prefixes: []string{"gpt-", "o1", "o3", "o4", "text-embedding-3"}, dialect: dialect{completionCap: true, thinks: true},
	},
	{
		name: "anthropic", base: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY",
		prefixes: []string{"claude-"}, noEmbeddings: true, dialect: dialect{noSeed: true},
	},
	{name: "ollama", base: "http://localhost:11434/v1", local: true, contextTokens: 4096},
	{name: "llamacpp", base: "http://localhost:9931/v1", keyVariable: "LLAMA_API_KEY", local: true},
}

// endpoint is a model at an address, with the one key that may be sent there.
type endpoint struct {
	provider
	model   string
	key     string
	needKey bool
}

func resolve(config Config) (endpoint, error) {
	var address *url.URL
	var err error
	if config.URL != "" {
		if address, err = parseBase(config.URL); err != nil {
			return endpoint{}, err
		}
	}
	e, err := chooseProvider(strings.TrimSpace(config.Model), address)
	if err != nil {
		return e, err
	}
	if e.name == "openai" {
		// Whoever sets this variable holds a key for that server, which OpenAI must not see.
		e.base = cmp.Or(config.Getenv("OPENAI_BASE_URL"), e.base)
	}
	if tokens, err := strconv.Atoi(config.Getenv("OLLAMA_CONTEXT_LENGTH")); err == nil && e.name == "ollama" {
		e.contextTokens = tokens
	}
	home, err := parseBase(cmp.Or(e.base, config.URL))
	if err != nil {
		return e, fmt.Errorf("OPENAI_BASE_URL: %w", err)
	}
	if address == nil {
		address = home
	} else {
		e.key = config.Key
	}
	if atHome := sameOrigin(address, home) || e.local && isLoopback(address); atHome && e.keyVariable != "" {
		e.key = cmp.Or(e.key, config.Getenv(e.keyVariable))
		e.needKey = !isLoopback(address)
	}
	e.key = strings.TrimSpace(e.key)
	e.local = e.local || isLoopback(address)
	e.base = address.String()
	return e, nil
}

// NamedProvider returns the provider in a name written PROVIDER:MODEL, or "".
func NamedProvider(name string) string {
	prefix, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	if found && slices.ContainsFunc(presets, func(p provider) bool { return p.name == prefix }) {
		return prefix
	}
	return ""
}

// chooseProvider goes by the name's prefix, then by the address, then by how the name begins.
func chooseProvider(name string, address *url.URL) (endpoint, error) {
	separators := ":/"
	if address != nil {
		separators = ":" // Gateways have models called openai/gpt-oss-20b.
	}
	for _, p := range presets {
		if at := strings.IndexAny(name, separators); at > 0 && at < len(name)-1 && strings.EqualFold(name[:at], p.name) {
			return endpoint{provider: p, model: name[at+1:]}, nil
		}
	}
	if name == "" {
		return endpoint{}, errors.New("no model is named")
	}
	for _, p := range presets {
		if address == nil {
			// A colon marks one of Ollama's tags, as in gpt-oss:20b.
			begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
			if !strings.Contains(name, ":") && slices.ContainsFunc(p.prefixes, begins) {
				return endpoint{provider: p, model: name}, nil
			}
		} else if home, _ := url.Parse(p.base); sameOrigin(address, home) || p.local && address.Port() == home.Port() {
			return endpoint{provider: p, model: name}, nil
		}
	}
	if address == nil {
		return endpoint{}, fmt.Errorf("cannot tell who serves the model %q: write it as PROVIDER:MODEL, "+
			"with gemini, openai, anthropic, ollama or llamacpp, or give its server's URL", name)
	}
	return endpoint{name: "custom", model: name}, nil
}

// parseBase reads a base URL. Its errors do not quote the URL, which may hold a secret.
func parseBase(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the model's URL must look like http://localhost:8080/v1")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the model's URL must hold no password, query or fragment: give a key through the environment")
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/"+chatPath)
	u.Path = cmp.Or(u.Path, "/v1")
	return u, nil
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// pace gives the default number of calls in flight, and how long one may take.
func (p provider) pace() (concurrency int, timeout time.Duration) {
	if p.local {
		return 2, 10 * time.Minute
	}
	return 8, 3 * time.Minute
}
