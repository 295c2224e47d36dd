package syntax

import "strings"

// Resolve resolves a reference by RFC 3986. Unlike net/url it neither encodes
// characters nor drops an empty fragment, both of which would change an IRI.
func Resolve(base, reference string) string {
	if base == "" || IsAbsolute(reference) {
		return reference
	}
	scheme := schemeOf(base)
	authority, path, suffix := split(base[len(scheme):])
	newAuthority, newPath, newSuffix := split(reference)
	switch {
	case newAuthority != "":
		authority = newAuthority
	case newPath == "":
		if !strings.HasPrefix(newSuffix, "?") {
			query, _, _ := strings.Cut(suffix, "#")
			newSuffix = query + newSuffix
		}
		return scheme + authority + path + newSuffix
	case newPath[0] == '/':
	case authority != "" && path == "":
		newPath = "/" + newPath
	default:
		newPath = path[:strings.LastIndexByte(path, '/')+1] + newPath
	}
	return scheme + authority + removeDots(newPath) + newSuffix
}

// IsAbsolute reports whether an IRI has a scheme.
func IsAbsolute(iri string) bool { return schemeOf(iri) != "" }

// schemeOf returns the scheme with its colon, or nothing.
func schemeOf(iri string) string {
	name := span(iri, func(c rune) bool { return isTagChar(c) || c == '+' || c == '.' })
	if name != "" && isNameStart(rune(name[0])) && strings.HasPrefix(iri[len(name):], ":") {
		return iri[:len(name)+1]
	}
	return ""
}

// split parts a reference into "//host", the path, and the query with the fragment.
func split(reference string) (authority, path, suffix string) {
	path = span(reference, func(c rune) bool { return c != '?' && c != '#' })
	if host, ok := strings.CutPrefix(path, "//"); ok {
		host, _, _ = strings.Cut(host, "/")
		authority = path[:2+len(host)]
	}
	return authority, path[len(authority):], reference[len(path):]
}

func removeDots(path string) string {
	segments := strings.Split(path, "/")
	var kept []string
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if segment == ".." && len(kept) > 1 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
