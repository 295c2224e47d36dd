// Package page reads one HTML document as a browser would and keeps what an
// audit needs: its markup blocks, visible text, links and directives.
package page

// Page is everything that is kept of one HTML document.
type Page struct {
	// URL is the final public address, after redirects and without a fragment.
	URL string
	// Base is what relative references resolve against: <base href>, else URL.
	Base      string
	Canonical string
	// Refresh is the target of an immediate <meta http-equiv="refresh">.
	Refresh  string
	Language string
	Title    string
	// Meta holds the first value of description, author, generator, and each
	// og:*, article:* and product:* tag, under its lower-case name.
	Meta Meta
	// Robots holds the raw values of the page's robots meta tags and
	// X-Robots-Tag headers. One meant for a single agent starts with "agent:".
	Robots   []string
	Blocks   []Block
	Passages []Passage
	// Links holds every distinct http(s) target of <a> and <area>, navigation
	// included, absolute and without a fragment.
	Links []string
	// ScriptsAddMarkup is set when a script in the page writes JSON-LD.
	ScriptsAddMarkup bool
	// IsShell is set when the HTML has scripts and next to nothing else, so that
	// what the page says is known only once they have run.
	IsShell bool
	// LoadsWordLift is set when the page loads WordLift's script.
	LoadsWordLift bool
	// Unread says, in a sentence, what a limit kept from being read: some links,
	// or the Microdata and RDFa. Those are then unchecked, not absent.
	Unread string
}

// Meta is a page's meta tags, in the order of their names. A map would take several times the memory.
type Meta []Tag

// Tag is one meta tag.
type Tag struct{ Name, Content string }

// Get returns the content of a tag, or "".
func (m Meta) Get(name string) string {
	for _, tag := range m {
		if tag.Name == name {
			return tag.Content
		}
	}
	return ""
}

// Syntax is the way in which a block was published.
type Syntax string

// The syntaxes of a block.
const (
	JSONLD    Syntax = "json-ld"
	Microdata Syntax = "microdata"
	RDFa      Syntax = "rdfa"
	// Turtle covers N-Triples too. Like NQuads, it comes from graph files only.
	Turtle Syntax = "turtle"
	NQuads Syntax = "n-quads"
)

// Block is one piece of markup. A page's JSON-LD scripts come first, in
// document order, so that the Nth script is Blocks[N].
type Block struct {
	Syntax Syntax
	// Text is a script's content as written. Microdata and RDFa are converted
	// to JSON-LD.
	Text string
	// Line and Column place the start of Text in the document, counted from 1.
	Line, Column int
	// Rendered marks a block that exists only after scripts have run.
	Rendered bool
}

// Role is the part that a passage plays in its page.
type Role uint8

// The roles of a passage. Heading1 to Heading6 are in order.
const (
	// Loose is text directly in a container such as div, span or section.
	Loose Role = iota
	Paragraph
	ListItem
	Cell
	// Term is a dt or a summary; Definition is a dd.
	Term
	Definition
	Code
	// Control is the text of a button, label or option.
	Control
	Heading1
	Heading2
	Heading3
	Heading4
	Heading5
	Heading6
)

// IsHeading reports whether the role is h1 to h6.
func (r Role) IsHeading() bool { return r >= Heading1 }

// Passage is one run of visible text between block boundaries. Navigation,
// banners, footers, sidebars, dialogs and hidden elements yield no passages.
type Passage struct {
	Role Role
	// InMain is set inside <main>, role="main" or <article>.
	InMain bool
	// Text has its white space collapsed.
	Text  string
	Links []Link
}

// Link is a hyperlink in a passage.
type Link struct {
	// URL is absolute and has no fragment.
	URL string
	// Start and End are the byte offsets of the link's text in the passage.
	Start, End int
}
