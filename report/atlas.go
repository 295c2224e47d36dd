package report

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"html/template"

	"kgaudit/metrics"
)

// atlas is the graph section: two maps and the entity table.
type atlas struct {
	TypeMap   typeMap
	TypeLinks []metrics.TypeLink
	Clusters  []tile
	// Rows is the start of the table, for a reader without scripts.
	Rows []entityRow
	data atlasData
}

// atlasData is what report.js reads. Keep the types there in step.
type atlasData struct {
	Entities []entityRow `json:"entities"`
	// Links holds three numbers a link: two entities and a property, by index.
	Links      []int    `json:"links"`
	Properties []string `json:"properties"`
}

type entityRow struct {
	Name string `json:"name"`
	Type string `json:"type"`
	URL  string `json:"url,omitempty"`
	// IRI is left out for a blank node, whose label means nothing outside the audit.
	IRI    string `json:"iri,omitempty"`
	Facts  int    `json:"facts"`
	Links  int    `json:"links"`
	Status string `json:"status,omitempty"`
}

func newAtlas(r *metrics.Result, room int) atlas {
	const staticRows, listedLinks = 25, 8
	a := atlas{TypeMap: newTypeMap(&r.Atlas), TypeLinks: first(r.Atlas.TypeLinks, listedLinks), Clusters: newTreemap(r.Atlas.Clusters)}
	for _, entity := range first(r.Atlas.Entities, room) {
		a.data.Entities = append(a.data.Entities, newEntityRow(entity))
	}
	a.Rows = first(a.data.Entities, staticRows)
	properties := map[string]int{}
	for _, link := range r.Atlas.Links {
		if max(link.From, link.To) >= room {
			continue
		}
		if _, known := properties[link.Property]; !known {
			properties[link.Property] = len(properties)
			a.data.Properties = append(a.data.Properties, clip(80, link.Property))
		}
		a.data.Links = append(a.data.Links, link.From, link.To, properties[link.Property])
	}
	return a
}

func newEntityRow(entity metrics.AtlasEntity) entityRow {
	row := entityRow{Name: clip(160, entity.Name), Type: clip(60, entity.Type), Facts: entity.Facts, Links: entity.Links, Status: deadEndWords(entity.DeadEnd).title}
	if entity.Hub {
		row.Status = "Hub"
	}
	if webURL(entity.URL) != nil {
		row.URL = entity.URL
	}
	if entity.IRI != "" && entity.IRI[0] != '_' {
		row.IRI = clip(300, entity.IRI)
	}
	return row
}

// Held is the number of entities in the table, and HeldLinks of the links between them.
func (a atlas) Held() int      { return len(a.data.Entities) }
func (a atlas) HeldLinks() int { return len(a.data.Links) / 3 }

// Data is JSON with "<" escaped, so that nothing in it can end its script element.
func (a atlas) Data() (template.JS, error) {
	data, err := json.Marshal(a.data, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	return template.JS(data), err
}
