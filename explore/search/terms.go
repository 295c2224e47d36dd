// Package search turns text into terms and finds the entities of a graph by them.
package search

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Terms returns the words of a text that carry meaning, in order: in lower
// case, without accents and stemmed. Scripts that are written without spaces
// yield overlapping pairs of characters. It is safe for concurrent use.
func Terms(text string) []string {
	terms := make([]string, 0, len(text)/8+1)
	scan(text, func(word []byte, _ shape) {
		if term := termOf(word); term != "" {
			terms = append(terms, term)
		}
	})
	return terms
}

// Words returns every word of a text in lower case and without accents, stop
// words included and nothing stemmed.
func Words(text string) []string {
	words := make([]string, 0, len(text)/5+1)
	scan(text, func(word []byte, _ shape) { words = append(words, unaccented(string(word))) })
	return words
}

// Key returns a form in which two spellings of one name are equal.
// Its words are parted by spaces, and a character of a script without spaces
// is a word, so that a space put among those changes nothing. It is for what people
// type, so it forgives accents, which graph.NameKey must not when it merges entities.
func Key(name string) string {
	key := make([]byte, 0, len(name)+8)
	add := func(word string) { key = append(append(key, ' '), word...) }
	scan(name, func(word []byte, written shape) {
		first, size := utf8.DecodeRune(word)
		if !unspaced(first) {
			if slices.Max(word) < utf8.RuneSelf {
				key = append(append(key, ' '), word...)
			} else {
				add(unaccented(string(word)))
			}
			return
		}
		// Only the first pair of a run brings two new characters.
		if written&afterMark != 0 {
			add(string(word[:size]))
		}
		if len(word) > size {
			add(string(word[size:]))
		}
	})
	return strings.TrimPrefix(string(key), " ")
}

// shape is how a word was written.
type shape uint8

const (
	capital shape = 1 << iota
	// afterMark is set if punctuation parts the word from the one before.
	afterMark
	shapeBits = iota
)

// scan calls yield with each word in lower case, valid only during the call.
func scan(text string, yield func(word []byte, written shape)) {
	// NFKC would make letters of the sign, and join them to the word before.
	text = norm.NFKC.String(strings.ReplaceAll(text, "™", " "))
	word := make([]byte, 0, 32)
	written := afterMark
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			word = append(word, byte(r))
		case 'A' <= r && r <= 'Z':
			if len(word) == 0 {
				written |= capital
			}
			word = append(word, byte(r)+'a'-'A')
		case r == '\u00ad': // A soft hyphen does not end a word.
		case r >= utf8.RuneSelf && !unspaced(r) && (unicode.IsLetter(r) || unicode.IsNumber(r) || len(word) > 0 && unicode.IsMark(r)):
			if len(word) == 0 && unicode.IsUpper(r) {
				written |= capital
			}
			word = utf8.AppendRune(word, unicode.ToLower(r))
		default:
			if len(word) > 0 {
				yield(word, written)
				word, written = word[:0], 0
			}
			if r != ' ' && r != '-' && r != '.' {
				written = afterMark
			}
			if unspaced(r) {
				size = scanPairs(text[i:], word, yield)
			}
		}
		i += size
	}
	if len(word) > 0 {
		yield(word, written)
	}
}

// scanPairs yields the pairs in the run of unspaced characters that starts the
// text, or its only character, and returns the run's length.
func scanPairs(text string, buffer []byte, yield func([]byte, shape)) int {
	previous, end, written := 0, 0, afterMark
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !unspaced(r) {
			break
		}
		if end > 0 {
			yield(append(buffer, text[previous:end+size]...), written)
			written = 0
		}
		previous, end = end, end+size
	}
	if previous == 0 {
		yield(append(buffer, text[:end]...), written)
	}
	return end
}

// unspaced reports whether words that hold r cannot be found by their spaces.
func unspaced(r rune) bool {
	switch {
	case r < 0x0e00:
		return false
	case 0x4e00 <= r && r <= 0x9fff, 0x3041 <= r && r <= 0x3096, 0x30a1 <= r && r <= 0x30fa, r == 'ー':
		return true
	}
	return unicode.In(r, unicode.Han, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

var plainLetters = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("œ", "oe", "æ", "ae", "ß", "ss", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")
})

// unaccented drops the accents of alphabets. Other marks, such as those that
// voice kana, make a different letter and stay.
func unaccented(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && r < 0x3000 }) {
		return word
	}
	return plainLetters().Replace(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(word)))
}

// maxStems bounds the memory of a long-running process.
const maxStems = 200_000

var (
	stems     sync.Map // word to term
	stemCount atomic.Int32
)

// termOf returns the term of a lower-case word, or nothing for a stop word.
func termOf(word []byte) string {
	if term, ok := stems.Load(string(word)); ok {
		return term.(string)
	}
	term := stem(string(word))
	if stemCount.Load() < maxStems {
		stemCount.Add(1)
		stems.Store(string(word), term)
	}
	return term
}

// stem treats all languages alike, since a question is too short to tell its
// language from. The English stemmer also takes the plural and feminine
// endings off French words.
func stem(word string) string {
	// Stop words are matched with their accents: "thé" is not "the".
	if stopWords()[word] {
		return ""
	}
	word = unaccented(word)
	if len(word) < 4 || len(word) > 40 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	switch {
	case strings.HasSuffix(word, "eaux"), strings.HasSuffix(word, "eux"):
		word = word[:len(word)-1]
	case strings.HasSuffix(word, "aux") && len(word) > 5:
		word = word[:len(word)-2] + "l"
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	// The stemmer joins "painter" to "paint", but not "director" to "direct".
	if word = env.Current(); len(word) > 6 && strings.HasSuffix(word, "tor") {
		return word[:len(word)-2]
	}
	return word
}

// stopWords leaves out French words that mean something in English, such as
// "son" and "car".
var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a about also am an and any are as at be been being both but by can could did do does for from had has have
		he her here him his how i if in into is it its ll me my of on or our re s she should so some something such
		t than that the their them then there these they this those to ve was we were what when where whether which
		while who whom whose why will with would you your
		à au aux avec ce ces cet cette combien d dans de des donc dont du elle elles en est et été être il ils j je
		l la le les leur leurs lui mais mes ne nos notre nous ont ou où par pourquoi qu quand que quel quelle
		quelles quels qui quoi sa se ses sont sur un une vos votre vous
		です ます すか ませ せん した して てい いる いま ある あり りま する しま から まで とは には では ので この その
		の は を に が と で も へ や`) {
		set[word] = true
	}
	return set
})
