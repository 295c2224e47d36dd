package llm

import (
	"sync"
	"unicode/utf8"
)

// Usage counts calls and tokens.
type Usage struct {
	Calls        int `json:"calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Tokens is the input and the output together.
func (u Usage) Tokens() int { return u.InputTokens + u.OutputTokens }

// Plus is the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.Calls + other.Calls, u.InputTokens + other.InputTokens, u.OutputTokens + other.OutputTokens}
}

// EstimateTokens guesses a text's tokens with no tokeniser: one for 3.5 ASCII characters, as URLs and JSON
// cost more than prose, one for two letters of another alphabet, and one for each ideograph or symbol.
func EstimateTokens(text string) int {
	const unit = 14
	cost := [...]int{1: 4, 2: 7, 3: unit, 4: unit}
	total := 0
	for _, r := range text {
		total += cost[utf8.RuneLen(r)]
	}
	return (total + unit - 1) / unit
}

// Estimate is the cost of a request whose reply fills its cap. Hidden reasoning comes on top.
func Estimate(r Request) Usage {
	const framing = 12 // the role marks of a message and its reply
	input := EstimateTokens(r.System) + EstimateTokens(r.User) + framing
	for _, turn := range r.History {
		input += EstimateTokens(turn.User) + EstimateTokens(turn.Assistant) + framing
	}
	return Usage{Calls: 1, InputTokens: input, OutputTokens: r.outputTokens()}
}

// Budget limits what a run pays for. Once a call does not fit, no other is sent, but stored replies are still served.
type Budget struct {
	calls, tokens int

	mu        sync.Mutex
	settled   *sync.Cond
	committed Usage // spent, plus the most that the calls in flight can cost
	inFlight  int
	exhausted bool
}

// NewBudget allows so many calls and tokens; 0 means no limit.
func NewBudget(calls, tokens int) *Budget {
	b := &Budget{calls: calls, tokens: tokens}
	b.settled = sync.NewCond(&b.mu)
	return b
}

// Exhausted reports whether a call has been turned away.
func (b *Budget) Exhausted() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.exhausted
}

func (b *Budget) reserve(most Usage) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for !b.exhausted {
		after := b.committed.Plus(most)
		switch {
		case (b.calls == 0 || after.Calls <= b.calls) && (b.tokens == 0 || after.Tokens() <= b.tokens):
			b.committed = after
			b.inFlight++
			return true
		case b.inFlight > 0:
			b.settled.Wait() // They may cost less than was reserved.
		default:
			b.exhausted = true
		}
	}
	return false
}

func (b *Budget) settle(reserved, spent Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.committed = b.committed.Plus(spent).Plus(Usage{-reserved.Calls, -reserved.InputTokens, -reserved.OutputTokens})
	b.inFlight--
	b.settled.Broadcast()
}
