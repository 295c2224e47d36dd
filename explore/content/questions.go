package content

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/page"
)

// Answered is a question in a page's text, with the answer below it.
type Answered struct {
	Question, Answer string
	// StandsAlone is set when the question makes sense away from its page.
	StandsAlone bool
}

// label matches the "Q." or "A:" or "3." in front of a question or an answer.
var label = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[QAＱＡ]\d*\s*[.:：．)]\s*|[QA]\d+\s+|\d{1,2}[.)]\s+|(?:Question|Answer)\s*:\s*)`)
})

func (p *Page) findQuestions() {
	const minListed, maxAnswerSize = 3, 2000
	announced := isFAQHeading(p.Subject)
	listed, headings := 0, 0
	for i := range p.Passages {
		passage := &p.Passages[i]
		if passage.Role.IsHeading() || passage.Role == page.Term {
			headings++
		}
		question, ok := asQuestion(passage)
		if !ok {
			// A new section ends a list of questions, unless the whole page is one.
			if passage.Role.IsHeading() || len(passage.Text) < 40 && isFAQHeading(passage.Text) {
				announced = isFAQHeading(passage.Text) || isFAQHeading(p.Subject)
			}
			continue
		}
		if p.repeats[i] > p.ownLimit || !announced && !passage.Role.IsHeading() && passage.Role != page.Term {
			continue
		}
		answer := Clip(p.answerBelow(i), maxAnswerSize)
		if Size(answer) < 20 || slices.ContainsFunc(p.Questions, func(a Answered) bool { return a.Question == question }) {
			continue
		}
		p.Questions = append(p.Questions, Answered{question, answer, p.repeats[i] == 1 && standsAlone(question, announced) && isWords(answer)})
		if announced {
			listed++
		}
	}
	// Questions outside the announced list are an article's headings.
	mostAreListed := listed >= 2 && listed == len(p.Questions) || listed >= minListed && 4*listed >= 3*len(p.Questions)
	mostHeadingsAsk := listed == 0 && len(p.Questions) >= 2*minListed && 10*len(p.Questions) >= 8*headings
	p.IsFAQ = mostAreListed || mostHeadingsAsk
}

func isFAQHeading(text string) bool {
	return len(text) < 120 && ContainsAny(strings.ToLower(text), "faq", "frequently asked", "common questions", "questions and answers", "q&a",
		"questions fréquentes", "foire aux questions", "häufige fragen", "häufig gestellte fragen", "fragen und antworten",
		"domande frequenti", "veelgestelde vragen", "perguntas frequentes", "preguntas frecuentes", "よくある質問", "よくあるご質問")
}

func asQuestion(passage *page.Passage) (string, bool) {
	const maxSize = 200
	text := strings.TrimRight(passage.Text, " +＋▼▾")
	asks := strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
	isLink := 2*linkedBytes(passage) > len(text) && !passage.Role.IsHeading()
	if !asks || isLink || passage.Role == page.Code || Size(text) > maxSize {
		return "", false
	}
	return label().ReplaceAllString(text, ""), true
}

// answerBelow joins the passages between a question and whatever comes next.
func (p *Page) answerBelow(question int) string {
	var parts []string
	for i := question + 1; i < len(p.Passages); i++ {
		passage := &p.Passages[i]
		_, isQuestion := asQuestion(passage)
		isFurniture := passage.Role == page.Control || p.repeats[i] > p.ownLimit || isButton(passage)
		if passage.Role.IsHeading() || passage.Role == page.Term || isQuestion || isFurniture && len(parts) > 0 {
			break
		}
		if !isFurniture {
			parts = append(parts, passage.Text)
		}
	}
	return label().ReplaceAllString(strings.Join(parts, " "), "")
}

// isButton reports whether a passage is only a link, and no item in a list of them.
func isButton(passage *page.Passage) bool {
	return passage.Role != page.ListItem && len(passage.Links) > 0 && !isSentence(passage)
}

// standsAlone reports whether someone could ask this without the page in view.
func standsAlone(question string, listed bool) bool {
	lower := strings.ToLower(question)
	if strings.ContainsFunc(question, isIdeographic) {
		return Size(question) >= 25 && !hasAnyPrefix(question, "この", "その", "これ", "それ")
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return strings.ContainsRune(" ?,;:", r) })
	pointsBack := func(word string) bool {
		return slices.Contains([]string{"it", "this", "these", "those", "they", "them", "he", "she", "next", "else", "here", "ceci", "cela", "ça"}, word)
	}
	// Sales copy asks questions of its reader, who is not asking them back.
	rhetorical := hasAnyPrefix(lower, "are you ", "have you ", "did you ", "do you want", "do you need", "do you know", "would you ", "why not ",
		"what are you ", "what do you ", "can you guess", "want ", "need ", "ready ", "looking ", "still ", "so ", "but ", "and ", "got ", "have a ",
		"noch fragen", "hast du ", "haben sie noch ", "möchtest du ", "möchten sie ", "wusstest du", "wussten sie", "lust auf ", "envie de ", "besoin d", "¿quieres ") ||
		!listed && strings.HasPrefix(lower, "do you ")
	// "Slide 4: Why?" is a label.
	if before, _, found := strings.Cut(question, ": "); found && withDigit(before) != "" {
		return false
	}
	isDefinition := len(words) == 3 && (words[0] == "what" && (words[1] == "is" || words[1] == "are"))
	return (len(words) >= 4 || isDefinition) && !rhetorical && !slices.ContainsFunc(words, pointsBack) && isWords(question)
}
