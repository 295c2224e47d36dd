package repl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kgaudit/explore/llm"
	"kgaudit/explore/memory"
	"kgaudit/explore/repl/sandbox"
	"kgaudit/explore/views"
	"kgaudit/jsonld/rdf"
)

const maxPromptBytes = 12_000

func (s *session) functions() []views.Tool {
	tools := append(s.Views.Tools(),
		views.NewTool("llm_query", "Ask a model about text that you put in the prompt. A list of prompts runs in parallel and gives a list.", s.llmQuery),
		views.NewTool("final", "Give the answer.", s.final))
	if s.Memory != nil {
		tools = append(tools, s.memoryFunctions()...)
	}
	return tools
}

// serve answers a program's call, and records what the result shows of the graph.
func (s *session) serve(ctx context.Context, call sandbox.Call) ([]byte, error) {
	if s.viewCalls++; s.viewCalls > s.Limits.ViewCalls || s.viewTime > s.Limits.ViewTime {
		return nil, fmt.Errorf("a program may make %d calls, which may take %s in all", s.Limits.ViewCalls, s.Limits.ViewTime)
	}
	s.turn.Calls = append(s.turn.Calls, call.Function)
	at := slices.IndexFunc(s.tools, func(tool views.Tool) bool { return tool.Name == call.Function })
	arguments, err := bind(s.tools[at], call)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	result, evidence, err := s.tools[at].Call(ctx, arguments)
	if call.Function != "llm_query" {
		s.viewTime += time.Since(began)
	}
	// A search that finds nothing is a look too.
	s.looked = s.looked || err == nil && call.Function != "llm_query" && !strings.HasPrefix(call.Function, "mem_")
	s.ledger.add(evidence)
	return result, err
}

// bind names a call's arguments. A result stands for its handle, and a hit for its IRI.
func bind(tool views.Tool, call sandbox.Call) ([]byte, error) {
	parameters := tool.Parameters()
	if len(call.Positional) > len(parameters) {
		return nil, fmt.Errorf("too many arguments: call it as %s", tool.Signature())
	}
	for i, value := range call.Positional {
		call.Named[parameters[i].Name] = value
	}
	for name, value := range call.Named {
		var record struct{ Handle, IRI string }
		if json.Unmarshal(value, &record) == nil && record.Handle+record.IRI != "" {
			call.Named[name], _ = json.Marshal(cmp.Or(record.Handle, record.IRI))
		}
	}
	return json.Marshal(call.Named)
}

type finalArguments struct {
	Answer any `json:"answer"`
}

var errAnswered = errors.New("answered")

// final ends the program by its error, which Starlark cannot catch.
func (s *session) final(_ context.Context, in finalArguments) (struct{}, error) {
	if !s.seen {
		return struct{}{}, errors.New("you have not seen the graph yet. Print what a function returns, and answer in a later reply")
	}
	var answer string
	switch value := in.Answer.(type) {
	case string:
		answer = strings.TrimSpace(value)
	case float64:
		text, _ := json.Marshal(value)
		answer = string(text)
	}
	if answer == "" || len(answer) > s.Limits.Program.Output {
		return struct{}{}, fmt.Errorf("the answer must be text, of at most %d bytes", s.Limits.Program.Output)
	}
	s.offered = &answer
	return struct{}{}, errAnswered
}

type promptArguments struct {
	// Prompt is a string or a list of them.
	Prompt any `json:"prompt"`
}

