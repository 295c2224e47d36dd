package content

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Size is the length of a text in letters of English: a Chinese or Japanese
// character says about as much as two and a half.
func Size(text string) int {
	halves := 0
	for _, r := range text {
		if halves += 2; isIdeographic(r) {
			halves += 3
		}
	}
	return halves / 2
}

func isIdeographic(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// Sentences yields the sentences of a text.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			end := i + utf8.RuneLen(r)
			if r == '。' || r == '！' || r == '？' || (r == '.' || r == '!' || r == '?') && endsSentence(text[start:i], text[end:]) {
				if !yield(strings.TrimSpace(text[start:end])) {
					return
				}
				start = end
			}
		}
		if rest := strings.TrimSpace(text[start:]); rest != "" {
			yield(rest)
		}
	}
}

// endsSentence tells a full stop from the dot in "Dr. Lee" or "e.g. this".
func endsSentence(before, after string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
	lastWord := before[strings.LastIndexByte(before, ' ')+1:]
	isTitle := len(lastWord) <= 3 && lastWord != "" && unicode.IsUpper(rune(lastWord[0])) && strings.ToUpper(lastWord) != lastWord
	return strings.HasPrefix(after, " ") && !unicode.IsLower(next) && len(lastWord) > 1 && !isTitle
}

// Clip shortens a text to about the given Size, at the end of a sentence where
// it can, and otherwise between words with an ellipsis.
func Clip(text string, size int) string {
	if len(text) <= size || len(text) <= 4*size && Size(text) <= size {
		return text
	}
	whole := 0
	for sentence := range Sentences(text) {
		end := strings.Index(text[whole:], sentence) + whole + len(sentence)
		if Size(text[:end]) > size {
			break
		}
		whole = end
	}
	if Size(text[:whole]) >= size/3 {
		return text[:whole]
	}
	cut, halves := 0, 0
	for i, r := range text {
		if halves += 2; isIdeographic(r) {
			halves += 3
		}
		if halves > 2*size {
			if cut < i/2 {
				cut = i
			}
			break
		}
		if r == ' ' || r == '、' {
			cut = i
		}
	}
	return strings.TrimRight(text[:cut], " ,;:") + "…"
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// ContainsAny reports whether the text holds one of the phrases.
func ContainsAny(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
