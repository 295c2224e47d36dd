package wordlift

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"strings"

	"kgaudit/crawl/page"
)

// exportSyntaxes lists the media types of an export that can be read.
var exportSyntaxes = map[string]page.Syntax{
	"application/ld+json":   page.JSONLD,
	"application/json":      page.JSONLD,
	"text/turtle":           page.Turtle,
	"application/n-triples": page.Turtle,
	"application/n-quads":   page.NQuads,
}

// prefixContext defines the prefixes of WordLift's own JSON-LD, which its
// documentation shows without a context.
const prefixContext = `{"schema":"` + schemaNamespace + `","rdfs":"` + rdfsNamespace + `","dct":"` + dctNamespace +
	`","rdf":"http://www.w3.org/1999/02/22-rdf-syntax-ns#","seovoc":"https://w3id.org/seovoc/"}`

func (c *Client) export(ctx context.Context) (page.Block, error) {
	response, err := c.api.get(ctx, "/dataset/export", "application/ld+json")
	if err != nil {
		return page.Block{}, err
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	syntax, known := exportSyntaxes[mediaType]
	if !known {
		return page.Block{}, fmt.Errorf("the export came as %s, which is not JSON-LD, Turtle or N-Quads", c.api.quote(mediaType))
	}
	text := strings.TrimSpace(strings.TrimPrefix(string(response.Body), "\ufeff"))
	if text == "" {
		return page.Block{}, errEmptyGraph
	}
	if syntax == page.JSONLD {
		text, err = completeJSONLD(text)
	}
	return page.Block{Syntax: syntax, Text: text}, err
}

// completeJSONLD checks that an export is a whole graph, since a cut one or an
// error object would be audited as bad markup, and gives it a context if it has none.
func completeJSONLD(text string) (string, error) {
	var top struct {
		Context json.RawMessage `json:"@context"`
		Graph   json.RawMessage `json:"@graph"`
		ID      json.RawMessage `json:"@id"`
	}
	isList := text[0] == '['
	if isList && !json.Valid([]byte(text)) || !isList && json.Unmarshal([]byte(text), &top) != nil {
		return "", errors.New("the export is cut short or is not JSON")
	}
	if isList && isEmptyList(text) || isEmptyList(string(top.Graph)) {
		return "", errEmptyGraph
	}
	switch {
	case isList:
		return `{"@context":` + prefixContext + `,"@graph":` + text + `}`, nil
	case top.Context != nil:
		return text, nil
	case top.Graph != nil || top.ID != nil:
		return `{"@context":` + prefixContext + `,` + text[1:], nil
	}
	return "", errors.New("the export is JSON that holds no graph")
}

func isEmptyList(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasPrefix(strings.TrimSpace(text[1:]), "]")
}
