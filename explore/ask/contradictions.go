package ask

import (
	"fmt"
	"slices"
	"strings"

	"kgaudit/explore/ask/entities"
	"kgaudit/explore/walk"
	"kgaudit/jsonld/graph"
)

// singleValued holds the paths on which a thing has one true value. Others,
// such as telephone or author, may rightly have several.
var singleValued = strings.Fields(`
	datePublished dateCreated startDate endDate birthDate deathDate foundingDate releaseDate sku mpn isbn gtin gtin8 gtin12 gtin13 gtin14
	aggregateRating.ratingValue aggregateRating.reviewCount aggregateRating.ratingCount totalTime cookTime prepTime numberOfPages
	offers.price offers.availability eventStatus legalName address.postalCode`)

// contradictions lists the properties for which two blocks give an entity
// values with nothing in common, for the named entities or for all.
func (a *Asker) contradictions(mentions [][]graph.EntityID) (Reply, bool) {
	scope := slices.Concat(mentions...)
	where := "the markup"
	if len(scope) > 0 {
		where = "what the markup says of " + a.label(scope[0])
	} else {
		for e := range graph.EntityID(len(a.graph.Entities)) {
			scope = append(scope, e)
		}
	}
	reply := Reply{Stop: walk.Answered, Confidence: 1}
	for _, e := range scope {
		for facts := a.graph.Entities[e].Facts; len(facts) > 0; {
			end := 1
			for end < len(facts) && facts[end].Path == facts[0].Path {
				end++
			}
			if x, y, found := a.conflict(facts[:end]); found {
				reply.Values = append(reply.Values, a.label(e)+": "+x.Path+" is both "+x.Text+" and "+y.Text)
				if len(reply.Evidence) < maxShown {
					reply.Evidence = append(reply.Evidence, a.evidence(e, a.sourced(x), a.sourced(y)))
				}
			}
			facts = facts[end:]
		}
	}
	n := len(reply.Values)
	reply.Answer = fmt.Sprintf("Contradictions in %s: %d.", where, n)
	if n > 0 {
		reply.Answer += " " + strings.Join(reply.Values[:min(n, maxShown)], "; ") + "."
	}
	reply.Note = "Only properties that have one true value are compared, such as dates, identifiers, prices and ratings."
	return reply, true
}

// conflict returns two of a path's facts that cannot both be true.
func (a *Asker) conflict(facts []graph.Fact) (x, y graph.Fact, found bool) {
	x = facts[0]
	if len(facts) < 2 || !slices.Contains(singleValued, x.Path) {
		return x, y, false
	}
	// A block that gives several values describes variants, which may differ.
	sources := map[graph.Source]bool{}
	for _, fact := range facts {
		if sources[fact.Source] {
			return x, y, false
		}
		sources[fact.Source] = true
	}
	for _, y := range facts[1:] {
		if !entities.Agree(x.Path[strings.LastIndexByte(x.Path, '.')+1:], x.Text, y.Text) {
			return x, y, true
		}
	}
	return x, y, false
}

func (a *Asker) sourced(fact graph.Fact) graph.Fact {
	fact.Text += " (on " + a.site.Snapshot.Pages[fact.Source.Document].URL + ")"
	return fact
}
