package fix

import (
	"strings"

	"kgaudit/explore/question"
	"kgaudit/jsonld"
)

var mendBlocks = &kind{
	id:    "mend-blocks",
	title: "Mend the markup that is not valid JSON",
	why:   "A strict reader drops the whole of a block that it cannot parse, so these pages lose markup that they already have.",
	how:   "Have the template write each value through a JSON encoder, such as json in Liquid, jsonify in Jekyll or wp_json_encode in WordPress.",
	mends: func(q question.Question, cause question.Cause) bool {
		return cause == question.InvalidMarkup && q.Kind != question.Bridge
	},
	draft: func(s *sheet) {
		for i, block := range s.document.Blocks {
			if block.Status != jsonld.Recovered {
				continue
			}
			if mended := s.open(i); mended != nil {
				s.replace(mended)
			}
		}
	},
}

var serveMarkup = &kind{
	id:    "serve-markup",
	title: "Put the markup that scripts add into the HTML",
	why:   "A crawler that runs no scripts never sees this markup.",
	how:   "Write the block on the server or at build time, and take out the script that adds it.",
	mends: func(_ question.Question, cause question.Cause) bool { return cause == question.NeedsScripts },
	draft: func(s *sheet) {
		for i, block := range s.document.Page.Blocks {
			if !block.Rendered {
				continue
			}
			if served := openScript(s.document, i); served != nil {
				s.record(s.finish(served), added, nil)
			}
		}
	},
}

var correctTypes = &kind{
	id:    "correct-types",
	title: "Stop calling articles recipes",
	why:   "These pages are marked up as a Recipe, but show no ingredients and no method.",
	how:   "Write Recipe only in the template for recipes, and Article for other posts.",
	draft: func(s *sheet) {
		if s.trueType() != s.typ {
			s.rewriteSubject(nil)
		}
	},
}

var recipeProperties = []string{
	"recipeIngredient", "ingredients", "recipeInstructions", "recipeYield", "recipeCategory", "recipeCuisine", "nutrition", "cookTime", "prepTime", "totalTime",
}

// trueType undoes the habit of shop themes, which call every blog post a Recipe.
func (s *sheet) trueType() string {
	isPost := s.typ == "Recipe" && s.id == "" && !s.isGuest() && s.IsContent && s.Meta.Get("og:type") == "article"
	if isPost && isEnglish(s.Language) && !s.MayHoldRecipe() && !s.has(recipeProperties...) {
		return "Article"
	}
	return s.typ
}

// isEnglish guards conclusions drawn from the absence of English words.
func isEnglish(language string) bool {
	return language == "en" || strings.HasPrefix(language, "en-")
}
