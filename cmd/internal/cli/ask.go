package cli

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
)

func askCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ask DIR [QUESTION]",
		Short: "Answer a question from an audit's graph",
		Long: "Answer a question from an audit's graph, with the evidence: a fact, a chain of\n" +
			"facts, an exact count, a list, a connection, the hubs or the contradictions.\n" +
			"With no question, read one a line from standard input.",
		Example: `  kgaudit ask before "How many products have no brand?"
  kgaudit ask before "Which author wrote the most articles in 2024?" --json`,
		// A question need not be in quotes.
		Args:    func(command *cobra.Command, args []string) error { return takes(1)(command, args[:min(len(args), 1)]) },
		PreRunE: firstIsAudit,
	}
	asJSON := command.Flags().Bool("json", false, "write each reply as one line of JSON")
	loop := newLoopSettings(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		question := strings.TrimSpace(strings.Join(args[1:], " "))
		if len(args) > 1 && question == "" {
			return job.Usage(errors.New("the question is empty: give one, or leave it out to get a prompt"))
		}
		site, err := folder.ReadSite(args[0])
		if err != nil {
			return err
		}
		asker, err := loop.answerer(command, args[0], site)
		if err != nil {
			return err
		}
		ctx, out := command.Context(), command.OutOrStdout()
		answer := func(question string) error {
			reply, err := asker(ctx, question)
			if err != nil {
				return err
			}
			if !*asJSON {
				return reply.WriteText(out)
			}
			text, err := json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
			if err == nil {
				_, err = fmt.Fprintf(out, "%s\n", text)
			}
			return err
		}
		if question != "" {
			return answer(question)
		}
		return prompt(ctx, command.InOrStdin(), command.ErrOrStderr(), answer)
	}
	return command
}

// prompt answers a question a line, until the input ends or the user leaves.
func prompt(ctx context.Context, in io.Reader, hints io.Writer, answer func(question string) error) error {
	fmt.Fprintln(hints, `Ask a question, such as "How many products have no brand?". Type exit to leave.`)
	lines := bufio.NewScanner(in)
	scanned := make(chan bool, 1)
	for {
		fmt.Fprint(hints, "\n> ")
		// A read cannot be cancelled, so Ctrl-C is waited for beside it.
		go func() { scanned <- lines.Scan() }()
		select {
		case <-ctx.Done():
			return nil
		case more := <-scanned:
			if !more {
				fmt.Fprintln(hints)
				return lines.Err()
			}
		}
		switch question := strings.Trim(lines.Text(), " \t\ufeff"); question {
		case "":
		case "exit", "quit":
			return nil
		default:
			if err := answer(question); err != nil {
				return err
			}
		}
	}
}
