package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/crawl/snapshot"
	"kgaudit/crawl/testenv"
	"kgaudit/explore"
	"kgaudit/explore/walk"
)

//go:embed queries.txt
var queriesText string

// querySite is a real site with what people might search it for.
type querySite struct {
	name, origin string
	queries      []searchQuery
}

type searchQuery struct {
	text string
	// pages matches the paths of the pages that answer it. It is nil if none does.
	pages *regexp.Regexp
}

func querySites() (sites []querySite) {
	for line := range strings.Lines(queriesText) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			name, origin, _ := strings.Cut(strings.Trim(line, "[]"), " ")
			sites = append(sites, querySite{name: name, origin: origin})
		} else if text, pages, ok := strings.Cut(line, " => "); ok {
			q := searchQuery{text: text}
			if pages != "-" {
				ends := strings.NewReplacer(" ", "|", `\*`, ".*").Replace(regexp.QuoteMeta(pages))
				q.pages = regexp.MustCompile("(^|/)(" + ends + ")/?$")
			}
			site := &sites[len(sites)-1]
			site.queries = append(site.queries, q)
		}
	}
	return sites
}

type queryScore struct{ right, wrong, answerable, baited, unanswerable int }

func queriesCommand() *cobra.Command {
	var only, audits string
	command := &cobra.Command{
		Use:     "queries",
		Short:   "Measure the guided walk on search queries for the real sites",
		Example: "  KGAUDIT_TESTDATA=testdata go run ./cmd/bench queries --only development",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if audits == "" {
				var err error
				if audits, err = os.MkdirTemp("", "kgaudit-queries"); err != nil {
					return err
				}
				defer os.RemoveAll(audits)
				if err := auditQuerySites(audits); err != nil {
					return err
				}
			}
			return reportQueries(command.OutOrStdout(), command.ErrOrStderr(), audits, only)
		},
	}
	command.Flags().StringVar(&only, "only", "", "report one `half`, development or held-out, and list its misses")
	command.Flags().StringVar(&audits, "audits", "", "read each site's audit from this `folder`, under the site's name")
	return command
}

func auditQuerySites(folder string) error {
	if err := build(".", folder, "./cmd/kgaudit"); err != nil {
		return err
	}
	for _, site := range querySites() {
		archive, err := testData("sites/" + site.name + ".tar.zst")
		if err != nil {
			return err
		}
		root, err := testenv.Unpack(archive)
		if err != nil {
			return err
		}
		audit := exec.Command(filepath.Join(folder, "kgaudit"), "audit", root, "--origin", site.origin, "-o", filepath.Join(folder, site.name))
		if printed, err := audit.CombinedOutput(); err != nil {
			return fmt.Errorf("the audit of %s: %w\n%s", site.name, err, printed)
		}
	}
	return nil
}

func reportQueries(out, misses io.Writer, audits, only string) error {
	var scores [2]queryScore
	for _, s := range querySites() {
		snap, err := snapshot.Load(filepath.Join(audits, s.name))
		if err != nil {
			return err
		}
		site := explore.Open(snap)
		for i, q := range s.queries {
			probe := site.Walker().Run(q.text, walk.Guided, walk.DefaultHops)
			var page string
			if probe.Stop == walk.Answered {
				address, err := url.Parse(site.Graph.Entities[probe.Answer.Entity].URL)
				if err != nil {
					return err
				}
				page = cmp.Or(address.Path, "/")
			}
			if !scores[i%2].add(q, page) && only == askHalves[i%2] {
				fmt.Fprintf(misses, "%s: %s\n    want %v, got %s %s %.60q\n", s.name, q.text, q.pages, probe.Stop, page, probe.Answer.Text)
			}
		}
	}
	fmt.Fprintln(out, "| Half | Answered from the right page | From another page | Unanswerable, yet answered |\n|---|--:|--:|--:|")
	for half, s := range scores {
		if only == "" || only == askHalves[half] {
			fmt.Fprintf(out, "| %s | %d of %d | %d | %d of %d |\n", askHalves[half], s.right, s.answerable, s.wrong, s.baited, s.unanswerable)
		}
	}
	return nil
}

// add scores the page that a query was answered from, if any, and reports whether it is right.
func (s *queryScore) add(q searchQuery, page string) bool {
	if q.pages == nil {
		if s.unanswerable++; page != "" {
			s.baited++
		}
		return page == ""
	}
	s.answerable++
	right := q.pages.MatchString(page)
	if right {
		s.right++
	} else if page != "" {
		s.wrong++
	}
	return right
}
