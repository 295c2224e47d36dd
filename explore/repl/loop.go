// Package repl is the recursive loop. A model answers a question by writing short
// programs against the views, and may hand pieces of text to further calls of itself.
package repl

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"kgaudit/explore/ask"
	"kgaudit/explore/llm"
	"kgaudit/explore/memory"
	"kgaudit/explore/repl/sandbox"
	"kgaudit/explore/views"
	"kgaudit/explore/walk"
)

// Limits bound the work on one question.
type Limits struct {
	Turns, SubCalls int
	// ReplyTokens caps each of the model's turns.
	ReplyTokens int
	// ViewCalls and ViewTime are for each program.
	ViewCalls int
	ViewTime  time.Duration
	Program   sandbox.Limits
}

// DefaultLimits returns the usual limits.
func DefaultLimits() Limits {
	return Limits{
		Turns: 8, SubCalls: 16, ReplyTokens: 700, ViewCalls: 500, ViewTime: 30 * time.Second,
		Program: sandbox.Limits{Steps: 1_000_000, Time: 10 * time.Second, Memory: 256 << 20, Output: 4000},
	}
}

// Loop is a model and what it may work with.
type Loop struct {
	Views  *views.Views
	Client *llm.Client
	Limits Limits
	// Memory may be nil.
	Memory  *memory.Memory
	Recipes []string
	// NoCard leaves the sense card and the statistics out of the context.
	NoCard bool
	// OnTurn, if set, hears of each turn as it ends.
	OnTurn func(number int, turn Turn)
}

// Turn is one reply of the model, and what came of it.
type Turn struct {
	Reply, Program string
	// Calls names the functions that the program called, in order.
	Calls    []string
	SubCalls []SubCall
	// Feedback is what the model was told.
	Feedback string
}

// SubCall is a question that a program put to the model.
type SubCall struct{ Prompt, Reply string }

// session is the state of one question.
type session struct {
	*Loop
	*Trajectory
	tools  []views.Tool
	ledger ledger
	turn   *Turn
	// viewCalls and viewTime are spent by the running program.
	viewCalls int
	viewTime  time.Duration
	subCalls  int
	// looked is set once a view has answered, and seen once the model has then been shown some output.
	looked, seen bool
	// offered is the running program's final answer, and corrected is set once one has been sent back.
	offered   *string
	corrected bool
}

// Ask works on a question until the model gives a final answer or a limit is reached. The trajectory is never nil.
func (l *Loop) Ask(ctx context.Context, question string) (*Trajectory, error) {
	s := &session{Loop: l, Trajectory: &Trajectory{Model: l.Client.Model()}}
	s.Reply = ask.Reply{Question: question, Stop: walk.Budget, Answer: noAnswer, Note: fmt.Sprintf("The model gave no final answer in %d turns.", l.Limits.Turns)}
	s.tools = s.functions()
	var names []string
	for _, tool := range s.tools {
		names = append(names, tool.Name)
	}
	box := sandbox.New(l.Limits.Program, names)
	defer box.Close()

	s.Context = s.layers()
	request := llm.Request{System: instructions(s.tools), History: example(), User: opening(s.Context, question), MaxTokens: l.Limits.ReplyTokens}
	for left := l.Limits.Turns - 1; left >= 0; left-- {
		reply, err := l.Client.Chat(ctx, request)
		if err == nil && reply.Outcome == llm.Failed {
			err = fmt.Errorf("the model did not answer: %s", reply.Detail)
		}
		if err != nil {
			s.Reply.Note = "The run broke off: " + err.Error()
			return s.Trajectory, err
		}
		s.Usage = s.Usage.Plus(reply.Usage)
		if reply.Outcome == llm.OverBudget || reply.Outcome == llm.Refused {
			s.Reply.Note = "The budget for model calls ran out."
			if reply.Outcome == llm.Refused {
				s.Reply.Stop, s.Reply.Note = walk.DeadEnd, "The model refused."
			}
			return s.Trajectory, nil
		}
		done, err := s.take(ctx, box, reply, left)
		s.Turns = append(s.Turns, *s.turn)
		if l.OnTurn != nil {
			l.OnTurn(len(s.Turns), *s.turn)
		}
		if done || err != nil {
			s.packets = packets(s.Reply.Evidence)
			return s.Trajectory, err
		}
		request.History = append(request.History, llm.Turn{User: request.User, Assistant: s.turn.said()})
		request.User = fmt.Sprintf("%s\n\nQuestion: %s\nTurns left: %d. %s", s.turn.Feedback, question, left, s.nextStep(left))
	}
	if !s.corrected {
		s.fault = "it ran out of turns"
	}
	return s.Trajectory, nil
}

func (s *session) nextStep(left int) string {
	switch {
	case !s.seen:
		return "Write a program that prints what a function returns."
	case left == 1:
		return "Call final now."
	}
	return mayAnswer
}

// said is the turn as the model is reminded of it. Whatever followed its program, such as imagined output, is left out.
func (t *Turn) said() string {
	if t.Program != "" {
		return fenced(t.Program)
	}
	return fmt.Sprintf("%.300s\n(no program)", t.Reply)
}

// take runs the program in a reply, and reports whether the question is settled.
func (s *session) take(ctx context.Context, box *sandbox.Sandbox, reply llm.Reply, left int) (done bool, err error) {
	s.turn = &Turn{Reply: reply.Text}
	var more bool
	if s.turn.Program, more = programIn(reply.Text, reply.Outcome == llm.Cut); s.turn.Program == "" {
		s.turn.Feedback = "Your reply held no whole program. Reply with a short one in a ```python block."
		return false, nil
	}
	s.viewCalls, s.viewTime, s.offered = 0, 0, nil
	outcome, err := box.Run(ctx, s.turn.Program, func(call sandbox.Call) ([]byte, error) { return s.serve(ctx, call) })
	if err != nil {
		return false, err
	}
	var feedback []string
	if outcome.Output != "" {
		feedback = append(feedback, "Output:\n"+outcome.Output)
	}
	switch {
	case s.offered != nil:
		objection := s.conclude(*s.offered)
		if done = objection == "" || s.corrected || left == 0; !done {
			s.corrected, feedback = true, append(feedback, objection)
		}
	case outcome.Error != "":
		feedback = append(feedback, "Error: "+outcome.Error)
	case outcome.Output == "":
		feedback = append(feedback, "The program printed nothing.")
	}
	if more && !done {
		feedback = append(feedback, "Only your first block was run.")
	}
	s.seen = s.seen || s.looked && outcome.Output != ""
	s.turn.Feedback = strings.Join(feedback, "\n")
	return done, nil
}

var (
	fencePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?ms)^([ \t]*)```[\\w ]*\n(.*?)\n?[ \t]*```[ \t]*$")
	})
	// barePattern is how a program starts that a model sent with no fence.
	barePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z_]\w*(\(| = )`) })
)

// programIn returns a reply's first block of code, and whether there are more.
func programIn(reply string, cut bool) (program string, more bool) {
	reply = strings.ReplaceAll(reply, "\r\n", "\n")
	blocks := fencePattern().FindAllStringSubmatch(reply, 2)
	if len(blocks) == 0 {
		if !cut && barePattern().MatchString(reply) {
			return reply, false
		}
		return "", false
	}
	// A block inside a list is indented as a whole.
	indent, code := blocks[0][1], blocks[0][2]
	return strings.TrimSpace(strings.ReplaceAll("\n"+code, "\n"+indent, "\n")), len(blocks) > 1
}
