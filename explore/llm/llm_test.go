package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"kgaudit/explore/llm/llmtest"
)

const pickSchema = `{"type":"object","properties":{"pick":{"type":"integer"}},"required":["pick"],"additionalProperties":false}`

var (
	hello = Request{System: "Be brief.", User: "Hello"}
	fine  = llmtest.Say("fine")
)

func keysInEnvironment(name string) string {
	if strings.HasSuffix(name, "_KEY") {
		return "secret-" + name
	}
	return ""
}

// toLoopback delivers every request to the scripted server, whatever host it names.
type toLoopback struct {
	server *llmtest.Server
	// Each has its own: any test server that closes drops the default transport's connections.
	transport *http.Transport
}

func (l toLoopback) RoundTrip(r *http.Request) (*http.Response, error) {
	local, _ := url.Parse(l.server.URL)
	r = r.Clone(r.Context())
	r.Header.Set("Meant-For", r.URL.String())
	r.URL.Scheme, r.URL.Host = local.Scheme, local.Host
	return l.transport.RoundTrip(r)
}

func start(t *testing.T, config Config, script llmtest.Script) (*Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, script)
	config.Transport = toLoopback{server, new(http.Transport)}
	if config.Model == "" {
		config.Model = "llamacpp:small"
	}
	if config.Getenv == nil {
		config.Getenv = keysInEnvironment
	}
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

func chat(t *testing.T, c *Client, r Request) Reply {
	t.Helper()
	reply, err := c.Chat(t.Context(), r)
	if err != nil {
		t.Error(err)
	}
	return reply
}

func TestEachProviderGetsItsOwnKeyAndFields(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "stray")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: stray")
	const unseeded, seeded = "max_tokens messages model temperature", "max_tokens messages model seed temperature"
	const openAI = "max_completion_tokens messages model seed temperature"
	for _, c := range []struct {
		config                   Config
		base, model, key, fields string
	}{
		{Config{Model: "gemini-2.5-flash"}, "https://generativelanguage.googleapis.com/v1beta/openai", "gemini-2.5-flash", "secret-GEMINI_API_KEY", unseeded},
		{Config{Model: "openai/gpt-5", Key: "for-a-url"}, "https://api.openai.com/v1", "gpt-5", "secret-OPENAI_API_KEY", openAI},
		{Config{Model: "claude-haiku-4-5"}, "https://api.anthropic.com/v1", "claude-haiku-4-5", "secret-ANTHROPIC_API_KEY", unseeded},
		{Config{Model: "ollama:gpt-oss:20b"}, "http://localhost:11434/v1", "gpt-oss:20b", "", seeded},
		{Config{Model: "llamacpp:m"}, "http://localhost:9931/v1", "m", "secret-LLAMA_API_KEY", seeded},
		{Config{Model: "llamacpp:m", URL: "http://127.0.0.1:8080"}, "http://127.0.0.1:8080/v1", "m", "secret-LLAMA_API_KEY", seeded},
		{Config{Model: "llamacpp:m", URL: "http://gpu.test:9931/v1/"}, "http://gpu.test:9931/v1", "m", "", seeded},
		{Config{Model: "tuned", URL: "https://api.openai.com/v1/chat/completions"}, "https://api.openai.com/v1", "tuned", "secret-OPENAI_API_KEY", openAI},
		{Config{Model: "openai:gpt-5", URL: "http://api.openai.com/v1"}, "http://api.openai.com/v1", "gpt-5", "", openAI},
		{Config{Model: "gemini:g", URL: "https://gateway.test/v1"}, "https://gateway.test/v1", "g", "", unseeded},
		{Config{Model: "openai/gpt-5", URL: "https://gateway.test/v1", Key: "own\n"}, "https://gateway.test/v1", "openai/gpt-5", "own", seeded},
		{Config{Model: "gpt-5", Getenv: func(name string) string {
			return map[string]string{"OPENAI_BASE_URL": "https://proxy.test/v1", "OPENAI_API_KEY": "proxy"}[name]
		}}, "https://proxy.test/v1", "gpt-5", "proxy", openAI},
	} {
		client, server := start(t, c.config, llmtest.InTurn(fine))
		chat(t, client, hello)
		call := server.Calls()[0]
		got := []string{
			call.Header.Get("Meant-For"), string(call.Fields["model"]),
			strings.TrimPrefix(call.Header.Get("Authorization"), "Bearer "), strings.Join(slices.Sorted(maps.Keys(call.Fields)), " "),
		}
		if want := []string{c.base + "/chat/completions", `"` + c.model + `"`, c.key, c.fields}; !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", c.config.Model, got, want)
		}
		if strings.Contains(fmt.Sprint(call.Header), "stray") {
			t.Errorf("%s: the library read the environment: %v", c.config.Model, call.Header)
		}
	}
}

