package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/model"
	"kgaudit/explore/memory"
	"kgaudit/explore/repl"
	"kgaudit/explore/views"
	"kgaudit/explore/walk"
)

// loopQuestions are about the demo's shop, each with a text that a right answer holds.
var loopQuestions = [][2]string{
	{"What is the brand of Cloud Ladder Oolong?", "Harrow Lane"},
	{"How many products are there?", "8"},
	{"Which glossary is Withering in?", "Tea Words"},
	{"Who publishes Cold Brewing Overnight?", "Harrow Lane"},
}

func loopCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "loop DEMO",
		Short: "Count a model's turns with and without the sense card and memory",
		Example: `  kgaudit demo -o demo
  go run ./cmd/bench loop demo --model smollm2 --model-url http://127.0.0.1:8080/v1`,
		Args: cobra.ExactArgs(1),
	}
	flags := command.Flags()
	settings := model.NewSettings(flags, "measure the model `NAME`")
	limits := repl.DefaultLimits()
	flags.IntVar(&limits.Turns, "turns", 3, "allow `N` turns")
	flags.IntVar(&limits.ReplyTokens, "reply-tokens", 40, "cut each turn at `N` tokens")
	flags.IntVar(&limits.Program.Output, "output", 1000, "cut each program's output at `N` bytes")
	count := flags.Int("questions", len(loopQuestions), "ask the first `N` questions")
	learn := flags.Bool("learn", false, "let the memory learn from each run, which takes two more calls")
	keep := flags.String("trajectories", "", "write each run's record into `FOLDER`")
	command.RunE = func(command *cobra.Command, args []string) error {
		session, err := settings.Open()
		if err != nil || session == nil {
			return errors.Join(err, errors.New("name a model with --model"))
		}
		site, err := folder.ReadSite(args[0])
		if err != nil {
			return err
		}
		run := loopRun{out: command.OutOrStdout(), learn: *learn, keep: *keep}
		fmt.Fprintf(run.out, "%-16s %-9s %5s %7s %6s  %s\n", "context", "stop", "turns", "tokens", "right", "question")
		remembered := memory.New()
		for number := range min(*count, len(loopQuestions)) {
			for _, arm := range []struct {
				name string
				loop repl.Loop
			}{{"nothing", repl.Loop{NoCard: true}}, {"card", repl.Loop{}}, {"card-and-memory", repl.Loop{Memory: remembered}}} {
				arm.loop.Views, arm.loop.Client, arm.loop.Limits = views.New(site, nil), session.Client, limits
				if err := run.ask(command.Context(), arm.name, &arm.loop, number); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return command
}

type loopRun struct {
	out   io.Writer
	learn bool
	keep  string
}

func (r loopRun) ask(ctx context.Context, arm string, loop *repl.Loop, number int) error {
	question, expected := loopQuestions[number][0], loopQuestions[number][1]
	t, err := loop.Ask(ctx, question)
	if err == nil && r.learn {
		err = loop.Learn(ctx, t)
	}
	if err != nil {
		return err
	}
	right := t.Reply.Stop == walk.Answered && strings.Contains(t.Reply.Answer, expected)
	fmt.Fprintf(r.out, "%-16s %-9s %5d %7d %6t  %s\n", arm, t.Reply.Stop, len(t.Turns), t.Usage.Tokens(), right, question)
	if r.keep == "" {
		return nil
	}
	var text strings.Builder
	return errors.Join(t.WriteMarkdown(&text), os.MkdirAll(r.keep, 0o755),
		os.WriteFile(filepath.Join(r.keep, fmt.Sprintf("%d-%s.md", number+1, arm)), []byte(text.String()), 0o644))
}
