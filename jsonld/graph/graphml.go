package graph

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

const graphMLStart = xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="iri" for="node" attr.name="iri" attr.type="string"/>
<key id="type" for="node" attr.name="type" attr.type="string"/>
<key id="url" for="node" attr.name="url" attr.type="string"/>
<key id="hub" for="node" attr.name="hub" attr.type="boolean"/>
<key id="property" for="edge" attr.name="property" attr.type="string"/>
<graph edgedefault="directed">
`

// WriteGraphML writes the entities and links as GraphML.
func WriteGraphML(w io.Writer, g *Graph) (err error) {
	write := func(format string, values ...any) {
		if err == nil {
			_, err = fmt.Fprintf(w, format, values...)
		}
	}
	write(graphMLStart)
	for e := range g.Entities {
		entity := &g.Entities[e]
		write(`<node id="n%d">%s%s%s%s<data key="hub">%t</data></node>`+"\n", e,
			data("label", entity.Label()), data("iri", entity.IRI), data("type", entity.Type()), data("url", entity.URL), entity.Hub)
	}
	for _, link := range g.Links {
		write(`<edge source="n%d" target="n%d">%s</edge>`+"\n", link.From, link.To, data("property", link.Path))
	}
	write("</graph>\n</graphml>\n")
	return err
}

func data(key, text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return `<data key="` + key + `">` + escaped.String() + "</data>"
}
