package crawl

import (
	"slices"
	"strings"
	"unicode"

	"kgaudit/crawl/page"
)

// saysNotFound reports whether a page that came with status 200 is an error
// page. An article about such errors has more to say, or a longer heading.
func saysNotFound(p *page.Page) bool {
	const maxText, maxHeading = 600, 80
	size := 0
	for _, passage := range p.Passages {
		if size += len(passage.Text); size > maxText {
			return false
		}
	}
	// Without text it may be an app's shell, and a page named 404 is what it says.
	heading := headline(p)
	_, address := split(p.URL)
	if size == 0 || len(heading) > maxHeading || strings.Contains(address, "404") {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"404", "error", "erreur", "fehler", "oops", "sorry"}, word)
	})
	switch strings.Join(words, " ") {
	case "":
		return strings.Contains(heading, "404")
	case "not found", "page not found", "this page could not be found", "that page can t be found", "seite nicht gefunden", "page introuvable",
		"page non trouvée", "página no encontrada", "pagina non trovata", "página não encontrada", "pagina niet gevonden", "ページが見つかりません":
		return true
	}
	return false
}
