package page

import (
	"slices"
	"strings"
)

// hint is a set of things that class names and ids plainly say.
type hint uint8

const (
	hintFurniture   hint = 1 << iota // a menu, sidebar, cookie banner or the like
	hintBanner                       // the site's header or footer, if outside the main content
	hintNearBanner                   // some header, footer, cart or search box
	hintMenu                         // a menu, whether of pages or of dishes
	hintHidden                       // hidden, perhaps until opened
	hintUnseen                       // for screen readers only, or an icon's name
	hintCollapsible                  // an accordion or tab set
)

// Bounds on the memory of a hintCache.
const (
	maxCachedNames      = 1 << 13
	maxCachedNameLength = 512
)

// hintCache remembers attribute values, as a site repeats them on every page.
type hintCache map[string]hint

func (c *hintCache) of(names []byte) hint {
	if len(names) == 0 {
		return 0
	}
	hints, known := (*c)[string(names)]
	if known {
		return hints
	}
	if *c == nil || len(*c) > maxCachedNames {
		*c = hintCache{}
	}
	hints = hintsOf(string(names))
	if len(names) <= maxCachedNameLength {
		(*c)[string(names)] = hints
	}
	return hints
}

func hintsOf(names string) hint {
	var hints hint
	shownAtSomeWidth := false
	for name := range strings.FieldsSeq(names) {
		switch strings.ToLower(name) {
		case "hidden", "hide", "d-none", "is-hidden":
			hints |= hintHidden
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "skip-link",
			"material-icons", "material-symbols-outlined":
			hints |= hintUnseen
		case "header", "footer", "masthead", "colophon", "topbar", "site-header", "site-footer":
			hints |= hintBanner
		default:
			words := wordsOf(name)
			hints |= hintsOfWords(words)
			shownAtSomeWidth = shownAtSomeWidth || showsAtSomeWidth(words)
		}
	}
	if shownAtSomeWidth {
		hints &^= hintHidden
	}
	return hints
}

// showsAtSomeWidth knows the likes of md:block and d-lg-flex.
func showsAtSomeWidth(words []string) bool {
	return len(words) > 1 && slices.Contains([]string{"d", "sm", "md", "lg", "xl"}, words[0]) &&
		slices.Contains([]string{"block", "flex", "grid", "inline", "table"}, words[len(words)-1])
}

// hintsOfWords reads one name, such as "post-share-buttons".
func hintsOfWords(words []string) hint {
	var hints hint
	for i, word := range words {
		switch word {
		case "has", "with", "without", "no", "not", "tag", "cat", "category":
			// The rest is a state or a topic, not what the element is.
			return hints
		case "layout", "template":
			// "sidebar-layout" is a layout, while "layout-sidebar" is a sidebar.
			hints &^= hintFurniture
		case "header", "footer", "cart", "minicart", "search":
			hints |= hintNearBanner
		case "accordion", "accordions", "collapse", "collapsible", "faq", "faqs", "tab", "tabs", "toggle", "answer":
			hints |= hintCollapsible
		case "nav", "navbar", "navigation", "submenu", "megamenu", "breadcrumb", "breadcrumbs", "sidebar", "sidenav",
			"pagination", "pager", "modal", "popup", "drawer", "offcanvas", "sharedaddy", "addtoany", "commentform", "toc":
			hints |= hintFurniture
		case "menu", "cookie", "cookies", "share", "sharing", "comment", "social", "announcement":
			if isFurniture(word, words[:i], words[i+1:]) {
				hints |= hintFurniture
			} else if word == "menu" {
				hints |= hintMenu
			}
		}
	}
	return hints
}

// isFurniture settles a word that also names content: a restaurant has a menu,
// a bakery has cookies and a company has a share price.
func isFurniture(word string, before, after []string) bool {
	beside := func(wanted ...string) bool {
		return len(before) > 0 && slices.Contains(wanted, before[len(before)-1]) ||
			len(after) > 0 && slices.Contains(wanted, after[0])
	}
	alone := len(before)+len(after) == 0
	switch word {
	case "menu":
		return beside("primary", "header", "footer", "site", "mobile", "mega", "dropdown", "toggle")
	case "cookie", "cookies":
		return beside("banner", "bar", "consent", "notice", "law", "message", "warning")
	case "share", "sharing":
		return alone || beside("social", "post", "article", "product", "button", "buttons", "btn", "btns", "links", "icons", "bar", "this")
	case "social":
		return beside("links", "icons", "buttons")
	case "comment":
		return beside("form", "respond")
	default:
		return beside("bar")
	}
}

// wordsOf splits a name at punctuation, digits and camel-case humps.
func wordsOf(name string) []string {
	var words []string
	for start, i := 0, 0; i <= len(name); i++ {
		letter := i < len(name) && isLetter(name[i])
		if letter && (i == start || name[i] >= 'a' || name[i-1] < 'a') {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; !letter {
			start++
		}
	}
	return words
}
