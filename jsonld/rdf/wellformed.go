package rdf

import (
	"regexp"
	"strings"
	"sync"
)

var languageTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z]+(-[a-zA-Z0-9]+)*$`) })

// WellFormed reports whether RDF allows the term. Published markup has others,
// such as a URL with a space in it, whose statements a strict consumer drops.
func (t Term) WellFormed() bool {
	switch {
	case t.Kind == IRI:
		return wellFormedIRI(t.Value)
	case t.Language != "":
		return languageTag().MatchString(t.Language)
	}
	return t.Datatype == "" || wellFormedIRI(t.Datatype)
}

func wellFormedIRI(iri string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	scheme, rest, found := strings.Cut(iri, ":")
	if !found || scheme == "" || !strings.Contains(letters, scheme[:1]) || strings.Trim(scheme, letters+"0123456789+-.") != "" {
		return false
	}
	for i, r := range rest {
		if ForbiddenInIRI(r) || r >= 0x7f && r <= 0x9f {
			return false
		}
		if r == '%' && (i+3 > len(rest) || strings.Trim(rest[i+1:i+3], "0123456789abcdefABCDEF") != "") {
			return false
		}
	}
	return strings.Count(rest, "#") <= 1
}
