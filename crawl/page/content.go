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
	// The rest are doubts, which settle decides once the whole page is known.

	// doubtful elements are left out unless they wrap the content.
	doubtful
	// banner is the site's header or footer, left out unless it holds the title.
	banner
	// bannerBesideMain is a banner if the page has a main element elsewhere.
	bannerBesideMain
	// menuIfLinks is doubtful if most of its text is links.
	menuIfLinks
)

func (v verdict) isDoubt() bool { return v >= doubtful }

// suspect is a container under a doubt. Suspect 0 is the whole page.
type suspect struct {
	parent int32
	doubt  verdict
	// plain and linked count the bytes of its text outside and inside links and controls.
	plain, linked         int
	holdsMain, holdsTitle bool
	dropped               bool
}

func (s *suspect) count(size int, role Role, inLink bool) {
	if inLink || role == Control {
		s.linked += size
		return
	}
	// An h1 that is all link is the site's logo as often as the page's title.
	s.plain, s.holdsTitle = s.plain+size, s.holdsTitle || role == Heading1
}

// settle decides which suspects to drop. Each comes after its parent.
func settle(suspects []suspect) {
	page, furniture := &suspects[0], 0
	for i := len(suspects) - 1; i > 0; i-- {
		inner := suspects[i]
		outer := &suspects[inner.parent]
		outer.plain, outer.linked = outer.plain+inner.plain, outer.linked+inner.linked
		outer.holdsMain, outer.holdsTitle = outer.holdsMain || inner.holdsMain, outer.holdsTitle || inner.holdsTitle
		if inner.doubt == banner && inner.parent == 0 {
			furniture += inner.plain
		}
	}
	for i := 1; i < len(suspects); i++ {
		s := &suspects[i]
		s.dropped = suspects[s.parent].dropped || !s.isContent(page.plain-furniture, page.holdsMain)
	}
}

func (s *suspect) isContent(pageText int, pageHasMain bool) bool {
	switch {
	case s.holdsMain || s.holdsTitle:
		return true
	case s.doubt == banner:
		return false
	case s.doubt == bannerBesideMain:
		return !pageHasMain
	case s.doubt == menuIfLinks && s.plain > s.linked:
		return true
	}
	return s.plain*2 > pageText
}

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
	hints := j.hintsFor(e, attrs, s.inMain)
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
			return banner
		}
		hints |= hintNearBanner
	case atom.Article:
		s.inMain, s.inSection = true, true
		hints &^= hintFurniture | hintMenu
	case atom.Section:
		s.inSection = true
	}
	if s.inMain {
		hints &^= hintBanner | hintNearBanner
	}
	return j.weigh(s, e, attrs, hints)
}

func (j *judge) hintsFor(e *element, attrs *attributes, inMain bool) hint {
	hints := j.hints.of(attrs.raw(attrClass))
	if !e.is(block) {
		return hints
	}
	fromID := j.hints.of(attrs.raw(attrID)) &^ (hintHidden | hintUnseen)
	if fromID&hintFurniture != 0 && (inMain || e.atom == atom.Section) {
		// A manual's section on pagination takes its id from its heading.
		fromID = fromID&^hintFurniture | hintMenu
	}
	return hints | fromID
}

// weigh judges an element by its names and style.
func (j *judge) weigh(s *surroundings, e *element, attrs *attributes, hints hint) verdict {
	isContainer := e.is(block) || e == unknownElement
	switch {
	case isHidden(attrs, hints, e.is(block)) && (!isContainer || !j.canBeOpened(s, attrs)):
		if e.is(block) && !attrs.has(attrHidden) && !e.is(tablePart) && e.role == Loose {
			// Some pages hide all their content until a script has run.
			return doubtful
		}
		s.hidden = true
		return invisible
	case e.role.IsHeading():
		return ordinary
	case hints&hintUnseen != 0:
		s.hidden = true
		return invisible
	case !isContainer:
		return ordinary
	case hints&hintBanner != 0:
		return banner
	case hints&hintFurniture != 0:
		return doubtful
	case hints&hintNearBanner != 0:
		return bannerBesideMain
	case hints&hintMenu != 0:
		return menuIfLinks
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
