package judge

import (
	"regexp"
	"strings"
	"sync"

	"kgaudit/explore/search"
)

var (
	// citationPattern matches markup and what points at evidence, whose numbers and words claim nothing.
	citationPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)</?[a-z][^<>]*>|\x1b\[[\d;]*m|\[\d+(?:\s*[,–-]\s*\d+)*\]|\(?https?://[^\s<>]*[^\s<>.,;]|` +
			`\b(?:passages?|sources?|steps?|evidence|documents?|options?|methods?)\s*#?\d+(?:\s*(?:,|&|and|or|-|, and)\s*\d+)*\b|` +
			`^\W*\d{1,2}[.)]\s|^\W*\d{1,2}[.)]$|\(\d\)|\*\*|\bout of (?:5|five|10)\b(?: stars)?|/5\b`)
	})
	abstentionPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:unable to|cannot|can['’]t|could not|couldn['’]t|not possible to|impossible to) (?:be )?` +
			`(?:\w+ly )?(?:answer|tell|say|determin|find|provide|confirm)|\bI (?:do not|don['’]t) (?:know|have)|\bI['’a ]*m (?:not sure|sorry)|` +
			`\b(?:site|passages?|evidence|context|text|sources?|information|data|pages?|markup)\b[^,;]{0,30}(?:\bnot|n['’]t) (?:\w+ly )?` +
			`(?:tell|say|mention|provide|specif|state|contain|include|give|list|offer|address|answer|available)|` +
			`(?:\bnot|n['’]t) (?:specify|mention)\b|\binformation\b[^;]*\b(?:not |un)(?:available|provided)|\b(?:no|not enough|insufficient) (?:\w+ )?(?:information|mention|evidence|details)\b|` +
			`\bnot (?:\w+ly )?(?:mentioned|specified|stated|given|known|listed)\b|^\W*unknown\W*$|\blet me know\b|\bhope (?:this|that) helps`)
	})
	turnPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i);|,? \b(?:but|however|although|though)\b`) })
)

// claim is a sentence of the answer that asserts something.
type claim struct {
	statement
	text string
}

// splitClaims leaves out what asserts nothing: abstentions, questions, citations and a list's lead-in.
func splitClaims(question, answer string) []claim {
	var claims []claim
	all := sentences(answer)
	for i, sentence := range all {
		text := withoutAbstentions(citationPattern().ReplaceAllString(sentence, " "))
		// A bare "Yes" or "No, it is not" affirms or denies the question.
		s := read(text)
		bare := len(all) == 1 && (len(strings.Fields(text)) == 1 || !s.asserts())
		if flag := flagValues[s.lowerAt(0)]; bare && (flag == 't' || flag == 'f') {
			s = read(question)
			s.denies = flag == 'f'
			for w := range s.words {
				s.words[w].negated = s.denies
			}
			claims = append(claims, claim{s, sentence})
			continue
		}
		leadIn := strings.HasSuffix(sentence, ":") && len(s.figures) == 0 && i < len(all)-1
		// An answer such as "en" or "second" is a claim, though its words would pass unnoticed in a sentence.
		terse := len(all) == 1 && len(strings.Fields(text)) == 1 && len(search.Words(text)) > 0
		if !leadIn && !strings.HasSuffix(sentence, "?") && (terse || s.asserts()) {
			claims = append(claims, claim{s, sentence})
		}
	}
	return claims
}

// withoutAbstentions keeps what a sentence asserts beside declining, as in "The site does not say, but it is red".
func withoutAbstentions(sentence string) string {
	if !abstentionPattern().MatchString(sentence) {
		return sentence
	}
	var kept []string
	for _, part := range turnPattern().Split(sentence, -1) {
		if !abstentionPattern().MatchString(part) {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "; ")
}

func (s *statement) asserts() bool {
	for _, w := range s.words {
		if w.asserts() {
			return true
		}
	}
	return len(s.figures) > 0
}

func (w word) asserts() bool { return !english().light[w.term] && !english().sources[w.term] }

// weighty words are those that prose evidence should hold.
func (w word) weighty() bool { return w.asserts() && !english().opinions[w.term] }
