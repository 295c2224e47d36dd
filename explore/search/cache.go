package search

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"kgaudit/explore/content"
)

// Term numbers a term within one Cache.
type Term int32

// Unknown is the number of a term that no indexed text holds.
const Unknown Term = -1

// Token is a term at one place in a text.
type Token int32

// Term returns the token's term.
func (t Token) Term() Term { return Term(t >> shapeBits) }

// Capital reports whether the word began with a capital, as names do.
func (t Token) Capital() bool { return shape(t)&capital != 0 }

// Adjoins reports whether the word follows the previous token's directly, with
// no punctuation or stop word between them.
func (t Token) Adjoins() bool { return shape(t)&afterMark == 0 }

func newToken(term Term, written shape) Token { return Token(term)<<shapeBits | Token(written) }

// Text is an analysed text. It must not be changed.
type Text struct {
	Tokens []Token
	// ends holds where each sentence but the last ends.
	ends []sentenceEnd
	// key is the hash of the text's Key, once the text has served as a name.
	key uint64
}

type sentenceEnd struct{ offset, token int32 }

// Sentences returns the number of sentences, which is at least one.
func (t *Text) Sentences() int { return len(t.ends) + 1 }

// Sentence returns the tokens of the ith sentence.
func (t *Text) Sentence(i int) []Token {
	tokens := t.Tokens
	if i < len(t.ends) {
		tokens = tokens[:t.ends[i].token]
	}
	if i > 0 {
		tokens = tokens[t.ends[i-1].token:]
	}
	return tokens
}

// Quote returns sentences i up to j of source, the text that was analysed.
func (t *Text) Quote(source string, i, j int) string {
	if j <= len(t.ends) {
		source = source[:t.ends[j-1].offset]
	}
	if i > 0 {
		source = source[t.ends[i-1].offset:]
	}
	return strings.TrimSpace(source)
}

// Cache keeps analysed texts, so that the index of a graph much like an
// earlier one is cheap to build. The zero value is ready, and safe to share
// between goroutines.
type Cache struct {
	mutex sync.RWMutex
	texts map[string]*Text
	// words maps a word as scanned to its term, or to Unknown for a stop word.
	words  map[string]Term
	terms  map[string]Term
	buffer []Token
	// gap is afterMark if the last word scanned was a stop word.
	gap shape
}

// lock readies the cache for analyse and key.
func (c *Cache) lock() {
	c.mutex.Lock()
	if c.texts == nil {
		c.texts = map[string]*Text{}
		c.words, c.terms = map[string]Term{}, map[string]Term{}
	}
}

var noText = &Text{}

func (c *Cache) analyse(source string) *Text {
	if source == "" || isAddress(source) {
		return noText
	}
	if text, ok := c.texts[source]; ok {
		return text
	}
	text := &Text{}
	c.buffer = c.buffer[:0]
	for start := 0; start < len(source); {
		end := start + sentenceLength(source[start:])
		scan(source[start:end], c.addToken)
		if end < len(source) {
			text.ends = append(text.ends, sentenceEnd{int32(end), int32(len(c.buffer))})
		}
		start = end
	}
	text.Tokens = slices.Clone(c.buffer)
	c.texts[source] = text
	return text
}

func (c *Cache) addToken(word []byte, written shape) {
	term, ok := c.words[string(word)]
	if !ok {
		spelt := string(word)
		term = c.number(stem(spelt))
		c.words[spelt] = term
	}
	if term == Unknown {
		c.gap = afterMark
		return
	}
	c.buffer, c.gap = append(c.buffer, newToken(term, written|c.gap)), 0
}

func (c *Cache) number(stem string) Term {
	if stem == "" {
		return Unknown
	}
	term, ok := c.terms[stem]
	if !ok {
		term = Term(len(c.terms))
		c.terms[stem] = term
	}
	return term
}

// key returns the hash of a name, given its analysed text.
func (c *Cache) key(name string, text *Text) uint64 {
	if text == noText {
		return hashKey(name)
	}
	if text.key == 0 {
		text.key = hashKey(name)
	}
	return text.key
}

// hashKey is equal for names with an equal Key, and 0 for a name without words.
func hashKey(name string) uint64 {
	if key := Key(name); key != "" {
		return xxhash.Sum64String(key)
	}
	return 0
}

// isAddress reports whether a text is a URL, whose words say little.
func isAddress(text string) bool {
	return (strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")) && !strings.Contains(text, " ")
}

// maxSentence is the length in bytes at which a sentence is cut.
const maxSentence = 300

// sentenceLength returns the length of the text's first sentence, which also ends
// with its line or at maxSentence.
func sentenceLength(text string) int {
	head := text
	if len(text) > maxSentence {
		end := maxSentence
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		if space := strings.LastIndexByte(text[:end], ' '); space > maxSentence/2 {
			end = space
		}
		head = text[:end]
	}
	if end := strings.IndexByte(head, '\n'); end >= 0 {
		head = head[:end+1]
	}
	for sentence := range content.Sentences(head) {
		if end := strings.Index(head, sentence) + len(sentence); strings.TrimSpace(head[end:]) != "" {
			return end
		}
		break
	}
	return len(head)
}
