package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/job"
	"kgaudit/cmd/internal/model"
	"kgaudit/explore"
	"kgaudit/explore/ask"
	"kgaudit/explore/memory"
	"kgaudit/explore/repl"
)

// The subfolders of an audit that ask writes, and nothing else reads.
const (
	memoryFolder     = "memory"
	trajectoryFolder = "trajectories"
)

// loopSettings are the flags of ask that set up the recursive loop.
type loopSettings struct {
	model           *model.Settings
	limits          repl.Limits
	mounts          []string
	recipes, memory string
	noMemory        bool
}

func newLoopSettings(command *cobra.Command) *loopSettings {
	flags := command.Flags()
	s := &loopSettings{model: model.NewSettings(flags, "have the model `NAME` work out the answer"), limits: repl.DefaultLimits()}
	flags.IntVar(&s.limits.Turns, "turns", s.limits.Turns, "give the model at most `N` turns")
	flags.IntVar(&s.limits.SubCalls, "sub-calls", s.limits.SubCalls, "let its programs put at most `N` questions to the model")
	flags.StringArrayVar(&s.mounts, "mount", nil, mountUsage)
	flags.StringVar(&s.recipes, "recipes", "", "give the model the advice in `FILE`, a recipe a paragraph")
	flags.StringVar(&s.memory, "memory", "", "keep what the model learns under `FOLDER`, apart for each site (default DIR/"+memoryFolder+")")
	flags.BoolVar(&s.noMemory, "no-memory", false, "neither use nor keep a memory")
	return s
}

type answerer func(ctx context.Context, question string) (ask.Reply, error)

// answerer returns what answers questions about the audit in dir: the loop if a model is named, and otherwise the rules.
func (s *loopSettings) answerer(command *cobra.Command, dir string, site *explore.Site) (answerer, error) {
	session, err := s.model.Open()
	if err != nil {
		return nil, job.Usage(err)
	}
	if session == nil {
		for _, name := range []string{"turns", "sub-calls", "mount", "recipes", "memory"} {
			if command.Flags().Changed(name) {
				return nil, job.Usage(fmt.Errorf("--%s needs --model", name))
			}
		}
		asker := ask.New(site)
		return func(ctx context.Context, question string) (ask.Reply, error) {
			return asker.Ask(ctx, question), ctx.Err()
		}, nil
	}
	loop, err := s.loop(session, site)
	if err != nil {
		return nil, job.Usage(err)
	}
	progress := command.ErrOrStderr()
	loop.OnTurn = func(number int, turn repl.Turn) {
		fmt.Fprintf(progress, "Turn %d: %s\n", number, cmp.Or(strings.Join(turn.Calls[:min(len(turn.Calls), 8)], ", "), "no calls"))
	}
	return func(ctx context.Context, question string) (ask.Reply, error) {
		// An answer that was paid for is given even if it cannot be learnt from or recorded.
		warn := func(what string, err error) {
			if err != nil && ctx.Err() == nil {
				fmt.Fprintf(progress, "Could not %s: %s\n", what, printable(err.Error()))
			}
		}
		if !s.noMemory {
			if loop.Memory, err = memory.Open(ctx, cmp.Or(s.memory, filepath.Join(dir, memoryFolder)), site.Snapshot); err != nil {
				return ask.Reply{}, fmt.Errorf("cannot open the memory, which --no-memory does without: %w", err)
			}
			defer func() { warn("save the memory", loop.Memory.Close()) }()
		}
		trajectory, err := loop.Ask(ctx, question)
		if err == nil {
			warn("learn from the run", loop.Learn(ctx, trajectory))
		}
		if len(trajectory.Turns) > 0 {
			warn("save the trajectory", saveTrajectory(filepath.Join(dir, trajectoryFolder), trajectory, progress))
		}
		return trajectory.Reply, err
	}, nil
}

func (s *loopSettings) loop(session *model.Session, site *explore.Site) (loop *repl.Loop, err error) {
	switch {
	case s.limits.Turns < 2:
		return nil, errors.New("--turns must be at least 2: one to look and one to answer")
	case s.limits.SubCalls < 0:
		return nil, errors.New("--sub-calls cannot be negative")
	case s.noMemory && s.memory != "":
		return nil, errors.New("give --memory or --no-memory, not both")
	}
	loop = &repl.Loop{Client: session.Client, Limits: s.limits}
	if s.recipes != "" {
		if loop.Recipes, err = repl.ReadRecipes(s.recipes); err != nil {
			return nil, fmt.Errorf("--recipes: %w", err)
		}
	}
	if loop.Views, err = openViews(site, s.mounts); err != nil {
		return nil, err
	}
	return loop, session.Client.Ready()
}

func saveTrajectory(dir string, trajectory *repl.Trajectory, progress io.Writer) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, time.Now().Format("2006-01-02-150405")+"-*.md")
	if err != nil {
		return err
	}
	if err := errors.Join(trajectory.WriteMarkdown(file), file.Close()); err != nil {
		return err
	}
	fmt.Fprintln(progress, "Trajectory:", printable(file.Name()))
	return nil
}
