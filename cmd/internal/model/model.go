// Package model holds the flags by which a command names a model, and opens its client.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"kgaudit/explore/llm"
)

// Settings name a model and limit what it may cost. Without a name, nothing is sent anywhere.
type Settings struct {
	Name, URL                 string
	BudgetCalls, BudgetTokens int
	Concurrency               int
}

// NewSettings declares the flags. purpose is the help of --model, and calls the model `NAME`.
func NewSettings(flags *pflag.FlagSet, purpose string) *Settings {
	s := &Settings{}
	s.Declare(flags, purpose)
	return s
}

// Declare is NewSettings for settings that are part of others.
func (s *Settings) Declare(flags *pflag.FlagSet, purpose string) {
	flags.StringVar(&s.Name, "model", "", purpose+", such as gemini-2.5-flash or ollama:llama3.2")
	flags.StringVar(&s.URL, "model-url", "", "reach the model at this OpenAI-compatible base `URL`, with the key in KGAUDIT_MODEL_KEY")
	flags.IntVar(&s.BudgetCalls, "budget-calls", 0, "pay for at most `N` model calls (default no limit)")
	flags.IntVar(&s.BudgetTokens, "budget-tokens", 0, "pay for at most `N` tokens (default no limit)")
	flags.IntVar(&s.Concurrency, "model-concurrency", 0, "keep `N` calls to a model in flight (default 8, or 2 for a local one)")
}

// Session is the models of one run. They share a budget and a store of replies.
type Session struct {
	// Client calls the model that --model names.
	Client *llm.Client
	Budget *llm.Budget
	Store  *llm.Store

	settings Settings
}

// Open checks the settings, and sends nothing. It returns nil if no model is named. Every error is the
// user's to mend. Replies stay in memory until Store.Attach gives them a folder.
func (s *Settings) Open() (*Session, error) {
	switch {
	case s.BudgetCalls < 0 || s.BudgetTokens < 0 || s.Concurrency < 0:
		return nil, errors.New("--budget-calls, --budget-tokens and --model-concurrency cannot be negative")
	case s.Name == "" && s.URL != "":
		return nil, errors.New("--model-url needs --model, the name of a model that is served there")
	case s.Name == "":
		return nil, nil
	}
	session := &Session{Budget: llm.NewBudget(s.BudgetCalls, s.BudgetTokens), Store: llm.NewStore(), settings: *s}
	var err error
	session.Client, err = session.Another("model", s.Name, s.URL)
	return session, err
}

// Cost words what calling a model takes, and says where the calls go.
func Cost(client *llm.Client, cost llm.Usage) string {
	return fmt.Sprintf("%d calls, %d tokens in and %d out, to %s at %s", cost.Calls, cost.InputTokens, cost.OutputTokens, client.Model(), client.URL())
}

// Another opens a model for a role such as "judge", whose key is in KGAUDIT_JUDGE_KEY. Without a URL of its
// own it is looked for beside the first model, unless its name says that another provider serves it.
func (s *Session) Another(role, name, url string) (*llm.Client, error) {
	name = cmp.Or(name, s.settings.Name)
	if provider := llm.NamedProvider(name); url == "" && (provider == "" || provider == llm.NamedProvider(s.settings.Name)) {
		url = s.settings.URL
	}
	key := os.Getenv("KGAUDIT_" + strings.ToUpper(role) + "_KEY")
	if url == s.settings.URL {
		if s.Client != nil && name == s.settings.Name {
			return s.Client, nil
		}
		key = cmp.Or(key, os.Getenv("KGAUDIT_MODEL_KEY"))
	}
	client, err := llm.New(llm.Config{Model: name, URL: url, Key: key, Concurrency: s.settings.Concurrency, Store: s.Store, Budget: s.Budget})
	if err != nil {
		return nil, fmt.Errorf("the %s: %w", role, err)
	}
	return client, nil
}
