// Package llmtest is a scripted OpenAI-compatible server on loopback, for tests. It is no model.
package llmtest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// What every scripted completion claims to have cost.
const (
	InputTokens  = 10
	OutputTokens = 5
)

// Call is a request that the server received.
type Call struct {
	Path   string
	Header http.Header
	// Fields are the body's top-level fields, as sent.
	Fields map[string]json.RawMessage
	// System and User are the last messages in those roles, and Input the texts to embed.
	System, User string
	Input        []string
}

// Response is a scripted response. The zero Status is 200.
type Response struct {
	Status int
	Header map[string]string
	Body   string
}

// Script decides each response. It may be called concurrently.
type Script func(Call) Response

// Server runs a script until the test ends.
type Server struct {
	// URL is the base URL, ending in /v1.
	URL string

	mu    sync.Mutex
	calls []Call
}

// New starts a server.
func New(t testing.TB, script Script) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call, err := readCall(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		s.calls = append(s.calls, call)
		s.mu.Unlock()
		response := script(call)
		w.Header().Set("Content-Type", "application/json")
		for name, value := range response.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(cmp.Or(response.Status, http.StatusOK))
		_, _ = io.WriteString(w, response.Body)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

func readCall(r *http.Request) (Call, error) {
	call := Call{Path: r.URL.Path, Header: r.Header}
	content, err := io.ReadAll(r.Body)
	if err != nil {
		return call, err
	}
	var body struct {
		Messages []struct{ Role, Content string }
		Input    []string
	}
	if err := cmp.Or(json.Unmarshal(content, &call.Fields), json.Unmarshal(content, &body)); err != nil {
		return call, err
	}
	call.Input = body.Input
	for _, message := range body.Messages {
		switch message.Role {
		case "system":
			call.System = message.Content
		case "user":
			call.User = message.Content
		}
	}
	return call, nil
}

// Calls returns the requests received so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// InTurn gives the responses one after another, then repeats the last.
func InTurn(responses ...Response) Script {
	var mu sync.Mutex
	return func(Call) Response {
		mu.Lock()
		defer mu.Unlock()
		next := responses[0]
		if len(responses) > 1 {
			responses = responses[1:]
		}
		return next
	}
}

type object = map[string]any

func encode(value object) string {
	content, _ := json.Marshal(value) // Strings and finite numbers always encode.
	return string(content)
}

// Say is a completion that ended normally.
func Say(text string) Response { return Finish(text, "stop") }

// Finish is a completion with the given finish_reason.
func Finish(text, reason string) Response {
	return Response{Body: encode(object{
		"choices": []object{{"message": object{"role": "assistant", "content": text}, "finish_reason": reason}},
		"usage":   object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
	})}
}

// Fail is an error in OpenAI's form. It asks for any retry to come at once.
func Fail(status int, message string) Response {
	return Response{
		Status: status,
		Header: map[string]string{"Retry-After-Ms": "1"},
		Body:   encode(object{"error": object{"message": message, "type": "error", "code": nil}}),
	}
}

// Vectors embeds each input of a call. They are listed last first, which the protocol allows.
func Vectors(call Call, embed func(text string) []float32) Response {
	var data []object
	for i, text := range slices.Backward(call.Input) {
		data = append(data, object{"index": i, "embedding": embed(text)})
	}
	return Response{Body: encode(object{"data": data, "usage": object{"prompt_tokens": InputTokens}})}
}
