package page

import (
	"strings"
	"sync"

	"golang.org/x/net/html/atom"
)

// trait is a set of facts about an element, most of them from the HTML
// standard's parsing rules.
type trait uint32

const (
	void         trait = 1 << iota // has no content and no end tag
	rawText                        // holds text but no tags
	special                        // the end tag of an inline element does not reach past it
	scope                          // no ordinary end tag reaches past it
	closesP                        // its start tag ends an open paragraph
	formatting                     // may overlap other elements
	tablePart                      // is ignored outside a table
	inHead                         // its start tag does not end the head
	leavesSVG                      // its start tag ends svg and math content
	holdsHTML                      // an svg or math element whose children are HTML
	block                          // starts and ends a passage
	unseen                         // its content is not shown as text
	confinesLink                   // a link neither leaves it nor is ended from inside it
)

// element describes every element of one name.
type element struct {
	name   string
	atom   atom.Atom
	traits trait
	// role is Loose for an element that takes the role of its parent.
	role Role
}

func (e *element) is(traits trait) bool { return e.traits&traits != 0 }

// unknownElement stands for custom elements and plain inline ones.
var unknownElement = &element{}

type elementTable map[string]*element

func (t elementTable) named(name []byte) *element {
	if known := t[string(name)]; known != nil {
		return known
	}
	return unknownElement
}

func (t elementTable) add(names string, traits trait, role Role) {
	for name := range strings.FieldsSeq(names) {
		if t[name] == nil {
			t[name] = &element{name: name, atom: atom.Lookup([]byte(name))}
		}
		t[name].traits |= traits
		t[name].role = max(t[name].role, role)
	}
}

var elements = sync.OnceValue(func() elementTable {
	const headings = "h1 h2 h3 h4 h5 h6"
	table := elementTable{}
	for traits, names := range map[trait]string{
		void:                      "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr",
		rawText:                   "iframe noembed noframes noscript plaintext script style textarea title xmp",
		special:                   "body head html button select",
		special | scope:           "applet caption marquee object table td template th",
		special | tablePart:       "caption col colgroup tbody td tfoot th thead tr",
		special | closesP | block: "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp " + headings,
		formatting:                "a b big code em font i nobr s small strike strong tt u",
		inHead:                    "base basefont bgsound head html link meta noframes noscript script style template title",
		leavesSVG:                 "b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var " + headings,
		holdsHTML:                 "desc foreignobject mi mn mo ms mtext title",
		block:                     "button caption label legend optgroup option select td th tr",
		unseen:                    "annotation annotation-xml audio canvas datalist iframe noembed noframes noscript rp rt script style svg template textarea title video",
		confinesLink:              "applet caption marquee object td template th",
		0:                         "math",
	} {
		table.add(names, traits, Loose)
	}
	for role, names := range map[Role]string{
		Paragraph: "p", ListItem: "li", Cell: "td th", Term: "dt summary", Definition: "dd",
		Code: "pre listing xmp", Control: "button label option",
		Heading1: "h1", Heading2: "h2", Heading3: "h3", Heading4: "h4", Heading5: "h5", Heading6: "h6",
	} {
		table.add(names, 0, role)
	}
	return table
})
