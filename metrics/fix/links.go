package fix

import (
	"cmp"
	"slices"

	"kgaudit/explore/question"
	"kgaudit/jsonld/graph"
)

var linkPages = &kind{
	id:    "link-pages",
	title: "Put the links in your text into your markup",
	why:   "The text of these pages refers to other pages, but their markup does not, so a question that spans two pages stops at the first.",
	how: "When a page is saved or built, list the pages of this site that its body links to or names, and write them as mentions. " +
		"Write a link that only sends the reader on, such as “read more” or a link to a listing, as relatedLink. Leave out menus and footers.",
	mends: func(q question.Question, _ question.Cause) bool { return q.Kind == question.Bridge },
	draft: func(s *sheet) {
		var mentions, related []string
		for _, reference := range s.References {
			switch target := &s.sheets[reference.To]; {
			case s.isLinkedTo(reference.To):
			case !s.hasPages:
				if target.subject != nil && target.subject.HasID() {
					mentions = append(mentions, target.URL)
				}
			case reference.CallToAction || !target.IsContent:
				related = append(related, target.URL)
			default:
				mentions = append(mentions, cmp.Or(s.publishedID(reference.To), target.URL))
			}
		}
		links := given(property{"mentions", list(mentions, pointer)}, property{"relatedLink", list(related, text)})
		switch {
		case len(links) == 0:
		case s.hasPages:
			s.extendPage(links...)
		case s.id != "" && s.givenBy == nil && s.subject.IsA("CreativeWork"):
			s.add(nil, property{"@id", text(s.id)}, links[0])
		}
	},
}

func (s *sheet) isLinkedTo(page int32) bool {
	from, to := s.view.Subject(s.index), s.view.Subject(page)
	if from == graph.None {
		return false
	}
	if to == graph.None {
		// The graph keeps a link to a page without markup as a plain address.
		return slices.ContainsFunc(s.subject.Facts, func(f graph.Fact) bool { return f.Text == s.sheets[page].URL })
	}
	return from == to || s.lenient.Graph.Between(from, to) >= 0
}

// publishedID is the id of a page's subject as the site stands, or "".
func (d *drafter) publishedID(page int32) string {
	g := d.site.Graph
	if e := g.Subjects[page]; e != graph.None && g.Entities[e].HasID() {
		return g.Entities[e].IRI
	}
	return ""
}
