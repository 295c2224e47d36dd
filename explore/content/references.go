package content

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kgaudit/crawl/page"
	"kgaudit/crawl/parallel"
	"kgaudit/jsonld/graph"
)

// Reference is one page's prose pointing at another page.
type Reference struct {
	To int32
	// Passage is the index of the passage that makes the reference.
	Passage int32
	// CallToAction is set for a link such as "click here" or "buy now", which
	// sends the reader on without the page saying anything of its target.
	CallToAction bool
}

// A name is found by its first bytes, so that one pass over a text finds all.
const namePrefix = 8

func (s *Site) findReferences() {
	const maxSharingAPrefix = 64
	names := map[string][]int32{}
	for i, p := range s.Pages {
		if p.IsContent && p.Distinct && !p.IsHome && isProperName(p.Subject) && len(names[p.Subject[:namePrefix]]) < maxSharingAPrefix {
			names[p.Subject[:namePrefix]] = append(names[p.Subject[:namePrefix]], int32(i))
		}
	}
	parallel.For(len(s.Pages), func(i int) {
		if p := &s.Pages[i]; p.IsContent {
			s.referencesOf(int32(i), names)
		}
	})
}

func (s *Site) referencesOf(from int32, names map[string][]int32) {
	p := &s.Pages[from]
	add := func(r Reference) {
		if r.To == from || s.Pages[r.To].IsHome {
			return
		}
		if at := slices.IndexFunc(p.References, func(other Reference) bool { return other.To == r.To }); at < 0 {
			p.References = append(p.References, r)
		} else if p.References[at].CallToAction && !r.CallToAction {
			p.References[at] = r
		}
	}
	const maxReferences = 200
	for i, passage := range p.Own {
		if len(p.References) >= maxReferences {
			return
		}
		if passage.Role == page.Code || passage.Role == page.Control || !isSentence(passage) {
			continue
		}
		for _, link := range passage.Links {
			if to := s.Index.Find(link.URL); to != graph.NoPage {
				add(Reference{To: to, Passage: int32(i), CallToAction: isCallToAction(passage.Text, link) || s.Pages[to].isContact()})
			}
		}
		for to := range s.named(passage.Text, names) {
			// A shorter name inside this page's own is no reference to another, and
			// nor is a label in front of a definition.
			name := s.Pages[to].Subject
			if rest, leads := strings.CutPrefix(passage.Text, name); !strings.Contains(p.Subject, name) && (!leads || rest != "" && rest[0] != ':') {
				add(Reference{To: to, Passage: int32(i)})
			}
		}
	}
}

// isSentence tells prose from a card, a menu entry or a line of tags: prose has
// words of its own around its links.
func isSentence(passage *page.Passage) bool {
	const minOwnLetters = 15
	if passage.Role.IsHeading() {
		return false
	}
	letters, from := 0, 0
	count := func(text string) {
		for _, r := range text {
			if letters >= minOwnLetters {
				return
			}
			if unicode.IsLetter(r) {
				letters++
			}
		}
	}
	for _, link := range passage.Links {
		count(passage.Text[from:max(from, link.Start)])
		from = max(from, link.End)
	}
	count(passage.Text[from:])
	return letters >= minOwnLetters
}

// isProperName reports whether a subject, met in another page's prose, surely
// means that page: "Lemon Drizzle Cake" does, "Getting started" need not.
func isProperName(subject string) bool {
	first, _ := utf8.DecodeRuneInString(subject)
	if len(subject) < namePrefix || !startsName(first) {
		return false
	}
	if strings.ContainsFunc(subject, isIdeographic) {
		return utf8.RuneCountInString(subject) >= 5
	}
	_, rest, found := strings.Cut(subject, " ")
	return found && strings.ContainsFunc(rest, unicode.IsUpper)
}

func startsName(r rune) bool { return unicode.IsUpper(r) || isIdeographic(r) }

// named yields the pages whose subject the text spells out, longest first at each place.
func (s *Site) named(text string, names map[string][]int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if len(names) == 0 {
			return
		}
		previous, resume := ' ', 0
		for at, r := range text {
			startsWord := !continuesWord(previous)
			if previous = r; at < resume || !startsWord || at+namePrefix > len(text) || !startsName(r) {
				continue
			}
			best, length := graph.NoPage, 0
			for _, candidate := range names[text[at:at+namePrefix]] {
				subject := s.Pages[candidate].Subject
				if rest, found := strings.CutPrefix(text[at:], subject); found && len(subject) > length && endsName(rest) {
					best, length = candidate, len(subject)
				}
			}
			if resume = at + length; best != graph.NoPage && !yield(best) {
				return
			}
		}
	}
}

func continuesWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !isIdeographic(r)
}

// endsName reports whether a name stops here, rather than running on into a
// longer word, number or name.
func endsName(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	runsOn := continuesWord(next) || (next == '.' || next == '-') && continuesWord(after) || next == ' ' && unicode.IsUpper(after)
	return !runsOn
}

func isCallToAction(text string, link page.Link) bool {
	label := strings.ToLower(strings.Trim(text[link.Start:link.End], " .!:→›»>"))
	if label == "" || strings.HasSuffix(label, " here") || hasAnyPrefix(label, "http://", "https://") ||
		slices.Contains([]string{"here", "this", "link", "this link", "this page", "more", "website", "ici",
			"hier", "mehr", "weiter", "weiterlesen", "aquí", "más", "qui", "aqui", "meer"}, label) {
		return true
	}
	return hasAnyPrefix(label+" ",
		"click ", "read ", "learn more ", "find out ", "see ", "view ", "buy ", "shop ", "order ", "get ", "book ", "try ", "sign up ",
		"register ", "browse ", "subscribe ", "contact ", "download ", "visit ", "check out ", "go to ", "let us know ", "continue ",
		"cliquez ", "en savoir ", "lire ", "voir ", "contactez", "achetez ",
		"jetzt ", "hier ", "klicke", "mehr erfahren ", "mehr dazu ", "mehr lesen ", "erfahre", "kontaktiere", "schreib uns ", "schreiben sie ",
		"haz clic ", "leer más ", "ver más ", "más información ", "contácta", "clicca ", "leggi ", "scopri ", "saiba mais ", "clique ", "lees ", "klik ",
	) || ContainsAny(label, "こちら", "詳細", "詳しく", "もっと見る", "を見る", "を読む", "お問い合わせ", "予約する")
}
