package repl

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"kgaudit/explore/ask"
	"kgaudit/explore/content"
	"kgaudit/explore/judge"
	"kgaudit/explore/llm"
	"kgaudit/explore/memory"
	"kgaudit/jsonld/inert"
)

// Trajectory is the record of one question.
type Trajectory struct {
	Model, Context string
	Turns          []Turn
	Reply          ask.Reply
	// Claims are those of the model's last final answer, the unsupported included.
	Claims []judge.Claim
	// Usage is that of the turns and their sub-calls.
	Usage llm.Usage
	// Learning is nil unless Learn judged the run.
	Learning *memory.Learning

	shown   []*memory.Strategy
	packets []string
	fault   string
}

// Learn has the loop's memory, if it has one, learn from a run. A run that the budget or a refusal cut short teaches nothing.
func (l *Loop) Learn(ctx context.Context, t *Trajectory) error {
	if l.Memory == nil || t.fault == "" && t.Claims == nil {
		return nil
	}
	run := memory.Run{Question: t.Reply.Question, Answer: t.Reply.Answer, Evidence: t.packets, Fault: t.fault, Shown: t.shown}
	for _, turn := range t.Turns {
		run.Turns = append(run.Turns, content.Clip(turn.Program, 300)+"\n"+content.Clip(turn.Feedback, 300))
	}
	if len(run.Turns) > 10 {
		run.Turns = slices.Delete(run.Turns, 3, len(run.Turns)-7)
	}
	learning, err := l.Memory.Learn(ctx, l.Client, run)
	if learning.Judged {
		t.Learning = &learning
	}
	return err
}

// WriteMarkdown writes the record. All text from the site, the user or the model stands in indented blocks, where it
// can be neither markup nor a terminal's command.
func (t *Trajectory) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	block := func(heading, text string) {
		if text == "" {
			return
		}
		fmt.Fprintf(&out, "%s\n\n", heading)
		for line := range strings.SplitSeq(text, "\n") {
			fmt.Fprintf(&out, "    %s\n", inert.Line(strings.ReplaceAll(line, "\t", "    ")))
		}
		out.WriteString("\n")
	}
	block("# Question", t.Reply.Question)
	block("## Answer", strings.TrimSpace(t.Reply.Answer+"\n"+t.Reply.Note))
	block("## Run", fmt.Sprintf("model %s; stop %s; %d turns; %d calls; %d tokens", t.Model, t.Reply.Stop, len(t.Turns), t.Usage.Calls, t.Usage.Tokens()))
	block("## Context", t.Context)
	for i, turn := range t.Turns {
		fmt.Fprintf(&out, "## Turn %d\n\n", i+1)
		block("The model wrote:", turn.Reply)
		for _, call := range turn.SubCalls {
			block("Its program asked:", call.Prompt)
			block("The reply was:", call.Reply)
		}
		block("It was told:", turn.Feedback)
	}
	var claims []string
	for _, claim := range t.Claims {
		if claim.Supported {
			claims = append(claims, "kept: "+claim.Text)
		} else {
			claims = append(claims, fmt.Sprintf("dropped: %s (%s)", claim.Text, claim.Reason))
		}
	}
	block("## Claims", strings.Join(claims, "\n"))
	block("## Evidence", strings.Join(t.packets, "\n"))
	if l := t.Learning; l != nil {
		block("## Memory", fmt.Sprintf("success: %t (%s)\nnew lessons: %q\nmerged lessons: %q", l.Success, l.Reason, l.Added, l.Merged))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
