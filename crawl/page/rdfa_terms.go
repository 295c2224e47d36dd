package page

import (
	"strings"

	"golang.org/x/net/html"
)

// htmlLinkTypes are the values of rel that speak to browsers and crawlers.
var htmlLinkTypes = []string{
	"alternate", "amphtml", "apple-touch-icon", "apple-touch-icon-precomposed", "bookmark", "canonical", "category",
	"dns-prefetch", "dofollow", "edituri", "external", "follow", "help", "home", "icon", "manifest", "mask-icon", "me",
	"modulepreload", "next", "nofollow", "noopener", "noreferrer", "opener", "pingback", "preconnect", "prefetch",
	"preload", "prerender", "prev", "privacy-policy", "profile", "search", "shortcut", "shortlink", "sponsored",
	"stylesheet", "tag", "terms-of-service", "ugc", "wlwmanifest",
}

// initialPrefix gives the common prefixes that RDFa needs no declaration for.
func initialPrefix(prefix string) string {
	switch prefix {
	case "schema":
		return schemaOrg
	case "rdf":
		return rdfNamespace
	case "rdfs":
		return "http://www.w3.org/2000/01/rdf-schema#"
	case "xsd":
		return "http://www.w3.org/2001/XMLSchema#"
	case "owl":
		return "http://www.w3.org/2002/07/owl#"
	case "skos":
		return "http://www.w3.org/2004/02/skos/core#"
	case "prov", "dcat", "org":
		return "http://www.w3.org/ns/" + prefix + "#"
	case "vcard":
		return "http://www.w3.org/2006/vcard/ns#"
	case "dc", "dcterms":
		return "http://purl.org/dc/terms/"
	case "dc11":
		return "http://purl.org/dc/elements/1.1/"
	case "foaf":
		return "http://xmlns.com/foaf/0.1/"
	case "sioc":
		return "http://rdfs.org/sioc/ns#"
	case "cc":
		return "http://creativecommons.org/ns#"
	case "gr":
		return "http://purl.org/goodrelations/v1#"
	case "rev":
		return "http://purl.org/stuff/rev#"
	case "v":
		return "http://rdf.data-vocabulary.org/#"
	}
	return ""
}

// declarePrefixes takes in an element's declarations and returns their names.
func (r *rdfa) declarePrefixes(node *html.Node) (declared []string) {
	declare := func(prefix, iri string) {
		prefix = strings.ToLower(prefix)
		r.prefixes[prefix], declared = append(r.prefixes[prefix], iri), append(declared, prefix)
	}
	for _, a := range node.Attr {
		if prefix, ok := strings.CutPrefix(a.Key, "xmlns:"); ok {
			declare(prefix, a.Val)
		}
	}
	words := attrWords(node, "prefix")
	for i := 0; i+1 < len(words); i++ {
		if prefix, ok := strings.CutSuffix(words[i], ":"); ok {
			i++
			declare(prefix, words[i])
		}
	}
	return declared
}

// expand reads a CURIE whose prefix is known.
func (r *rdfa) expand(curie string) (string, bool) {
	prefix, name, found := strings.Cut(curie, ":")
	if !found || strings.HasPrefix(name, "//") {
		return "", false
	}
	prefix = strings.ToLower(prefix)
	namespace := initialPrefix(prefix)
	if declared := r.prefixes[prefix]; len(declared) > 0 {
		namespace = declared[len(declared)-1]
	}
	if namespace == "" || !r.doc.spend(len(namespace)) {
		return "", false
	}
	return r.doc.iri(foldSchemaOrg(namespace) + name), true
}

// terms expands the names of types or properties. It leaves out those with no
// meaning, and Open Graph's, which Page.Meta holds.
func (r *rdfa) terms(names []string, vocabulary string) (iris []string) {
	for _, name := range names {
		iri, isCURIE := r.expand(name)
		switch {
		case isCURIE:
		case isAbsolute(name) && (strings.Contains(name, "://") || strings.HasPrefix(name, "urn:")):
			iri = name
		case vocabulary != "" && !strings.Contains(name, ":") && r.doc.spend(len(vocabulary)):
			iri = vocabulary + name
		default:
			continue
		}
		if !socialNamespace().MatchString(iri) {
			iris = append(iris, foldSchemaOrg(iri))
		}
	}
	return iris
}

var socialNamespace = lazyRegexp(`^https?://(?:ogp\.me|opengraphprotocol\.org|www\.facebook\.com/2008)/`)
