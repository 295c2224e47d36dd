package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"kgaudit/cmd/internal/folder"
	"kgaudit/cmd/internal/job"
	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/sparql"
	"kgaudit/jsonld/store"
)

func queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "query DIR SPARQL",
		Short:   "Run a read-only SPARQL query over an audit's statements",
		Long:    "Run a read-only SPARQL 1.1 query. Each page is a named graph, and schema: is\npredeclared. Give - for the query to read it from standard input.",
		Example: `  kgaudit query before 'SELECT ?name { ?p a schema:Product; schema:name ?name FILTER NOT EXISTS { ?p schema:brand [] } }'`,
		Args:    takes(2),
		PreRunE: firstIsAudit,
	}
	format := command.Flags().String("format", "table", "write a `FORMAT`: table, csv or json")
	ofEntities := command.Flags().Bool("entities", false, "query the audit's entities, as kgaudit ask does, and not the statements as published")
	command.RunE = func(command *cobra.Command, args []string) error {
		write, known := map[string]func(*sparql.Result, io.Writer) error{
			"table": (*sparql.Result).WriteTable, "csv": (*sparql.Result).WriteCSV, "json": (*sparql.Result).WriteJSON,
		}[*format]
		if !known {
			return job.Usage(fmt.Errorf("--format takes table, csv or json, not %q", *format))
		}
		text := args[1]
		if text == "-" {
			piped, err := io.ReadAll(command.InOrStdin())
			if err != nil {
				return err
			}
			text = string(piped)
		}
		query, err := sparql.Parse(text)
		if err != nil {
			return job.Usage(fmt.Errorf("%w\nWrite SPARQL, with terms such as schema:Product. For a query in a file, give - < FILE; for plain words, use kgaudit ask", err))
		}
		statements, err := readStatements(args[0], *ofEntities)
		if err != nil {
			return err
		}
		result, err := query.Run(command.Context(), statements)
		if err != nil {
			return err
		}
		return write(result, command.OutOrStdout())
	}
	return command
}

func readStatements(dir string, ofEntities bool) (*store.Store, error) {
	if ofEntities {
		site, err := folder.ReadSite(dir)
		if err != nil {
			return nil, err
		}
		return entities.New(site).Store, nil
	}
	dataset, err := folder.ReadDataset(dir)
	if err != nil {
		return nil, err
	}
	return store.FromDataset(dataset), nil
}
