package jsonld

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"kgaudit/jsonld/rdf"
)

// formats lists the formats that Export writes.
var formats = []string{"nquads", "ntriples", "turtle", "jsonld"}

// The fragments that mark a page's graphs of statements that a strict consumer
// of its HTML does not get.
const (
	recoveredMark = "#kgaudit-recovered"
	renderedMark  = "#kgaudit-rendered"
)

// Export writes the dataset's statements. In nquads and jsonld each page is a
// named graph, and statements from recovered or rendered blocks have graphs of
// their own; in ntriples and turtle those come last, under a comment. A graph
// file keeps its own graphs. Statements that RDF does not allow are left out.
func Export(w io.Writer, d *Dataset, format string) error {
	out := &exporter{Writer: bufio.NewWriterSize(w, 64<<10), dataset: d, wellFormed: make([]bool, d.Terms.Len())}
	for id := range out.wellFormed {
		out.wellFormed[id] = d.Terms.Term(rdf.ID(id)).WellFormed()
	}
	switch format {
	case "nquads":
		for name, quads := range out.graphs() {
			out.lines(quads, name)
		}
	case "ntriples":
		out.merged(func(quads []rdf.Quad) { out.lines(quads, rdf.Term{}) })
	case "turtle":
		out.turtle()
	case "jsonld":
		out.jsonld()
	default:
		return fmt.Errorf("%q is not a format of statements: use one of %s", format, strings.Join(formats, ", "))
	}
	return out.Flush()
}

// exporter leaves write errors to the Writer, which keeps the first for Flush.
type exporter struct {
	*bufio.Writer
	dataset    *Dataset
	wellFormed []bool
}

func (e *exporter) term(id rdf.ID) rdf.Term { return e.dataset.Terms.Term(id) }

func (e *exporter) allowed(q rdf.Quad) bool {
	return e.wellFormed[q.Subject] && e.wellFormed[q.Predicate] && e.wellFormed[q.Object] && e.wellFormed[q.Graph] &&
		e.term(q.Predicate).Kind == rdf.IRI
}

// marked returns the allowed quads of a document's blocks that bear a mark.
func (e *exporter) marked(document Document, mark string) (quads []rdf.Quad) {
	for i, block := range document.Blocks {
		own := ""
		if block.Status == Recovered {
			own = recoveredMark
		} else if document.Page.Blocks[i].Rendered {
			own = renderedMark
		}
		if own != mark {
			continue
		}
		for _, q := range block.Quads {
			if e.allowed(q) {
				quads = append(quads, q)
			}
		}
	}
	return quads
}

// graphs yields each graph's name and distinct statements.
func (e *exporter) graphs() iter.Seq2[rdf.Term, []rdf.Quad] {
	return func(yield func(rdf.Term, []rdf.Quad) bool) {
		for _, document := range e.dataset.Documents {
			for _, mark := range [...]string{"", recoveredMark, renderedMark} {
				quads := e.marked(document, mark)
				keepsOwn := IsFile(document.Page) && mark == ""
				if !keepsOwn {
					clearGraphs(quads)
				}
				for _, graph := range groupBy(distinct(quads), func(q rdf.Quad) rdf.ID { return q.Graph }) {
					name := e.term(graph[0].Graph)
					if !keepsOwn {
						name = rdf.NewIRI(asIRI(document.Page.URL) + mark)
					}
					if !yield(name, graph) {
						return
					}
				}
			}
		}
	}
}

// merged writes every distinct triple once, as formats without graphs need.
func (e *exporter) merged(write func([]rdf.Quad)) {
	written := map[rdf.Quad]struct{}{}
	for _, section := range [...]struct{ mark, heading string }{
		{"", ""},
		{recoveredMark, "# Recovered from faulty blocks, which give a strict consumer nothing.\n"},
		{renderedMark, "# Present only after scripts have run.\n"},
	} {
		for _, document := range e.dataset.Documents {
			quads := e.marked(document, section.mark)
			clearGraphs(quads)
			fresh := quads[:0]
			for _, q := range quads {
				if _, repeated := written[q]; !repeated {
					written[q], fresh = struct{}{}, append(fresh, q)
				}
			}
			if len(fresh) > 0 {
				e.write(section.heading)
				section.heading = ""
				write(fresh)
			}
		}
	}
}

func (e *exporter) write(text string) { _, _ = e.WriteString(text) }

func (e *exporter) lines(quads []rdf.Quad, graph rdf.Term) {
	for _, q := range quads {
		statement := e.dataset.Terms.Statement(q)
		statement.Graph = graph
		_, _ = e.Write(append(statement.Append(e.AvailableBuffer()), '\n'))
	}
}

func clearGraphs(quads []rdf.Quad) {
	for i := range quads {
		quads[i].Graph = 0
	}
}

// groupBy keeps the order of first appearance, between groups and within them.
func groupBy(quads []rdf.Quad, key func(rdf.Quad) rdf.ID) (groups [][]rdf.Quad) {
	index := map[rdf.ID]int{}
	for _, q := range quads {
		i, found := index[key(q)]
		if !found {
			i, groups = len(groups), append(groups, nil)
			index[key(q)] = i
		}
		groups[i] = append(groups[i], q)
	}
	return groups
}

func bySubject(q rdf.Quad) rdf.ID   { return q.Subject }
func byPredicate(q rdf.Quad) rdf.ID { return q.Predicate }

// asIRI percent-encodes what a browser allows in a URL and RDF does not.
func asIRI(address string) string {
	var iri strings.Builder
	for i, c := range []byte(address) {
		strayPercent := c == '%' && (i+3 > len(address) || strings.Trim(address[i+1:i+3], hexDigits) != "")
		if rdf.ForbiddenInIRI(rune(c)) || c == '#' || c == 0x7f || strayPercent {
			fmt.Fprintf(&iri, "%%%02X", c)
		} else {
			iri.WriteByte(c)
		}
	}
	return iri.String()
}
