package tally

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kgaudit/explore/search"
)

// A token is a word, number or sign.
type token struct {
	// word is in lower case and without accents.
	word string
	// start and end are its place in the text, and keyStart and keyEnd in the key.
	start, end, keyStart, keyEnd int
	capital, quoted              bool
	// afterBreak is set if punctuation parts it from the token before.
	afterBreak bool
}

// A sentence is a text cut into tokens.
type sentence struct {
	text   string
	tokens []token
	// key is the tokens' base forms, parted by spaces.
	key string
}

func (s *sentence) keyOf(from, to int) string {
	return s.key[s.tokens[from].keyStart:s.tokens[to-1].keyEnd]
}
func (s *sentence) textOf(from, to int) string {
	return s.text[s.tokens[from].start:s.tokens[to-1].end]
}

// keyOf is equal for the spellings of a phrase, singular or plural.
func keyOf(text string) string { return tokenise(text).key }

func tokenise(text string) sentence {
	tokens, key := make([]token, 0, len(text)/4+1), make([]byte, 0, len(text)+4)
	var quoted, afterBreak bool
	add := func(word string, start, end int) {
		if len(key) > 0 {
			key = append(key, ' ')
		}
		first, _ := utf8.DecodeRuneInString(text[start:])
		t := token{word: word, start: start, end: end, keyStart: len(key), capital: unicode.IsUpper(first), quoted: quoted, afterBreak: afterBreak}
		key = append(key, baseForm(word)...)
		t.keyEnd, afterBreak = len(key), false
		tokens = append(tokens, t)
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		joined := len(tokens) > 0 && tokens[len(tokens)-1].end == i
		switch {
		case inWord(r):
			end = wordEnd(text, i)
			add(fold(text[i:end]), i, end)
		case r == '\'' || r == '’' || r == '‘':
			switch ending := strings.ToLower(text[end:wordEnd(text, end)]); {
			case !joined || ending == "":
				quoted = !joined && ending != ""
			case ending == "t":
				end++
				add("not", i, end)
			case ending == "s" && (tokens[len(tokens)-1].word == "who" || tokens[len(tokens)-1].word == "what"):
				end++
				add("is", i, end)
			case ending == "s" || ending == "d" || ending == "re" || ending == "ve" || ending == "m":
				end += len(ending)
			}
		case strings.ContainsRune(`"“”«»「」`, r):
			quoted = !quoted
		case r == '&':
			add("and", i, end)
		case strings.ContainsRune("$€£¥%<>=≤≥+#!", r) && (r != '!' || strings.HasPrefix(text[end:], "=")):
			add(text[i:end], i, end)
		case strings.ContainsRune(",;:?.()", r):
			afterBreak = true
		}
		i = end
	}
	return sentence{text, tokens, string(key)}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// wordEnd keeps a date or a number with separators in one piece.
func wordEnd(text string, start int) int {
	isDigit := func(i int) bool { return i >= start && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	for i, r := range text[start:] {
		i += start
		separates := r == '-' || r == '/' || r == '.' || r == ',' && isDigit(i+3) && !isDigit(i+4)
		if !inWord(r) && (!separates || !isDigit(i-1) || !isDigit(i+1)) {
			return i
		}
	}
	return len(text)
}

func fold(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return search.Key(word)
	}
	return strings.ToLower(word)
}

// baseForm makes the singular and plural of a word equal, and its British and
// American spellings. A stemmer would also join "publisher" to "published".
func baseForm(word string) string {
	switch {
	case len(word) < 4:
		return word
	case word == "people":
		return "person"
	case word[len(word)-1] == 's' && word[len(word)-2] != 's':
		word = word[:len(word)-1]
	}
	for _, change := range [...][2]string{
		{"ie", "y"}, {"che", "ch"}, {"she", "sh"}, {"sse", "ss"}, {"xe", "x"}, {"lour", "lor"}, {"loured", "lored"}, {"cence", "cense"},
		{"isation", "ization"}, {"iser", "izer"}, {"ised", "ized"}, {"ising", "izing"}, {"ise", "ize"}, {"logue", "log"},
	} {
		if stem, found := strings.CutSuffix(word, change[0]); found {
			return stem + change[1]
		}
	}
	return word
}
