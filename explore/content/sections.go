package content

import (
	"slices"
	"strings"

	"kgaudit/crawl/page"
)

// segments returns the parts of a URL's path.
func segments(address string) []string {
	_, rest, _ := strings.Cut(address, "://")
	_, path, _ := strings.Cut(rest, "/")
	path, _, _ = strings.Cut(path, "?")
	return strings.FieldsFunc(strings.TrimSuffix(path, "index.html"), func(r rune) bool { return r == '/' })
}

// nameSections gives each page the longest folder, two deep at most, that
// holds a fair share of the pages in the folder above it.
func (s *Site) nameSections() {
	const minPages, maxDepth, minShare = 3, 2, 10
	folders := make([][]string, len(s.Pages))
	below := map[string]int{}
	for i, p := range s.Pages {
		parts, folder := segments(p.URL), ""
		for _, part := range parts[:min(maxDepth, max(0, len(parts)-1))] {
			// Dates and ids vary within one template.
			if strings.Trim(part, "0123456789-") == "" {
				break
			}
			folder += "/" + part
			folders[i] = append(folders[i], folder)
			below[folder]++
		}
	}
	for i := range s.Pages {
		section := ""
		for _, folder := range folders[i] {
			if below[folder] < minPages || section != "" && (below[folder]*minShare < below[section] || below[folder] < 2*minPages) {
				break
			}
			section = folder
		}
		if s.Pages[i].Section = section + "/*"; s.Pages[i].IsHome {
			s.Pages[i].Section = "/"
		}
	}
}

// isUtility reports whether the page is there to do something, or for legal
// reasons, rather than to tell something.
func (p *Page) isUtility() bool {
	switch p.slug() {
	case "404", "500", "search", "cart", "basket", "checkout", "login", "register", "account", "my-account", "sitemap", "thank-you", "thanks",
		"warenkorb", "kasse", "mein-konto", "suche", "panier", "mon-compte", "recherche", "carrito", "mi-cuenta":
		return true
	case "privacy-policy", "privacy-notice", "cookie-policy", "terms-of-service", "terms-of-use", "terms-and-conditions", "terms-conditions",
		"legal-notice", "imprint", "impressum", "datenschutz", "datenschutzerklaerung", "datenschutzerklarung", "agb", "mentions-legales",
		"politique-de-confidentialite", "cgv", "cgu", "aviso-legal", "politica-de-privacidad", "politica-de-cookies":
		return true
	}
	return p.isNoIndex()
}

// slug is the last part of the page's path, in lower case and without ".html".
func (p *Page) slug() string {
	parts := segments(p.URL)
	if len(parts) == 0 {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(parts[len(parts)-1], ".html"))
}

func (p *Page) isContact() bool {
	return slices.Contains([]string{"contact", "contact-us", "kontakt", "contacto", "contatti", "contato", "nous-contacter"}, p.slug())
}

// IsUnsigned reports whether the page speaks for the site itself, so that
// nobody would ask who wrote it or when.
func (p *Page) IsUnsigned() bool {
	return p.IsHome || p.isContact() || slices.Contains([]string{
		"about", "about-us", "ueber-uns", "uber-uns", "a-propos", "qui-sommes-nous", "sobre-nosotros", "chi-siamo", "over-ons",
		"faq", "faqs", "pricing", "refund-policy", "return-policy", "shipping-policy",
	}, p.slug())
}

// isNoIndex reports whether the page asks all search engines to leave it out.
func (p *Page) isNoIndex() bool {
	for _, value := range p.Robots {
		for rule := range strings.SplitSeq(strings.ToLower(value), ",") {
			if rule = strings.TrimSpace(rule); rule == "noindex" || rule == "none" {
				return true
			}
		}
	}
	return false
}

// isListing reports whether the page is mostly a list of other pages.
func (p *Page) isListing() bool {
	parts := segments(p.URL)
	archive := func(part string) bool {
		return slices.Contains([]string{"page", "tag", "tags", "tagged", "category", "categories", "product-category", "product-tag",
			"kategorie", "produkt-kategorie", "schlagwort", "categorie", "categoria", "etiqueta", "keyword", "archive", "archives"}, part)
	}
	isArchive := len(parts) > 1 && archive(parts[len(parts)-2]) || ContainsAny(p.URL, "?page=", "&page=", "?paged=")
	if isArchive || p.Meta.Get("og:type") == "product.group" || p.isDigest && !p.IsHome {
		return true
	}
	linked, all, linkedHeadings, headings := 0, 0, 0, 0
	for _, passage := range p.Own {
		linked, all = linked+linkedBytes(passage), all+len(passage.Text)
		if passage.Role.IsHeading() {
			if headings++; isLinkElsewhere(passage, p.URL) {
				linkedHeadings++
			}
		}
	}
	mostlyLinks := all > 0 && 10*linked > 6*all && p.Meta.Get("og:type") != "product"
	mostlyLinkedHeadings := linkedHeadings >= 5 && 3*linkedHeadings > 2*headings && !p.IsHome
	return mostlyLinks || mostlyLinkedHeadings
}

// isTeasers reports whether the page opens with other pages' headings and text,
// or is an author's archive with no word of its own.
func (p *Page) isTeasers(subjects map[string]bool) bool {
	const minTeasers, minSize = 3, 60
	namesOther, teasers, leads, isBorrowed := false, 0, true, true
	for i := p.headingIndex() + 1; i < len(p.Passages); i++ {
		passage := &p.Passages[i]
		if passage.Role.IsHeading() {
			namesOther = passage.Text != p.Subject && (subjects[passage.Text] || isLinkElsewhere(passage, p.URL))
		}
		if passage.Role.IsHeading() || len(passage.Text) < minSize {
			continue
		}
		isBorrowed = isBorrowed && p.repeats[i] > 1
		if namesOther {
			teasers, namesOther = teasers+1, false
		} else if teasers == 0 {
			leads = false
		}
		if !leads && !isBorrowed {
			return false
		}
	}
	parts := segments(p.URL)
	isArchive := len(parts) > 1 && strings.TrimSuffix(parts[len(parts)-2], "s") == "author"
	return teasers >= minTeasers && leads && !p.IsHome && p.Meta.Get("og:type") != "product" || isArchive && isBorrowed
}

func isLinkElsewhere(passage *page.Passage, here string) bool {
	return 2*linkedBytes(passage) > len(passage.Text) && passage.Links[0].URL != here
}

func (p *Page) hasText() bool {
	const minSize = 120
	size := 0
	for _, passage := range p.Own {
		if size += len(passage.Text); size >= minSize {
			return true
		}
	}
	return p.Summary != ""
}
