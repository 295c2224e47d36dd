package llm

import (
	"encoding/json"
	"strings"
)

// thinkingTokens is added to the output cap of a model whose hidden reasoning counts against it.
const thinkingTokens = 4096

// dialect is how one model wants a request put. It starts from the preset and yields to the server's objections.
type dialect struct {
	completionCap bool // max_completion_tokens, not max_tokens
	capRenamed    bool
	noTemperature bool
	noSeed        bool
	noSchema      bool
	thinks        bool
}

type chatBody struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	Seed                *int            `json:"seed,omitempty"`
	ResponseFormat      *responseFormat `json:"response_format,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func (d dialect) outputCap(r Request) int {
	if d.thinks {
		return r.outputTokens() + thinkingTokens
	}
	return r.outputTokens()
}

func (d dialect) body(model string, r Request) chatBody {
	body := chatBody{Model: model}
	if r.System != "" {
		body.Messages = append(body.Messages, message{"system", r.System})
	}
	for _, turn := range r.History {
		body.Messages = append(body.Messages, message{"user", turn.User}, message{"assistant", turn.Assistant})
	}
	body.Messages = append(body.Messages, message{"user", r.User})
	if d.completionCap {
		body.MaxCompletionTokens = d.outputCap(r)
	} else {
		body.MaxTokens = d.outputCap(r)
	}
	if !d.noTemperature {
		body.Temperature = new(0.0)
	}
	if !d.noSeed {
		body.Seed = new(1)
	}
	if r.Schema != "" && !d.noSchema {
		body.ResponseFormat = &responseFormat{"json_schema", namedSchema{"reply", true, json.RawMessage(r.Schema)}}
	}
	return body
}

// A change mends a request that a model did not take. Applying it twice is the same as once.
type change struct {
	note  string
	apply func(*dialect)
}

var allowThinking = &change{"raised the output cap to leave room for reasoning", func(d *dialect) { d.thinks = true }}

// remedy is the change that answers the server's objection to r, or nil if it names nothing that we sent.
func (d dialect) remedy(r Request, objection string) *change {
	objection = strings.ToLower(objection)
	switch {
	case !d.noTemperature && strings.Contains(objection, "temperature"):
		return &change{"left out temperature", func(d *dialect) { d.noTemperature = true }}
	case !d.noSeed && strings.Contains(objection, "seed"):
		return &change{"left out seed", func(d *dialect) { d.noSeed = true }}
	case !d.noSchema && r.Schema != "" && containsAny(objection, "response_format", "schema", "grammar"):
		return &change{"left out response_format", func(d *dialect) { d.noSchema = true }}
	// A prompt that is too long draws an objection that names the cap too.
	case !d.capRenamed && containsAny(objection, "max_tokens", "max_completion_tokens") && !strings.Contains(objection, "context"):
		other := !d.completionCap
		return &change{"used the output cap's other name", func(d *dialect) { d.completionCap, d.capRenamed = other, true }}
	}
	return nil
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
