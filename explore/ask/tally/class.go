package tally

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"kgaudit/crawl/parallel"
	"kgaudit/explore/ask/entities"
	"kgaudit/jsonld/graph"
	"kgaudit/jsonld/rdf"
	"kgaudit/jsonld/vocab"
)

// A class is the things of one type, and what the markup says of them.
type class struct {
	// name is the type as the graph names it.
	name    string
	members int
	// bare is how many of them are pages without an entity.
	bare    int
	columns map[string]*column
	// nouns gives the columns that a phrase names, nearest first.
	nouns map[string][]*column
	// values gives the places where a phrase is a value.
	values phrasebook[holding]
	// terms holds the view's terms, and the states that nothing is in.
	terms *rdf.Dictionary
	once  sync.Once
}

// A column is one property of a class, which may lie across a value or a link.
type column struct {
	// name is a path as the graph writes it, or the name of a family.
	name string
	// routes holds the ways to the values, as lists of properties.
	routes [][]string
	kind   entities.Kind
	// values holds its distinct values, in order.
	values []rdf.ID
	// distance grows with each step, and more across a link.
	distance int
	// several is set if some thing has two values, and nested if some value is a node without a name.
	several, nested bool
	// shortestDate is the length of the vaguest date, and 0 if one is unreadable.
	shortestDate int
	// owners is how many things have a value.
	owners    int
	lastOwner rdf.ID
}

// A holding is a value in a column.
type holding struct {
	column *column
	id     rdf.ID
}

// families gathers the paths on which sites state one and the same thing.
var families = map[string]string{
	"offers.price": "price", "offers.lowPrice": "price", "offers.priceSpecification.price": "price", "offers.offers.price": "price", "hasVariant.offers.price": "price",
	"offers.priceCurrency": "priceCurrency", "offers.priceSpecification.priceCurrency": "priceCurrency", "hasVariant.offers.priceCurrency": "priceCurrency",
	"offers.availability": "availability", "offers.offers.availability": "availability", "hasVariant.offers.availability": "availability",
	"gtin8": "gtin", "gtin12": "gtin", "gtin13": "gtin", "gtin14": "gtin",
}

// states holds the everyday words for members of enumerations. They can be
// asked for even if nothing is in that state.
var states = []struct{ column, phrases, members string }{
	{"availability", "in stock, available", "InStock"},
	{"availability", "out of stock, sold out, unavailable", "OutOfStock SoldOut"},
	{"availability", "preorder, pre order", "PreOrder"},
	{"eventStatus", "cancelled, canceled", "EventCancelled"},
	{"eventStatus", "postponed", "EventPostponed"},
	{"eventAttendanceMode", "online, virtual", "OnlineEventAttendanceMode"},
	{"inLanguage", "english", "en en-US en-GB en-AU en-CA"},
	{"inLanguage", "french", "fr fr-FR fr-CA"},
	{"inLanguage", "german", "de de-DE"},
	{"inLanguage", "spanish", "es es-ES es-MX"},
	{"inLanguage", "italian", "it it-IT"},
	{"inLanguage", "japanese", "ja ja-JP"},
}

// leftOut holds the properties that the entity graph drops or folds into
// others, so that their absence from it says nothing about the markup.
var leftOut = []string{"headline", "alternateName", "mainEntity", "mainEntityOfPage", "breadcrumb", "potentialAction", "isPartOf"}

// maxValueBytes is the length of the longest value that a question can name.
const maxValueBytes = 160

// survey reads the columns and values of a class from the view.
type survey struct {
	*Counter
	*class
	root    *trail
	crossed map[crossing]bool
	owner   rdf.ID
}

// A trail is a way from a member to a value.
type trail struct {
	properties []string
	column     *column
	next       map[rdf.ID]*trail
}

type crossing struct {
	trail *trail
	to    rdf.ID
}

