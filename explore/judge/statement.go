package judge

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// statement is a sentence or a field, read into the parts that can be compared.
type statement struct {
	words   []word
	figures []figure
	tokens  []token
	// denies is set if there is a negation anywhere.
	denies bool
}

// token is a run of letters, a number or one mark.
type token struct {
	text, lower string
	// glued tokens follow the one before with no space.
	glued bool
}

// word is a term with its place in a statement.
type word struct {
	term, text string
	at         int // index of its token
	clause     int
	name       bool
	negated    bool
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d{4}-\d\d-\d\d|\d+(?:[.,:]\d+)*|\.\d+\b|(?i:[ap]\.m\b\.?)|[\pL\pM]+(?:['’]\pL+)?|\S`)
})

// stockTerms spells out the schema.org values that answers put in their own words.
var stockTerms = strings.NewReplacer("https://schema.org/", "", "http://schema.org/", "", "InStock", "in stock", "OutOfStock", "out of stock")

func tokenise(text string) []token {
	text = stockTerms.Replace(norm.NFKC.String(text))
	var tokens []token
	end := -1
	for _, span := range tokenPattern().FindAllStringIndex(text, -1) {
		t := text[span[0]:span[1]]
		tokens = append(tokens, token{t, strings.ReplaceAll(strings.ToLower(t), "’", "'"), span[0] == end})
		end = span[1]
	}
	return tokens
}

// lowerAt is the token at i in lower case, or nothing beyond either end.
func (s *statement) lowerAt(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].lower
}

func capitalised(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

func read(text string) statement {
	l := english()
	s := statement{tokens: tokenise(text)}
	clause, negated, opening := 0, false, true
	turn := 0 // the first word after the last "but" or the like
	for i := 0; i < len(s.tokens); i++ {
		t := s.tokens[i]
		if f, next := s.figureAt(i); next > i {
			f.at, f.clause, f.text = i, clause, s.span(i, next)
			s.figures = append(s.figures, f)
			i, opening = next-1, false
			continue
		}
		switch first, _ := utf8.DecodeRuneInString(t.text); {
		case s.negatesAt(i):
			negated, s.denies = true, true
			if l.absences[t.lower] || l.absences[s.lowerAt(i+1)] {
				for w := turn; w < len(s.words); w++ {
					s.words[w].negated = true
				}
			}
		case l.turns[t.lower] || t.text == ";":
			clause, negated, turn = clause+1, false, len(s.words)
		case l.joins[t.lower] || t.text == ",":
			// A negation runs on through a list, up to a new subject or verb.
			clause, negated = clause+1, negated && t.lower != "with" && !l.restarts[s.lowerAt(i+1)]
		case t.lower == "made" && s.skip(i+1, "of", "in", "from") > i+1: // It does not speak of the maker.
		case unicode.IsLetter(first):
			// A capital that opens a sentence marks a name only if another follows, or if nothing does.
			name := capitalised(t.text) && len(t.text) > 1 &&
				(!opening || len(s.tokens) <= 2 || i+1 < len(s.tokens) && capitalised(s.tokens[i+1].text))
			for _, term := range l.terms(t.text) {
				s.words = append(s.words, word{term, t.text, i, clause, name && !s.heading(i), negated})
			}
		default:
			opening = opening || strings.Contains(`:"“*•`, t.text)
			continue
		}
		opening = false
	}
	return s
}

func (s *statement) negatesAt(i int) bool {
	switch lower, next := s.lowerAt(i), s.lowerAt(i+1); lower {
	case "out":
		return next == "of" && s.lowerAt(i+2) == "stock"
	case "rather", "instead":
		return next == "than" || next == "of"
	default:
		return (english().negators[lower] || strings.HasSuffix(lower, "n't")) && next != "only" && next != "just"
	}
}

// heading reports whether token i is in a short title before a colon, where capitals mean nothing.
func (s *statement) heading(i int) bool {
	const longestHeading = 6
	for ; i < longestHeading; i++ {
		if s.lowerAt(i) == ":" {
			return true
		}
	}
	return false
}

// compound is the term of word i and the next written as one, as "Wi-Fi" is in "WiFi". It is empty if they are apart.
func (s *statement) compound(i int) string {
	if i < 0 || i+1 >= len(s.words) {
		return ""
	}
	if gap := s.words[i+1].at - s.words[i].at; gap == 1 || gap == 2 {
		if terms := english().terms(s.words[i].text + s.words[i+1].text); len(terms) == 1 {
			return terms[0]
		}
	}
	return ""
}

func (s *statement) span(from, to int) string {
	var text strings.Builder
	for i, t := range s.tokens[from:to] {
		if i > 0 && !t.glued {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

var (
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[.!?]+["”')\]]*(?: ?\[[\d, ]+\])*(?:\s+|$)|[。！？]|\n|\.\p{Lu}\p{Ll}+ `)
	})
	abbreviation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^\s*\d\d?|\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|No|vs|e\.g|i\.e|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))$`)
	})
)

// sentences splits a text at line ends and at stops, but not after an initial, a title or a list's number.
func sentences(text string) []string {
	var all []string
	start := 0
	cut := func(end int) {
		if sentence := strings.TrimSpace(text[start:end]); sentence != "" {
			all = append(all, sentence)
		}
		start = end
	}
	for _, span := range sentenceEnd().FindAllStringIndex(text, -1) {
		const lookBack = 8
		if first, _ := utf8.DecodeRuneInString(text[span[0]+1:]); unicode.IsUpper(first) {
			span[1] = span[0] + 1 // Scraped text loses the space after a stop.
		}
		next, _ := utf8.DecodeRuneInString(text[span[1]:])
		goesOn := text[span[0]] == '.' && (unicode.IsLower(next) || abbreviation().MatchString(text[max(start, span[0]-lookBack):span[0]]))
		if !goesOn || strings.Contains(text[span[0]:span[1]], "\n") {
			cut(span[1])
		}
	}
	cut(len(text))
	return all
}

func (s *statement) text() string { return s.span(0, len(s.tokens)) }
