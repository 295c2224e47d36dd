package fix

import (
	"slices"

	"kgaudit/explore/content"
	"kgaudit/explore/question"
)

var carryAnswers = &kind{
	id:    "carry-answers",
	title: "Mark up the questions that your pages answer",
	why:   "These pages answer questions in their text, and their markup holds none of the answers.",
	how: "For a list of questions and answers, write a FAQPage with one Question each. " +
		"Where a heading of an article asks a question, write it and the text below it as a part of the page, not as a FAQPage.",
	mends: func(q question.Question, _ question.Cause) bool {
		return q.Kind == question.Page && q.Gold.Property == question.AboutText
	},
	draft: func(s *sheet) {
		if !s.IsContent || len(s.Questions) == 0 || s.namesAnother("Question") {
			return
		}
		answers := slices.DeleteFunc(slices.Clone(s.Questions), func(a content.Answered) bool {
			// A question that heads the page is answered by the page.
			return !s.IsFAQ && (!a.StandsAlone || a.Question == s.Subject)
		})
		questions := list(answers, func(a content.Answered) value {
			return typed("Question", property{"name", text(a.Question)}, property{"acceptedAnswer", typed("Answer", property{"text", text(a.Answer)})})
		})
		switch {
		case questions == "":
		case s.IsFAQ && s.isPage():
			s.extendPageAs("FAQPage", property{"mainEntity", questions})
		case s.IsFAQ:
			s.add(nil, property{"@type", text("FAQPage")}, property{"@id", text(s.newID("faq"))}, property{"url", text(s.URL)}, property{"mainEntity", questions})
		default:
			s.extendPage(property{"hasPart", questions})
		}
	},
}
