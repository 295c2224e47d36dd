package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/jsonld"
	"kgaudit/jsonld/graph"
	"kgaudit/metrics"
	"kgaudit/metrics/check"
	"kgaudit/metrics/shape"
	"kgaudit/report"
)

// An exportFormat writes one view of the audit in a folder.
type exportFormat struct {
	name, holds string
	write       func(w io.Writer, dir string) error
}

func exportFormats() []exportFormat {
	return []exportFormat{
		statements("nquads", "the statements as extracted, one named graph a page"),
		statements("ntriples", "the same statements in one graph"),
		statements("turtle", "the same, as Turtle"),
		statements("jsonld", "the same, as JSON-LD"),
		{"graphml", "entities and links, for Gephi or yEd", fromGraph(graph.WriteGraphML)},
		{"entities", "every entity, as CSV", fromGraph(entitiesCSV)},
		{"links", "every link, as CSV", fromGraph(linksCSV)},
		{"findings", "every occurrence of every finding, as CSV", findingsCSV},
		{"probes", "every question in every mode, as CSV", probesCSV},
	}
}

func statements(format, holds string) exportFormat {
	return exportFormat{format, holds, func(w io.Writer, dir string) error {
		dataset, err := folder.ReadDataset(dir)
		if err != nil {
			return err
		}
		return jsonld.Export(w, dataset, format)
	}}
}

func fromGraph(write func(io.Writer, *graph.Graph) error) func(io.Writer, string) error {
	return func(w io.Writer, dir string) error {
		site, err := folder.ReadSite(dir)
		if err != nil {
			return err
		}
		return write(w, site.Graph)
	}
}

func findingsCSV(w io.Writer, dir string) error {
	result, err := folder.ReadResult(dir)
	if err != nil {
		return err
	}
	site, err := folder.ReadSite(dir)
	if err != nil {
		return err
	}
	check.InFull(site, result.Findings)
	return report.FindingsCSV(w, result)
}

func probesCSV(w io.Writer, dir string) error {
	result, err := folder.ReadResult(dir)
	if err != nil {
		return err
	}
	return report.ProbesCSV(w, result)
}

func entitiesCSV(w io.Writer, g *graph.Graph) error {
	structure := shape.Of(g)
	return report.CSV(w, []string{"iri", "name", "type", "url", "facts", "links", "hub", "dead_end"}, func(yield func([]string) bool) {
		for e := range graph.EntityID(len(g.Entities)) {
			row := metrics.NewAtlasEntity(g, structure, e)
			if !yield([]string{row.IRI, row.Name, row.Type, row.URL, strconv.Itoa(row.Facts), strconv.Itoa(row.Links), strconv.FormatBool(row.Hub), string(row.DeadEnd)}) {
				return
			}
		}
	})
}

func linksCSV(w io.Writer, g *graph.Graph) error {
	return report.CSV(w, []string{"from", "from_name", "property", "to", "to_name"}, func(yield func([]string) bool) {
		for _, link := range g.Links {
			from, to := &g.Entities[link.From], &g.Entities[link.To]
			if !yield([]string{from.IRI, from.Label(), link.Path, to.IRI, to.Label()}) {
				return
			}
		}
	})
}

func exportCommand() *cobra.Command {
	formats, list := exportFormats(), ""
	var names []string
	for _, format := range formats {
		names, list = append(names, format.name), list+fmt.Sprintf("\n  %-10s %s", format.name, format.holds)
	}
	command := &cobra.Command{
		Use:     "export DIR",
		Short:   "Write an audit's statements, graph or tables to standard output",
		Long:    "Write one view of an audit to standard output. The formats are:\n" + list,
		Example: "  kgaudit export before --format turtle > site.ttl",
		Args:    takes(1),
		PreRunE: firstIsAudit,
	}
	name := command.Flags().String("format", "nquads", "write this `FORMAT`")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	command.RunE = func(command *cobra.Command, args []string) error {
		at := slices.Index(names, strings.ReplaceAll(strings.ToLower(*name), "-", ""))
		if at < 0 {
			return job.Usage(fmt.Errorf("--format takes %s, not %q", strings.Join(names, ", "), *name))
		}
		out := bufio.NewWriter(command.OutOrStdout())
		return errors.Join(formats[at].write(out, args[0]), out.Flush())
	}
	return command
}