func (c *Counter) class(name string) *class {
	stored, found := c.classes.Load(name)
	if !found {
		stored, _ = c.classes.LoadOrStore(name, &class{name: name})
	}
	cl := stored.(*class)
	cl.once.Do(func() {
		cl.columns, cl.nouns, cl.terms = map[string]*column{}, map[string][]*column{}, c.view.Scratch()
		s := survey{Counter: c, class: cl, root: &trail{}, crossed: map[crossing]bool{}}
		s.readMembers()
		columns := slices.Collect(maps.Values(cl.columns))
		parallel.For(len(columns), func(i int) {
			slices.Sort(columns[i].values)
			columns[i].values = slices.Compact(columns[i].values)
		})
		s.nameColumns()
	})
	return cl
}

// instances returns the statements that give things a type.
func (c *Counter) instances(name string) []rdf.Quad {
	if id := c.view.Lookup(rdf.NewIRI(entities.IRI(name))); id != 0 {
		return c.view.Match(0, c.view.Lookup(rdf.NewIRI(entities.Type)), id)
	}
	return nil
}

func (s *survey) readMembers() {
	// The index by subject is built while that by type is.
	go s.view.Match(s.view.ID(0), 0, 0)
	for _, member := range s.instances(s.name) {
		s.members++
		s.owner = member.Subject
		if s.name != entities.Page {
			s.read(s.owner, s.root, false)
		} else if e := s.site.Graph.Subjects[s.view.Document(s.owner)]; e != graph.None {
			s.read(s.view.ID(e), s.root, false)
		} else {
			s.bare++
		}
	}
}

// read records what is said of a node, of its values and of the entities one link away.
func (s *survey) read(node rdf.ID, at *trail, across bool) {
	for _, quad := range s.view.Match(node, 0, 0) {
		step := s.follow(at, quad.Predicate, across)
		if step.column == nil {
			continue
		}
		if s.view.Term(quad.Object).Kind == rdf.Blank {
			step.column.nested = true
			s.read(quad.Object, step, across)
			continue
		}
		s.record(step.column, quad.Object)
		if way := (crossing{step, quad.Object}); !across && s.view.Entity(quad.Object) != graph.None && !s.crossed[way] {
			s.crossed[way] = true
			s.read(quad.Object, step, true)
		}
	}
}

func (s *survey) follow(at *trail, predicate rdf.ID, across bool) *trail {
	if step := at.next[predicate]; step != nil {
		return step
	}
	if at.next == nil {
		at.next = map[rdf.ID]*trail{}
	}
	property := vocab.Short(s.view.Term(predicate).Value)
	step := &trail{properties: append(slices.Clone(at.properties), property)}
	at.next[predicate] = step
	name := strings.Join(step.properties, ".")
	name = cmp.Or(families[name], name)
	// What a linked entity is called is the link's own value, and a list's items say nothing of its owner.
	isLabel := property == "name" || property == "description" || property == entities.Type || property == entities.OwnType
	inList := slices.Contains([]string{"itemListElement", "breadcrumb", "mainEntity", "mentions", "hasPart", "isPartOf"}, step.properties[0])
	if across && (isLabel || inList) {
		return step
	}
	if s.columns[name] == nil {
		s.columns[name] = &column{name: name, kind: entities.KindOf(property), distance: strings.Count(name, "."), shortestDate: dayLength}
		if strings.Contains(name, ":") {
			s.columns[name].distance = len(step.properties) - 1
		}
		if across {
			s.columns[name].distance += linkDistance
		}
	}
	step.column = s.columns[name]
	step.column.routes = append(step.column.routes, step.properties)
	return step
}

// linkDistance is the least distance of a column that lies across a link.
const linkDistance = 10

func (s *survey) record(col *column, id rdf.ID) {
	if col.lastOwner == s.owner {
		col.several = true
	} else {
		col.owners, col.lastOwner = col.owners+1, s.owner
	}
	if n := len(col.values); n == 0 || col.values[n-1] != id {
		col.values = append(col.values, id)
	}
}

