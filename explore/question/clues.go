package question

import (
	"slices"
	"strings"

	"kgaudit/explore/content"
	"kgaudit/explore/search"
	"kgaudit/jsonld/graph"
)

// clueSize is the length of the text that stands for an entity's name.
const clueSize = 110

// describePage picks the opening sentence that says most of what the page is
// about without giving its name.
func describePage(p *content.Page) string {
	const maxParagraphs = 3
	var opening []string
	for paragraph := range p.Paragraphs {
		if opening = append(opening, paragraph); len(opening) == maxParagraphs {
			break
		}
	}
	return clue(opening, p.Subject, p.Summary)
}

func clue(texts []string, name, summary string) string {
	const minSize, minTerms = 35, 4
	gist, nameKey := search.Terms(name+" "+summary), graph.NameKey(name)
	best, bestShared := "", -1
	for _, text := range texts {
		for sentence := range content.Sentences(text) {
			// A sentence that ends in a colon leans on whatever follows it.
			if strings.HasSuffix(sentence, ":") {
				continue
			}
			sentence = content.Clip(withoutName(strings.TrimLeft(sentence, ".… "), name), clueSize)
			terms := search.Terms(sentence)
			if content.Size(sentence) < minSize || len(terms) < minTerms || nameKey != "" && strings.Contains(graph.NameKey(sentence), nameKey) {
				continue
			}
			if shared := countShared(terms, gist); shared > bestShared {
				best, bestShared = sentence, shared
			}
		}
	}
	return strings.TrimRight(best, ".。")
}

// withoutName blanks the name out of a sentence, as a quiz would.
func withoutName(sentence, name string) string {
	lower := strings.ToLower(sentence)
	if at := strings.Index(lower, strings.ToLower(name)); name != "" && at >= 0 && len(lower) == len(sentence) && len(strings.ToLower(name)) == len(name) {
		// A name inside a longer word is left, and the sentence then passed over.
		if before, after := sentence[:at], sentence[at+len(name):]; (before == "" || strings.HasSuffix(before, " ")) && !startsWithLetter(after) {
			return before + "___" + after
		}
	}
	return sentence
}

func startsWithLetter(text string) bool { return text != "" && 'a' <= text[0] && text[0] <= 'z' }

// countShared counts the distinct terms that are also among others.
func countShared(terms, others []string) int {
	shared := 0
	for i, term := range terms {
		if !slices.Contains(terms[:i], term) && slices.Contains(others, term) {
			shared++
		}
	}
	return shared
}
