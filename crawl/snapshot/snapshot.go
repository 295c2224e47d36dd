// Package snapshot stores what was gathered from a source, so that an audit
// can be resumed, repeated offline and compared with a later one.
package snapshot

import (
	"time"

	"kgaudit/crawl/page"
)

// Kind is the sort of source that a snapshot was taken from.
type Kind string

// The kinds of source.
const (
	Site     Kind = "site"
	Folder   Kind = "folder"
	File     Kind = "file"
	WordLift Kind = "wordlift"
)

// HasPages reports whether the source is made of HTML pages.
func (k Kind) HasPages() bool { return k == Site || k == Folder }

// Snapshot is a finished gathering. Its slices are sorted by URL, so that it
// does not depend on the order in which pages arrived.
type Snapshot struct {
	Kind Kind
	// Source is what the user named, without credentials.
	Source string
	// Origin is the public scheme and host that pages are reported under.
	Origin string
	Taken  time.Time
	// Pages holds the distinct pages, without their Links. A graph file or a
	// WordLift graph is held as pages that have only a URL, a base and blocks.
	Pages []*page.Page
	// Visits holds one outcome for every URL that was discovered in scope.
	Visits   []Visit
	Robots   Robots
	Sitemaps []Sitemap
	// LLMsTxt is set when the site serves a real /llms.txt.
	LLMsTxt bool
	// Rendered is set when pages were also run in a browser.
	Rendered bool
	// Notes are sentences on what this gathering may have missed, and why.
	Notes []string
}

// OnePageNote is the note of a crawl that found no way past its first page. It draws a finding.
const OnePageNote = "Only one page was read. If the site has more, its links may name another host (pass --origin) or need scripts (pass --render)."

// Outcome is what became of a URL.
type Outcome string

// The outcomes of a visit.
const (
	// Read is a distinct page.
	Read Outcome = "read"
	// Redirected and Duplicate URLs stand for the URL in Visit.Target.
	Redirected Outcome = "redirected"
	Duplicate  Outcome = "duplicate"
	// Gone is a 404, a 410 or a file that the folder lacks.
	Gone    Outcome = "gone"
	NotHTML Outcome = "not_html"
	// The remaining outcomes mean "not checked": nothing is known of the page.
	Disallowed Outcome = "disallowed"
	Excluded   Outcome = "excluded"
	Refused    Outcome = "refused"
	Failed     Outcome = "failed"
	OverLimit  Outcome = "over_limit"
	// Unvisited URLs were still waiting when the page limit ended the crawl.
	Unvisited Outcome = "unvisited"
)

// NotChecked reports whether nothing is known of the page at the URL.
func (o Outcome) NotChecked() bool {
	return o == Disallowed || o == Excluded || o == Refused || o == Failed || o == OverLimit || o == Unvisited
}

// Unserved reports whether the server gave no answer that will stand, as in an outage.
func (o Outcome) Unserved() bool { return o == Refused || o == Failed }

// Visit is the record of one URL.
type Visit struct {
	URL     string
	Outcome Outcome
	Status  int
	// HTML is set when the response, or the file, was an HTML document.
	HTML bool
	// Target is the end of the chain of redirects and duplicates.
	Target string
	// Detail says in a few words why the URL was not read.
	Detail    string
	InSitemap bool
	// File is the page's path inside an audited folder, with forward slashes.
	File         string
	ETag         string
	LastModified string
}

// Robots is the site's robots.txt. Status is 0 when it was not asked for.
type Robots struct {
	Status int
	Text   string
}

// Sitemap is the record of one sitemap file.
type Sitemap struct {
	URL     string
	Entries int
	// Problem says what was wrong with the file, if anything.
	Problem string
}
