package page

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// surroundings is what the elements around some text say about it.
type surroundings struct {
	hidden bool
	// inFurniture is set in navigation, banners, sidebars and site footers.
	inFurniture bool
	inMain      bool
	// inSection is set where a header or footer is a part's, not the site's.
	inSection bool
	// inCollapsible is set in an accordion or tab set.
	inCollapsible bool
}

func (s *surroundings) skipped() bool { return s.hidden || s.inFurniture }

// verdict says what one element is to the page's content.
type verdict uint8

const (
	ordinary verdict = iota
	mainContent
	// invisible elements take no room, so the text around them runs on.
	invisible
	// doubtful elements are left out unless they turn out to wrap the content.
	doubtful
)

// judge tells a page's own content from the furniture around it.
type judge struct {
	hints hintCache
	// controlled holds the ids of the panels that the page's buttons open.
	controlled map[string]bool
}

func (j *judge) reset() {
	if len(j.controlled) > 0 || j.controlled == nil {
		j.controlled = map[string]bool{}
	}
}

// enter updates the surroundings for the content of an element.
func (j *judge) enter(s *surroundings, e *element, attrs *attributes) verdict {
	if s.hidden || e.is(unseen) {
		s.hidden = true
		return invisible
	}
	landmark := landmarkOf(e, attrs)
	if landmark == atom.Main && !attrs.has(attrHidden) {
		// A nav or header that was never closed must not swallow the content.
		s.inFurniture, s.inMain, s.inSection = false, true, true
		return mainContent
	}
	if s.inFurniture {
		return ordinary
	}
	if attrs.has(attrAriaControls) {
		j.controlled[string(attrs.raw(attrAriaControls))] = true
	}
	hints := j.hints.of(attrs.raw(attrClass))
	if e.is(block) && !e.role.IsHeading() {
		hints |= j.hints.of(attrs.raw(attrID)) & (hintFurniture | hintCollapsible)
	}
	s.inCollapsible = s.inCollapsible || hints&hintCollapsible != 0 || landmark == atom.Details

	switch landmark {
	case atom.Nav, atom.Aside:
		s.inFurniture = true
		return ordinary
	case atom.Dialog:
		s.hidden = true
		return invisible
	case atom.Header, atom.Footer:
		if !s.inSection {
			return doubtful
		}
	case atom.Article:
		s.inMain, s.inSection = true, true
		hints &^= hintFurniture
	case atom.Section:
		s.inSection = true
	}
	if s.inMain {
		hints &^= hintBanner
	}
	isContainer := e.is(block) || e == unknownElement
	switch {
	case isHidden(attrs, hints, e.is(block)) && (!isContainer || !j.canBeOpened(s, attrs)):
		if e.is(block) && !attrs.has(attrHidden) && !e.is(tablePart) && e.role == Loose {
			// Pages hide all their content until a script has run.
			return doubtful
		}
		s.hidden = true
		return invisible
	case hints&hintUnseen != 0 && !e.role.IsHeading():
		s.hidden = true
		return invisible
	case hints&(hintFurniture|hintBanner) != 0 && isContainer && !e.role.IsHeading():
		return doubtful
	}
	return ordinary
}

// landmarkOf returns the element that an ARIA role stands for, else the element itself.
func landmarkOf(e *element, attrs *attributes) atom.Atom {
	if equalFold(attrs.raw(attrAriaModal), "true") {
		return atom.Dialog
	}
	if !attrs.has(attrRole) {
		return e.atom
	}
	role, _, _ := bytes.Cut(bytes.TrimSpace(attrs.raw(attrRole)), []byte(" "))
	switch string(bytes.ToLower(role)) {
	case "main":
		return atom.Main
	case "article":
		return atom.Article
	case "navigation", "menu", "menubar", "search", "toolbar", "doc-toc":
		return atom.Nav
	case "complementary":
		return atom.Aside
	case "dialog", "alertdialog":
		return atom.Dialog
	case "banner":
		return atom.Header
	case "contentinfo":
		return atom.Footer
	case "tabpanel":
		return atom.Details
	}
	return e.atom
}

// isHidden goes by the markup alone, since style sheets are not fetched.
// Inline text under aria-hidden counts as shown: it is often the copy of a
// price that the eye sees.
func isHidden(attrs *attributes, hints hint, isBlock bool) bool {
	return attrs.has(attrHidden) || hints&hintHidden != 0 || styleHides(attrs.raw(attrStyle)) ||
		isBlock && equalFold(attrs.raw(attrAriaHidden), "true")
}

func (j *judge) canBeOpened(s *surroundings, attrs *attributes) bool {
	return s.inCollapsible || equalFold(attrs.raw(attrHidden), "until-found") ||
		attrs.has(attrID) && j.controlled[string(attrs.raw(attrID))]
}

func styleHides(style []byte) bool {
	for len(style) > 0 {
		var declaration []byte
		declaration, style, _ = bytes.Cut(style, []byte(";"))
		property, value, _ := bytes.Cut(declaration, []byte(":"))
		value, _, _ = bytes.Cut(value, []byte("!"))
		property, value = bytes.TrimSpace(property), bytes.TrimSpace(value)
		if equalFold(property, "display") && equalFold(value, "none") ||
			equalFold(property, "visibility") && equalFold(value, "hidden") {
			return true
		}
	}
	return false
}
