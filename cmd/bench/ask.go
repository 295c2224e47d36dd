package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"kgaudit/crawl/snapshot"
	"kgaudit/explore"
	"kgaudit/explore/ask"
	"kgaudit/explore/walk"
)

// askQuestions is how many answerable questions each half has.
const askQuestions = 500

var askHalves = []string{"development", "held-out"}

func askCommand() *cobra.Command {
	var only string
	var seed uint64
	command := &cobra.Command{
		Use:     "ask",
		Short:   "Measure exact counts on generated questions over 1,000 records",
		Example: "  go run ./cmd/bench ask\n  go run ./cmd/bench ask --only development",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := command.OutOrStdout()
			fmt.Fprintln(out, "| Wordings | Exact | Declined | Wrong | Unanswerable declined | Median | 95th percentile |\n|---|--:|--:|--:|--:|--:|--:|")
			for half, name := range askHalves {
				misses := io.Discard
				if only == name {
					misses = command.ErrOrStderr()
				} else if only != "" {
					continue
				}
				s, err := scoreAsk(command.Context(), half, seed, misses)
				if err != nil {
					return err
				}
				milliseconds := func(percentile int) float64 { return s.times[len(s.times)*percentile/100].Seconds() * 1000 }
				fmt.Fprintf(out, "| %s | %d of %d (%.1f%%) | %d | %d | %d of %d | %.3f ms | %.3f ms |\n", name, s.exact, askQuestions,
					100*float64(s.exact)/askQuestions, s.declined, s.wrong, s.rightlyDeclined, s.unanswerable, milliseconds(50), milliseconds(95))
			}
			return nil
		},
	}
	command.Flags().StringVar(&only, "only", "", "run one `half`, development or held-out, and list its misses")
	command.Flags().Uint64Var(&seed, "seed", 1, "seed of the records and questions")
	return command
}

type askScore struct {
	exact, declined, wrong        int
	unanswerable, rightlyDeclined int
	// times holds those of the answerable questions, sorted. Each question is asked once.
	times []time.Duration
}

func scoreAsk(ctx context.Context, half int, seed uint64, misses io.Writer) (askScore, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	snap := &snapshot.Snapshot{Kind: snapshot.Site, Origin: "https://example.com"}
	domains := askDomains()
	records := make([][]record, len(domains))
	for i, d := range domains {
		records[i] = d.records(random)
		if err := d.publish(snap, records[i]); err != nil {
			return askScore{}, err
		}
	}
	asker, wordings := ask.New(explore.Open(snap)), wordingsOf(half)
	var score askScore
	for i := 0; len(score.times) < askQuestions; i++ {
		w, d := wordings[i%len(wordings)], random.IntN(len(domains))
		if w.task == "price" {
			d = slices.IndexFunc(domains, func(d domain) bool { return d.priced })
		}
		question, want := draw{random, half}.question(w, domains[d], records[d])
		started := time.Now()
		reply := asker.Ask(ctx, question)
		if want != nil {
			score.times = append(score.times, time.Since(started))
		}
		if !score.add(reply, want) {
			fmt.Fprintf(misses, "%s\n    want %q, got: %s\n", question, want, reply.Answer)
		}
	}
	slices.Sort(score.times)
	return score, nil
}

// add scores a reply and reports whether it is right.
func (s *askScore) add(reply ask.Reply, want []string) bool {
	answered := reply.Stop == walk.Answered
	switch {
	case want == nil:
		if s.unanswerable++; !answered {
			s.rightlyDeclined++
		}
		return !answered
	case !answered:
		s.declined++
	case slices.Equal(slices.Sorted(slices.Values(reply.Values)), want):
		s.exact++
		return true
	default:
		s.wrong++
	}
	return false
}
