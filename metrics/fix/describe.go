package fix

import (
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/question"
	"kgaudit/jsonld/vocab"
)

var describePages = &kind{
	id:    "describe-pages",
	title: "Say what each page is about",
	why:   "The markup of these pages has no text of their own, so an agent can neither find them by topic nor quote them.",
	how:   "Add a block that takes its name from the page's heading, and its description from the meta description or the opening paragraph.",
	mends: func(q question.Question, _ question.Cause) bool {
		return q.Kind == question.Page && q.Gold.Property == question.AboutSubject
	},
	draft: func(s *sheet) {
		if !s.IsContent || s.isPage() && s.introduceThing() || s.isDescribed() {
			return
		}
		description := property{"description", text(s.Blurb())}
		if description.value == "" {
			s.gaps = append(s.gaps, noDescription)
		}
		switch {
		case description.value == "" && s.subject != nil:
		case s.has("description"):
			// A second description would contradict the first.
			s.extendPage(property{"abstract", description.value})
		case s.id != "" && s.givenBy == nil && !s.isGuest():
			s.extendSubject([]property{description})
		default:
			s.extendPage(description)
		}
	},
}

// isDescribed reports whether the subject has a text that is no template's and
// says more than its name.
func (s *sheet) isDescribed() bool {
	const maxRepeats, minSize = 2, 20
	if s.subject == nil {
		return false
	}
	for fact := range s.subject.Prose() {
		isShared := s.descriptions[fact.Text] > maxRepeats || s.view.Site.IsBoilerplate(fact.Text)
		if fact.Text == s.Summary || !isShared && content.Size(fact.Text) >= minSize && fact.Text != s.Subject {
			return true
		}
	}
	return false
}

// introduceThing marks up the product, recipe or business that a page shows
// itself to be about, if it also shows all that a rich result requires of one.
func (s *sheet) introduceThing() bool {
	declared, image := strings.ToLower(s.Meta.Get("og:type")), s.Meta.Get("og:image")
	if !strings.HasPrefix(image, "https://") && !strings.HasPrefix(image, "http://") || strings.Contains(image, " ") || s.images[image] > 2 {
		image = ""
	}
	var typ, required string
	switch {
	case s.IsHome:
		return false
	case (declared == "product" || declared == "og:product" || declared == "product.item") && image != "":
		typ, required = "Product", "offers"
	case strings.HasPrefix(declared, "restaurant") && !strings.Contains(declared, "menu"):
		typ, required = "Restaurant", "address"
	case declared == "business.business":
		typ, required = "LocalBusiness", "address"
	case image != "" && s.sorts[s.index].Type == "Recipe":
		typ, required = "Recipe", "recipeIngredient"
	default:
		return false
	}
	facts := s.shownFacts(typ, func(*gap) bool { return true })
	if !slices.ContainsFunc(facts, func(p property) bool { return p.name == required }) || s.namesAnother(typ) {
		return false
	}
	s.id, s.typ, s.givenBy = s.newID(typ), typ, s.current
	s.add(nil, append([]property{
		{"@type", text(typ)}, {"@id", text(s.id)}, {"url", text(s.URL)}, {"name", text(s.Subject)},
		{"description", text(s.Blurb())}, {"image", text(image)},
	}, facts...)...)
	return true
}

// namesAnother reports whether the page's markup has a node of the type already,
// which a new one might only repeat.
func (s *sheet) namesAnother(typ string) bool {
	terms := s.site.Dataset.Terms
	for _, block := range s.document.Blocks {
		for _, q := range block.Quads {
			if name := terms.Term(q.Object).Value; strings.HasSuffix(name, typ) && vocab.Short(name) == typ && name != typ {
				return true
			}
		}
	}
	return false
}
