package content

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kgaudit/crawl/page"
)

var (
	ingredientHeadings = []string{"ingredients", "ingrédients", "ingredientes", "ingredienti", "zutaten", "材料"}
	methodHeadings     = []string{"directions", "instructions", "method", "steps", "preparation", "préparation", "preparación", "zubereitung", "作り方"}
)

func isHeadingOf(text string, headings []string) bool {
	const maxHeading = 24
	return len(text) <= maxHeading && slices.Contains(headings, strings.ToLower(strings.TrimRight(text, ": ")))
}

// MayHoldRecipe reports whether anything on the page looks like a part of a recipe.
func (p *Page) MayHoldRecipe() bool {
	const maxLine = 80
	return slices.ContainsFunc(p.Passages, func(passage page.Passage) bool {
		start := strings.ToLower(passage.Text[:min(len(passage.Text), maxLine)])
		namesIngredients := hasAnyPrefix(start, ingredientHeadings...) || len(passage.Text) <= maxLine && ContainsAny(start, ingredientHeadings...)
		hasMeasure := ContainsAny(passage.Text, " tsp", " tbsp", " teaspoon", " tablespoon", " cups ")
		return namesIngredients || hasMeasure || isHeadingOf(passage.Text, methodHeadings)
	})
}

// Ingredients returns the whole list of the page's one recipe, or nothing.
func (p *Page) Ingredients() []string {
	var found []string
	for i := 0; i < len(p.Passages); i++ {
		if !headsIngredients(&p.Passages[i]) {
			continue
		}
		items, length := ingredientsBelow(p.Passages[i].Role, p.Passages[i+1:])
		if found != nil && items != nil && !slices.Equal(items, found) {
			return nil
		}
		if i += length; items != nil {
			found = items
		}
	}
	return found
}

// headsIngredients also takes "Icing ingredients", where that is set as a heading.
func headsIngredients(passage *page.Passage) bool {
	const maxHeading = 60
	lastWord := passage.Text[strings.LastIndexByte(passage.Text, ' ')+1:]
	setAsHeading := len(passage.Text) <= maxHeading && (passage.Role.IsHeading() || strings.HasSuffix(lastWord, ":"))
	return isHeadingOf(passage.Text, ingredientHeadings) || setAsHeading && isHeadingOf(lastWord, ingredientHeadings)
}

// ingredientsBelow reads a list up to the method, across subheadings such as
// "For the icing". It also returns the number of passages read.
func ingredientsBelow(heading page.Role, passages []page.Passage) (items []string, length int) {
	const maxItem, maxBareItem = 250, 90
	measured, readable := 0, true
	for i, passage := range passages {
		text := strings.TrimLeft(passage.Text, "·•▢☐-–* ")
		isListed := passage.Role == page.ListItem || text != passage.Text && passage.Text[0] != '*'
		lower := strings.ToLower(text)
		isPart := ContainsAny(lower, ingredientHeadings...) || strings.HasPrefix(lower, "for the ")
		endsList := len(text) < maxBareItem && (ContainsAny(lower, "directions", "instructions") || hasAnyPrefix(lower, "nutrition", "equipment", "tools", "supplies", "notes"))
		opensSection := passage.Role.IsHeading() && !isPart && (passage.Role <= heading || !heading.IsHeading())
		if isHeadingOf(text, methodHeadings) || endsList && !isListed || opensSection {
			break
		}
		length++
		switch {
		case passage.Role.IsHeading() || passage.Role == page.Control || text == "" || strings.HasSuffix(text, ":") || lower == "add to cart":
		case passage.Role == page.Cell || len(text) > maxItem || !isListed && len(text) > maxBareItem && startsWithAmount(text):
			// Several items have run together, or one is spread over cells.
			readable = false
		case strings.HasPrefix(text, "+") && len(items) > 0:
			items[len(items)-1] += " " + text
		case isListed || startsWithAmount(text) && !isNumberedStep(text):
			if items = append(items, text); strings.ContainsAny(text, amountSigns) {
				measured++
			}
		case len(text) <= maxBareItem && !endsWithStop(text) && !isPart && text != strings.ToUpper(text) && passage.Text[0] != '*':
			// A bare line above a list is its subheading. Elsewhere it may be an ingredient.
			readable = readable && i+1 < len(passages) && passages[i+1].Role == page.ListItem
		}
	}
	if !readable || len(items) < 2 || 2*measured < len(items) {
		return nil, length
	}
	return items, length
}

const amountSigns = "0123456789½¼¾⅓⅔⅛"

func startsWithAmount(text string) bool { return strings.IndexAny(text, amountSigns) == 0 }

func isNumberedStep(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "0123456789"), ". ")
}

// Timing is what a recipe says of its times, as ISO 8601 durations, and of its
// yield. What it leaves out, or gives as a range of times, is "".
type Timing struct{ Prep, Cook, Total, Yield string }

var (
	timingLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(prep(?:aration)?|cook(?:ing)?|total|chill|rest|bake|serv(?:ings?|es?)|yields?|makes)(?: time)?\b:?`)
	})
	duration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:(\d{1,2}) ?(?:h|hrs?|hours?))? ?(?:(\d{1,3}) ?(?:m|mins?|minutes?))?$`)
	})
)

// Timing reads lines such as "Prep 10m" and "Total time: 1 hr 5 mins | Serves 4".
func (p *Page) Timing() Timing {
	const maxLine, maxYield = 160, 30
	var prep, cook, total, yield agreed
	for i, passage := range p.Passages {
		line := passage.Text
		// "Cook 5 minutes." and "Serve 2 slices each." are steps.
		isStep := endsWithStop(line) && hasAnyPrefix(line, "Cook ", "Serve ") && !strings.Contains(line, ":")
		if len(line) > maxLine || isStep || !hasAnyPrefix(strings.ToLower(line[:min(len(line), 5)]), "prep", "cook", "total", "serv", "yield", "makes") {
			continue
		}
		if withDigit(line) == "" && i+1 < len(p.Passages) && startsWithAmount(p.Passages[i+1].Text) {
			line += " " + p.Passages[i+1].Text
		}
		labels := timingLabel().FindAllStringIndex(line, -1)
		// In "Makes 4 servings" the last word is a unit.
		labels = slices.DeleteFunc(labels, func(label []int) bool { return label[0] > 0 && withDigit(line[label[1]:]) == "" })
		for j, label := range labels {
			end := len(line)
			if j+1 < len(labels) {
				end = labels[j+1][0]
			}
			value := strings.Trim(line[label[1]:end], " |,.·•")
			switch strings.ToLower(line[label[0] : label[0]+4]) {
			case "prep":
				prep.add(isoDuration(value))
			case "cook":
				cook.add(isoDuration(value))
			case "tota":
				total.add(isoDuration(value))
			case "serv", "yiel", "make":
				if len(value) <= maxYield && startsWithAmount(strings.TrimPrefix(value, "about ")) && !strings.Contains(value, ":") {
					yield.add(value)
				}
			}
		}
	}
	return Timing{prep.value(), cook.value(), total.value(), yield.value()}
}

func isoDuration(text string) string {
	match := duration().FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	var iso strings.Builder
	for i, unit := range []string{"H", "M"} {
		if n, _ := strconv.Atoi(match[i+1]); n > 0 {
			iso.WriteString(strconv.Itoa(n) + unit)
		}
	}
	if iso.String() == "" {
		return ""
	}
	return "PT" + iso.String()
}