// nameValues lets each value of a column be asked for by its words.
func (s *survey) nameValues(col *column) {
	for _, id := range col.values {
		hold := func(text string) {
			if len(text) <= maxValueBytes {
				s.values.add(text, holding{col, id})
			}
		}
		term := s.view.Term(id)
		switch e := s.view.Entity(id); {
		case term.Datatype == entities.Unreadable:
			col.shortestDate = 0
		case col.kind == entities.Date:
			col.shortestDate = min(col.shortestDate, len(term.Value))
		case col.kind != entities.Text || col.name == entities.OwnType || col.name == "name" || col.name == "description":
		case col.name == entities.Type:
			// "Product pages" and "articles that are blog posts" name a type as a value.
			if s.name != "Thing" {
				hold(words(vocab.Short(term.Value)))
			}
		case e != graph.None:
			hold(s.site.Graph.Entities[e].Name)
			for _, alias := range s.site.Graph.Entities[e].Aliases {
				hold(alias)
			}
		case vocab.EnumerationOf(term.Value) != "":
			hold(vocab.Words(term.Value))
			fallthrough
		case !strings.Contains(term.Value, "://"):
			hold(term.Value)
		}
	}
	for _, state := range states {
		if col.name != state.column || col.empty() {
			continue
		}
		for phrase := range strings.SplitSeq(state.phrases, ",") {
			for member := range strings.FieldsSeq(state.members) {
				s.values.add(phrase, holding{col, s.terms.Intern(rdf.NewString(member))})
			}
		}
	}
}

// nameColumns lets each column be asked for by its property's words and by its values, the nearest first.
func (s *survey) nameColumns() {
	nearestFirst := func(a, b *column) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	}
	add := func(property string, col *column) {
		spelt := keyOf(words(property))
		keys := []string{spelt, keyOf(property), strings.TrimPrefix(strings.TrimPrefix(spelt, "ha "), "is "), strings.TrimPrefix(spelt, "address "), strings.TrimPrefix(spelt, "number of ")}
		for _, key := range keys {
			if !slices.Contains(s.nouns[key], col) {
				s.nouns[key] = append(s.nouns[key], col)
			}
		}
	}
	// A property of the type that no thing has is still known: every thing lacks it.
	for _, property := range vocab.PropertiesOf(strings.Replace(s.name, entities.Page, "CreativeWork", 1)) {
		if s.columns[property] == nil && families[property] == "" {
			s.columns[property] = emptyColumn(property)
		}
	}
	for _, col := range slices.SortedFunc(maps.Values(s.columns), nearestFirst) {
		s.nameValues(col)
		if route := col.routes[0]; col.name != entities.Type {
			if add(route[len(route)-1], col); !strings.Contains(col.name, ".") {
				add(col.name, col)
			}
		}
	}
}

func emptyColumn(path string) *column {
	route := strings.Split(path, ".")
	return &column{name: path, routes: [][]string{route}, kind: entities.KindOf(route[len(route)-1])}
}

func (col *column) empty() bool { return len(col.values) == 0 && !col.nested }

func (col *column) isNumber() bool {
	return col.kind == entities.Number || col.kind == entities.Minutes
}

// among returns the columns on the paths that some thing has a value in.
func (cl *class) among(paths []string) (columns []*column) {
	for _, path := range paths {
		if col := cl.columns[path]; col != nil && !col.empty() {
			columns = append(columns, col)
		}
	}
	return columns
}

// words spells a type or property, of any vocabulary, as words.
func words(name string) string {
	return strings.ReplaceAll(vocab.Words(name[strings.LastIndexAny(name, "/#:")+1:]), "_", " ")
}

func plural(noun string) string {
	switch {
	case noun == "person":
		return "people"
	case strings.HasSuffix(noun, "y") && !strings.ContainsAny(noun[max(len(noun)-2, 0):], "aeou"):
		return noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "x"):
		return noun + "es"
	case strings.HasSuffix(noun, "s"):
		return noun
	}
	return noun + "s"
}