// llmQuery's replies are no evidence: only what the views returned is.
func (s *session) llmQuery(ctx context.Context, in promptArguments) (any, error) {
	prompts, several := in.Prompt.([]any)
	if !several {
		prompts = []any{in.Prompt}
	}
	if left := s.Limits.SubCalls - s.subCalls; len(prompts) > left {
		return nil, fmt.Errorf("only %d of the %d calls for this question are left", left, s.Limits.SubCalls)
	}
	texts := make([]string, len(prompts))
	for i, prompt := range prompts {
		if texts[i], _ = prompt.(string); texts[i] == "" || len(texts[i]) > maxPromptBytes {
			return nil, fmt.Errorf("a prompt must be text, of at most %d bytes", maxPromptBytes)
		}
	}
	s.subCalls += len(prompts)
	replies := make([]llm.Reply, len(prompts))
	group, ctx := errgroup.WithContext(ctx)
	for i, text := range texts {
		group.Go(func() (err error) {
			replies[i], err = s.Client.Chat(ctx, llm.Request{System: "Answer briefly, from the text that you are given and nothing else.", User: text, MaxTokens: 300})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	answers := make([]string, len(replies))
	for i, reply := range replies {
		if answers[i] = reply.Text; reply.Outcome != llm.OK {
			answers[i] = strings.TrimSpace(fmt.Sprintf("%s [no whole reply: %s]", reply.Text, reply.Outcome))
		}
		s.Usage = s.Usage.Plus(reply.Usage)
		s.turn.SubCalls = append(s.turn.SubCalls, SubCall{texts[i], answers[i]})
	}
	if several {
		return answers, nil
	}
	return answers[0], nil
}

type (
	addArguments struct {
		Subject   string `json:"subject"`
		Predicate string `json:"predicate"`
		Object    string `json:"object"`
		Reason    string `json:"reason,omitempty"`
		Scratch   string `json:"scratch,omitempty"`
	}
	retractArguments struct {
		Subject   string `json:"subject"`
		Predicate string `json:"predicate,omitempty"`
		Object    string `json:"object,omitempty"`
		Reason    string `json:"reason,omitempty"`
	}
	scratchArguments struct {
		Scratch string `json:"scratch"`
	}
)

// statement reads a fact as a program gives it. An empty part is the zero Term.
func statement(subject, predicate, object string) rdf.Statement {
	var terms [3]rdf.Term
	for i, text := range []string{subject, predicate, object} {
		if text != "" {
			terms[i] = views.ParseNode(text)
		}
	}
	isNode := terms[2].Kind == rdf.Blank || strings.Contains(terms[2].Value, "://") && terms[2].WellFormed()
	if object != "" && !isNode {
		terms[2] = rdf.NewString(object)
	}
	return rdf.Statement{Subject: terms[0], Predicate: terms[1], Object: terms[2]}
}

func (s *session) memoryFunctions() []views.Tool {
	dataset := s.Memory.Dataset
	cause := func(reason string) memory.Cause { return memory.Cause{Question: s.Reply.Question, Reason: reason} }
	return []views.Tool{
		views.NewTool("mem_add", "Keep a note for later questions, or put it in a named scratch graph. Notes are no evidence.",
			func(_ context.Context, in addArguments) (bool, error) {
				return dataset.Add(statement(in.Subject, in.Predicate, in.Object), in.Scratch, cause(in.Reason))
			}),
		views.NewTool("mem_retract", "Remove notes.", func(_ context.Context, in retractArguments) (int, error) {
			if in.Subject == "" {
				return 0, errors.New("give the subject of the notes")
			}
			return dataset.Retract(statement(in.Subject, in.Predicate, in.Object), cause(in.Reason)), nil
		}),
		views.NewTool("mem_promote", "Keep a scratch graph's notes.", func(_ context.Context, in scratchArguments) (int, error) {
			return dataset.Promote(in.Scratch, cause("promoted from "+in.Scratch))
		}),
		views.NewTool("mem_discard", "Drop a scratch graph.", func(_ context.Context, in scratchArguments) (int, error) {
			return dataset.Discard(in.Scratch), nil
		}),
		views.NewTool("mem_query", "SPARQL over the notes in GRAPH <"+memory.Namespace+"mem> and their log in <"+memory.Namespace+"prov>.",
			func(ctx context.Context, in views.QueryArguments) (views.Table, error) {
				return s.Views.QueryAside(ctx, in, dataset.Store())
			}),
	}
}