func TestWrongSettingsAreRefused(t *testing.T) {
	for _, config := range []Config{
		{}, {Model: "mistral"}, {Model: "gpt-oss:20b"}, {Model: "m", URL: "localhost:8080"},
		{Model: "m", URL: "https://me:secret@host.test/v1"}, {Model: "m", URL: "https://host.test/v1?key=secret"},
	} {
		if _, err := New(config); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", config, err)
		}
	}
	client, server := start(t, Config{Model: "gemini-2.5-flash", Getenv: func(string) string { return "" }}, nil)
	if _, err := client.Chat(t.Context(), hello); err == nil || !strings.Contains(err.Error(), "GEMINI_API_KEY") || len(server.Calls()) > 0 {
		t.Errorf("without a key: %v", err)
	}
}

func TestAnObjectionChangesTheRequestOnce(t *testing.T) {
	for _, c := range []struct {
		model, field string
		objection    llmtest.Response
	}{
		{"o3", "temperature", llmtest.Fail(400, "Unsupported value: 'temperature' does not support 0 with this model.")},
		{"claude-next", "response_format", llmtest.Fail(400, "response_format.json_schema: not permitted")},
		{"llamacpp:m", "response_format", llmtest.Fail(500, "JSON schema conversion failed")},
		{"llamacpp:m", "seed", llmtest.Response{Status: 400, Body: `[{"error": {"code": 400, "message": "Unknown name \"seed\""}}]`}},
		{"llamacpp:m", "max_tokens", llmtest.Fail(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")},
		{"gpt-4", "max_completion_tokens", llmtest.Fail(422, "Unrecognized argument: max_completion_tokens")},
	} {
		client, server := start(t, Config{Model: c.model}, func(call llmtest.Call) llmtest.Response {
			if call.Fields[c.field] != nil {
				return c.objection
			}
			return fine
		})
		first, second := chat(t, client, Request{User: "a", Schema: pickSchema}), chat(t, client, Request{User: "b", Schema: pickSchema})
		if first.Text != "fine" || second.Text != "fine" || len(server.Calls()) != 3 || len(client.Adjustments()) != 1 {
			t.Errorf("%s: %+v, %d calls, %q", c.field, first, len(server.Calls()), client.Adjustments())
		}
	}
}

func TestOutcomes(t *testing.T) {
	type script = []llmtest.Response
	for name, c := range map[string]struct {
		script  script
		outcome Outcome
		calls   int
	}{
		"plain":            {script{llmtest.Say(`{"pick": 2}`)}, OK, 1},
		"fenced":           {script{llmtest.Say("Here:\n```json\n{\"pick\": 2, \"why\": \"}\"}\n```")}, OK, 1},
		"think tags":       {script{llmtest.Finish(`<think>{"pick": 1}?</think> {"pick": 2}`, "eos")}, OK, 1},
		"cap spent unseen": {script{llmtest.Finish("<think>Well", "length"), llmtest.Say(`{"pick": 2}`)}, OK, 2},
		"busy":             {script{llmtest.Fail(429, "slow down"), llmtest.Fail(503, "loading"), llmtest.Fail(529, "overloaded"), llmtest.Say(`{"pick": 2}`)}, OK, 4},
		"always busy":      {script{llmtest.Fail(429, "slow down")}, Failed, retries + 1},
		"wait of a day":    {script{{Status: 429, Header: map[string]string{"Retry-After": "86400"}}}, Failed, 1},
		"told not to":      {script{{Status: 502, Header: map[string]string{"X-Should-Retry": "false"}, Body: "<html>"}}, Failed, 1},
		"not implemented":  {script{llmtest.Fail(501, "not supported")}, Failed, 1},
		"prompt too long":  {script{llmtest.Fail(400, "max_tokens exceeds the context")}, Failed, 1},
		"objects for ever": {script{llmtest.Fail(400, "temperature seed schema max_tokens")}, Failed, 5},
		"proxy's page":     {script{{Body: "<html>Sign in</html>"}}, Failed, 1},
		"cut":              {script{llmtest.Finish(`{"pick": 2`, "length")}, Cut, 1},
		"filtered":         {script{llmtest.Finish("", "content_filter")}, Refused, 1},
		"refusal":          {script{{Body: `{"choices": [{"message": {"content": null, "refusal": "No."}}]}`}}, Refused, 1},
		"null content":     {script{{Body: `{"choices": [{"message": {"content": null}}]}`}}, Unparsable, 1},
		"prose":            {script{llmtest.Say("} the second {")}, Unparsable, 1},
		"wrong shape":      {script{llmtest.Say(`{"choice": 2}`)}, Unparsable, 1},
		"wrong type":       {script{llmtest.Say(`{"pick": "two"}`)}, Unparsable, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, server := start(t, Config{}, llmtest.InTurn(c.script...))
			var got struct{ Pick int }
			reply, err := client.ChatJSON(t.Context(), Request{User: "Pick", Schema: pickSchema}, &got)
			if err != nil || reply.Outcome != c.outcome || len(server.Calls()) != c.calls || (got.Pick == 2) != (c.outcome == OK) {
				t.Errorf("%+v, %v, %+v after %d calls", reply, err, got, len(server.Calls()))
			}
		})
	}
}

// stalling is a server without a network, whose first answers never end.
type stalling struct{ stalls, calls int }

func (s *stalling) RoundTrip(r *http.Request) (*http.Response, error) {
	body := io.NopCloser(strings.NewReader(fine.Body))
	if s.calls++; s.calls <= s.stalls {
		endless, end := io.Pipe()
		context.AfterFunc(r.Context(), func() { end.CloseWithError(r.Context().Err()) })
		body = endless
	}
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestTimeOutsAreRetriedAFewTimes(t *testing.T) {
	for stalls, want := range map[int]Outcome{brokenAttempts - 1: OK, brokenAttempts: Failed} {
		synctest.Test(t, func(t *testing.T) {
			server := &stalling{stalls: stalls}
			client, err := New(Config{Model: "llamacpp:small", Transport: server, Timeout: time.Second, Getenv: keysInEnvironment})
			if err != nil {
				t.Fatal(err)
			}
			began := time.Now()
			if reply := chat(t, client, hello); reply.Outcome != want || server.calls != brokenAttempts || time.Since(began) > time.Minute {
				t.Errorf("%d stalls gave %+v after %d calls and %v", stalls, reply, server.calls, time.Since(began))
			}
		})
	}
}

func TestSomeErrorsStopTheRunAndShowNoKey(t *testing.T) {
	elsewhere := llmtest.New(t, llmtest.InTurn(fine))
	for want, response := range map[string]llmtest.Response{
		"[key] [31m; check the key in GEMINI_API_KEY": llmtest.Fail(401, "Wrong: secret-GEMINI_API_KEY\n\x1b[31m"),
		"400: API key not valid; check the key":       {Status: 400, Body: `[{"error": {"code": 400, "message": "API key not valid"}}]`},
		"check the model's name":                      {Status: 404, Body: "<html>"},
		"add credit":                                  {Status: 429, Body: `{"error": {"message": "No quota", "code": "insufficient_quota"}}`},
		"too low to access the API.; add credit":      llmtest.Fail(400, "Your credit balance is too low to access the API."),
		"redirects are not followed":                  {Status: 307, Header: map[string]string{"Location": elsewhere.URL + "/chat/completions"}},
	} {
		client, server := start(t, Config{Model: "gemini-2.5-flash"}, llmtest.InTurn(response))
		for range 2 {
			if _, err := client.Chat(t.Context(), hello); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if len(server.Calls()) != 1 || len(elsewhere.Calls()) != 0 {
			t.Errorf("%s: calls went on", want)
		}
	}
}

func TestADeadServerStopsTheRun(t *testing.T) {
	t.Parallel()
	client, _ := New(Config{Model: "ollama:m", Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	}}})
	if _, err := client.Chat(t.Context(), hello); err == nil || !strings.Contains(err.Error(), "server is running") {
		t.Errorf("refused: %v", err)
	}
	client, _ = start(t, Config{}, llmtest.InTurn(llmtest.Fail(503, "down")))
	for i := 1; i <= failuresToStop; i++ {
		if _, err := client.Chat(t.Context(), hello); (err != nil) != (i == failuresToStop) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _ := start(t, Config{}, func(llmtest.Call) llmtest.Response {
		cancel()
		return llmtest.Response{Status: 429, Header: map[string]string{"Retry-After": "100"}}
	})
	if _, err := client.Chat(ctx, hello); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOllamaIsNotSentWhatItWouldDrop(t *testing.T) {
	client, server := start(t, Config{Model: "m", URL: "http://127.0.0.1:11434"}, nil)
	if reply := chat(t, client, Request{User: strings.Repeat("word ", 4000)}); reply.Outcome != Failed || len(server.Calls()) > 0 {
		t.Errorf("%+v", reply)
	}
}

// askAll sends n distinct requests, each twice and all at once, and counts those that were answered.
func askAll(t *testing.T, client *Client, n int) int {
	var group sync.WaitGroup
	var answered atomic.Int32
	for i := range 2 * n {
		group.Go(func() {
			r := Request{User: fmt.Sprint("question ", i/2), MaxTokens: 20}
			if reply := chat(t, client, r); reply.Outcome == OK && strings.HasPrefix(reply.Text, r.User+" ") {
				answered.Add(1)
			} else if reply.Outcome != OverBudget {
				t.Errorf("%s: %+v", r.User, reply)
			}
		})
	}
	group.Wait()
	return int(answered.Load()) / 2
}

func echo(call llmtest.Call) llmtest.Response {
	return llmtest.Say(call.User + " " + call.Header.Get("Authorization"))
}

func TestAResumePaysNothingTwice(t *testing.T) {
	folder := t.TempDir()
	run := func(budget *Budget, wantAnswered, wantCalls int) {
		t.Helper()
		store := NewStore()
		if err := store.Attach(folder); err != nil {
			t.Fatal(err)
		}
		client, server := start(t, Config{Store: store, Budget: budget}, echo)
		answered := askAll(t, client, 20)
		if answered != wantAnswered || len(server.Calls()) != wantCalls || client.Paid().Calls != wantCalls || budget.Exhausted() != (answered < 20) {
			t.Errorf("%d answered by %d calls, paid %+v", answered, len(server.Calls()), client.Paid())
		}
	}
	run(NewBudget(7, 0), 7, 7)
	path := filepath.Join(folder, StoreFile)
	content, _ := os.ReadFile(path)
	if strings.Contains(string(content), "secret") {
		t.Errorf("the key was stored: %s", content)
	}
	if err := os.WriteFile(path, content[:len(content)-9], 0o644); err != nil { // killed while writing
		t.Fatal(err)
	}
	run(NewBudget(0, 0), 20, 14)
	run(NewBudget(1, 1), 20, 0)
}

func TestTokenBudgetAndConcurrencyHold(t *testing.T) {
	var inFlight atomic.Int32
	client, _ := start(t, Config{Budget: NewBudget(0, 200), Concurrency: 3}, func(call llmtest.Call) llmtest.Response {
		if inFlight.Add(1) > 3 {
			t.Error("more than 3 calls in flight")
		}
		defer inFlight.Add(-1)
		time.Sleep(2 * time.Millisecond)
		return echo(call)
	})
	// Each call may cost 35 or 36 tokens and costs 15, so the twelfth fits only if it is a short one.
	if answered := askAll(t, client, 30); answered < 11 || answered > 12 || client.Paid().Tokens() != 15*answered {
		t.Errorf("%d answered for %+v", answered, client.Paid())
	}
}

func TestEmbed(t *testing.T) {
	client, server := start(t, Config{}, func(call llmtest.Call) llmtest.Response {
		return llmtest.Vectors(call, func(text string) []float32 { return []float32{float32(len(text))} })
	})
	var texts []string
	for i := range 100 {
		texts = append(texts, strings.Repeat("x", i%50))
	}
	for range 2 {
		vectors, err := client.Embed(t.Context(), texts)
		if err != nil || len(server.Calls()) != 2 {
			t.Fatalf("%v after %d calls", err, len(server.Calls()))
		}
		for i, vector := range vectors {
			if texts[i] == "" && vector != nil || texts[i] != "" && !slices.Equal(vector, []float32{float32(len(texts[i]))}) {
				t.Errorf("text %d has %v", i, vector)
			}
		}
	}
	for _, response := range []llmtest.Response{{Body: `{"data": []}`}, {Body: `{"data": [{}]}`}, llmtest.Fail(400, "no embeddings")} {
		client, _ := start(t, Config{}, llmtest.InTurn(response))
		if _, err := client.Embed(t.Context(), []string{"x"}); err == nil {
			t.Errorf("%s was accepted", response.Body)
		}
	}
}

func FuzzResponse(f *testing.F) {
	f.Add(fine.Body)
	f.Add(`{"data": [{"index": 7, "embedding": [1]}], "usage": {"prompt_tokens": 1, "completion_tokens": -4}}`)
	f.Fuzz(func(t *testing.T, body string) {
		if reply := readReply([]byte(body)); reply.Outcome == OK && reply.Text == "" {
			t.Error("an empty reply passed")
		}
		if vectors, err := readVectors([]byte(body), 1); err == nil && len(vectors[0]) == 0 {
			t.Error("an empty vector passed")
		}
		if usage := reportedUsage([]byte(body), Usage{}); usage.InputTokens < 0 || usage.OutputTokens < 0 {
			t.Errorf("a refund: %+v", usage)
		}
	})
}
