package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	chatPath            = "chat/completions"
	defaultOutputTokens = 512
)

// Request is one question to a model. Sampling is at temperature 0, with a fixed seed, where the model allows.
type Request struct {
	System string `json:"system"`
	// History is the conversation before User, oldest first. It also serves for worked examples.
	History []Turn `json:"history,omitempty"`
	User    string `json:"user"`
	// MaxTokens caps the visible reply; 0 means 512.
	MaxTokens int `json:"max_tokens"`
	// Schema is a JSON Schema for ChatJSON. To suit every provider it has an object at the root, requires every
	// property, forbids others and sets no bounds. Some providers ignore it, so the prompt must describe the shape too.
	Schema string `json:"schema,omitempty"`
}

// Turn is an earlier message and the reply to it.
type Turn struct {
	User      string `json:"user"`
	Assistant string `json:"assistant"`
}

// Reply is what came of a request.
type Reply struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Text is the reply without any reasoning. It is a measurement only when Outcome is OK.
	Text string `json:"text,omitempty"`
	// Detail explains a Failed outcome.
	Detail string `json:"detail,omitempty"`
	// Usage is what the reply cost when it was first fetched, so it is the same on a rerun.
	Usage Usage `json:"usage,omitzero"`
}

func (r Request) outputTokens() int { return cmp.Or(r.MaxTokens, defaultOutputTokens) }

// Chat returns the stored reply to r, or else asks the model.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return Reply{}, err
	}
	key := c.storeKey(chatPath, string(encoded))
	shared, err, _ := c.flights.Do(key, func() (any, error) {
		if found, ok := c.store.get(key); ok {
			c.mu.Lock()
			defer c.mu.Unlock()
			for _, note := range found.Notes {
				c.notes[note] = true
			}
			return found.Reply, nil
		}
		reply, err := c.ask(ctx, r)
		if err != nil || reply.Outcome == OverBudget || reply.Outcome == Failed {
			return reply, err
		}
		return reply, c.store.put(record{Key: key, Reply: reply, Notes: c.Adjustments()})
	})
	return shared.(Reply), err
}

// ask puts r to the model, and again after each change that the model turns out to need.
func (c *Client) ask(ctx context.Context, r Request) (Reply, error) {
	most := Estimate(r)
	if limit := c.endpoint.contextTokens; limit > 0 && most.Tokens() > limit {
		return Reply{Outcome: Failed, Detail: fmt.Sprintf("about %d tokens would overflow Ollama's context of %d: "+
			"raise OLLAMA_CONTEXT_LENGTH, for Ollama and here", most.Tokens(), limit)}, nil
	}
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return Reply{}, err
	}
	defer c.slots.Release(1)
	for {
		c.mu.Lock()
		d := c.dialect
		c.mu.Unlock()
		body, err := json.Marshal(d.body(c.endpoint.model, r))
		if err != nil {
			return Reply{}, fmt.Errorf("the request's schema is not JSON: %w", err)
		}
		most.OutputTokens = d.outputCap(r)
		result, err := c.pay(ctx, chatPath, body, most)
		if err != nil {
			return Reply{}, err
		}
		reply := Reply{Outcome: result.outcome, Detail: result.detail}
		if result.outcome == OK {
			reply = readReply(result.body)
			reply.Text, reply.Usage = c.redact(reply.Text), result.usage
		}
		var needed *change
		if result.objection {
			needed = d.remedy(r, result.detail)
		} else if reply.Outcome == Cut && reply.Text == "" && !d.thinks {
			needed = allowThinking
		}
		if needed == nil {
			return reply, nil
		}
		c.mu.Lock()
		needed.apply(&c.dialect)
		c.notes[needed.note] = true
		c.mu.Unlock()
	}
}

func readReply(body []byte) Reply {
	var completion struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &completion) != nil || completion.Choices == nil {
		// This is a proxy's page or the like, not the model's reply, so it must not be stored.
		return Reply{Outcome: Failed, Detail: "the response is not a chat completion: check the model's URL"}
	}
	if len(completion.Choices) == 0 {
		return Reply{Outcome: Refused}
	}
	choice := completion.Choices[0]
	reply := Reply{Text: strings.TrimSpace(choice.Message.Content)}
	if strings.HasPrefix(reply.Text, "<think>") {
		_, after, _ := strings.Cut(reply.Text, "</think>")
		reply.Text = strings.TrimSpace(after)
	}
	switch {
	case choice.Message.Refusal != "", containsAny(choice.FinishReason, "content_filter", "refusal"):
		reply.Outcome = Refused
	case choice.FinishReason == "length":
		reply.Outcome = Cut
	case reply.Text == "":
		reply.Outcome = Unparsable
	}
	return reply
}

// ChatJSON is Chat for a request with a schema. It decodes the reply into the pointer,
// or gives Unparsable if the reply does not fit the schema.
func (c *Client) ChatJSON(ctx context.Context, r Request, into any) (Reply, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(r.Schema), &schema); err != nil {
		return Reply{}, fmt.Errorf("the request's schema: %w", err)
	}
	// A model that was not held to the schema may add a property, which does no harm.
	schema.AdditionalProperties = nil
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return Reply{}, fmt.Errorf("the request's schema: %w", err)
	}
	reply, err := c.Chat(ctx, r)
	if err != nil || reply.Outcome != OK {
		return reply, err
	}
	// The object may stand in a code fence, or after a sentence.
	_, rest, _ := strings.Cut(reply.Text, "{")
	object := []byte("{" + rest[:strings.LastIndex(rest, "}")+1])
	var value map[string]any
	if json.Unmarshal(object, &value) != nil || resolved.Validate(value) != nil || json.Unmarshal(object, into) != nil {
		reply.Outcome = Unparsable
	}
	return reply, nil
}
