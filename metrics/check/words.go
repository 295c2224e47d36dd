package check

import (
	"fmt"
	"strings"

	"kgaudit/explore/content"
)

// listOf joins up to limit items as a sentence would.
func listOf(items []string, limit int) string {
	if len(items) > limit {
		return strings.Join(items[:limit], ", ") + " and others"
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// quote shows a site's own words in a message.
func quote(text string) string {
	const maxSize = 80
	return "“" + content.Clip(strings.Join(strings.Fields(text), " "), maxSize) + "”"
}

// called names a thing by its type and, if it has one, its name.
func called(kind, name string) string {
	if strings.Contains(kind, "://") {
		kind = localName(kind)
	}
	if name == "" {
		return "an unnamed " + kind
	}
	return "the " + kind + " " + quote(name)
}

func localName(iri string) string { return iri[strings.LastIndexAny(iri, "#/")+1:] }

// sentence is fmt.Sprintf for a message that may start with what called returns.
func sentence(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(text, "the ") || strings.HasPrefix(text, "an ") {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
