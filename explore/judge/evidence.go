package judge

import (
	"encoding/json/jsontext"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// fact is a sentence of the evidence, or a field of a record.
type fact struct {
	statement
	// owner is the entity that a record is about, and label the terms of the field's name.
	owner *entity
	label []string
	// flag is set for a field whose value is true, false or null.
	flag  jsontext.Kind
	terms map[string]bool
	hours week
	// links are the entities that the fact names.
	links []*entity
}

// entity is the subject of one or more records.
type entity struct {
	name string
	// spelling is the name as it is looked for in a statement.
	spelling string
	facts    []*fact
	// packet entities came as "Name: label value; label value", which is all that is known of them.
	packet bool
}

// knowledge is the evidence, read.
type knowledge struct {
	facts           []*fact
	entities        []*entity
	bySpelling      map[string]*entity
	longestSpelling int
	// where lists the facts that hold each term.
	where map[string][]int
	// beginnings are the first letters of long terms, which relate forms that the stemmer leaves apart.
	beginnings map[string]bool
	// initials are those of each run of capitalised words, and acronyms the words written in capitals.
	initials []string
	acronyms map[string]bool
}

const beginningLength = 5

var flagValues = map[string]jsontext.Kind{"true": 't', "yes": 't', "false": 'f', "no": 'f', "none": 'f', "null": 'n'}

var (
	packetPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(?:\[\d+\] )?([^\n]{1,200}?)(?: \([^()]*\))?: ([a-z][\w.]*:? .*)`)
	})
	fieldPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\s*([a-z][\w. ]{0,30}:|[a-z][\w.]*) (.*)`) })
	labelMarks   = strings.NewReplacer("_", " ", ".", " ", ":", "")
	camelHump    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\p{Ll})(\p{Lu})`) })
)

func learn(evidence []string) *knowledge {
	k := &knowledge{bySpelling: map[string]*entity{}, where: map[string][]int{}, beginnings: map[string]bool{}, acronyms: map[string]bool{}}
	for _, text := range evidence {
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "{") && jsontext.Value(text).IsValid() {
			k.addRecord(text)
		} else if packet := packetPattern().FindStringSubmatch(text); packet != nil && len(sentences(packet[1])) == 1 {
			k.addPacket(packet[1], packet[2])
		} else {
			k.addText(nil, "", text)
		}
	}
	for _, f := range k.facts {
		if f.owner != nil {
			f.links = entitiesOf(k.mentions(f.statement))
		}
	}
	return k
}

func (k *knowledge) entity(name string) *entity {
	spelling, _ := spell(tokenise(name))
	if e := k.bySpelling[spelling]; e != nil {
		return e
	}
	e := &entity{name: name, spelling: spelling}
	k.bySpelling[spelling], k.longestSpelling = e, max(k.longestSpelling, len(spelling))
	k.entities = append(k.entities, e)
	k.addText(e, "", name)
	return e
}

func (k *knowledge) addPacket(name, fields string) {
	owner := k.entity(name)
	owner.packet = true
	for field := range strings.SplitSeq(fields, "; ") {
		if parts := fieldPattern().FindStringSubmatch(field); parts != nil {
			k.addField(owner, parts[1], parts[2])
		} else {
			k.addText(owner, "", field)
		}
	}
}

// addRecord takes each value of a JSON object as a field, labelled by the nearest key.
func (k *knowledge) addRecord(text string) {
	type field struct{ label, value string }
	var fields []field
	var owner *entity
	label := ""
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	for {
		t, err := decoder.ReadToken()
		if err != nil {
			break // The record is valid, so this is its end.
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch kind := t.Kind(); {
		case kind == '{' || kind == '[':
			fields = append(fields, field{label, ""})
		case kind == '}' || kind == ']':
		case container == '{' && length%2 == 1:
			label = t.String()
		case label == "name" && decoder.StackDepth() == 1:
			owner = k.entity(t.String())
		default:
			fields = append(fields, field{label, t.String()})
		}
	}
	for _, f := range fields {
		k.addField(owner, f.label, f.value)
	}
}

func (k *knowledge) addField(owner *entity, label, value string) {
	label = strings.ToLower(labelMarks.Replace(camelHump().ReplaceAllString(label, "$1 $2")))
	flag, ok := flagValues[strings.ToLower(value)]
	if ok || value == "" {
		k.add(&fact{statement: read(label), owner: owner, label: english().terms(label), flag: flag})
		return
	}
	k.addText(owner, label, value)
}

func (k *knowledge) addText(owner *entity, label, text string) {
	for _, sentence := range sentences(text) {
		k.add(&fact{statement: read(strings.TrimSpace(label + " " + sentence)), owner: owner, label: english().terms(label)})
	}
}

func (k *knowledge) add(f *fact) {
	f.terms, f.hours = map[string]bool{}, f.schedule()
	note := func(term string) {
		if !f.terms[term] {
			f.terms[term] = true
			k.where[term] = append(k.where[term], len(k.facts))
		}
	}
	initials := ""
	for i, w := range f.words {
		note(w.term)
		if len(w.term) >= beginningLength {
			k.beginnings[w.term[:beginningLength]] = true
		}
		if compound := f.compound(i); compound != "" {
			note(compound)
		}
		if isAcronym(w.text) {
			k.acronyms[strings.ToLower(w.text)] = true
		}
		if capitalised(w.text) {
			initials += strings.ToLower(w.text[:1])
		} else {
			initials += " "
		}
	}
	k.initials = append(k.initials, initials)
	k.facts = append(k.facts, f)
	if f.owner != nil {
		f.owner.facts = append(f.owner.facts, f)
	}
}

func isAcronym(text string) bool {
	return len(text) >= 2 && len(text) <= 5 && capitalised(text) && text == strings.ToUpper(text)
}

// has reports whether word i of a statement is in the evidence, in any form.
func (k *knowledge) has(s statement, i int) bool {
	w := s.words[i]
	if k.where[w.term] != nil || !w.name && len(w.term) >= beginningLength && k.beginnings[w.term[:beginningLength]] {
		return true
	}
	if k.where[s.compound(i-1)] != nil || k.where[s.compound(i)] != nil {
		return true
	}
	if !w.name {
		return false
	}
	lower := strings.ToLower(w.text)
	if isAcronym(w.text) && slices.ContainsFunc(k.initials, func(run string) bool { return strings.Contains(run, lower) }) {
		return true
	}
	return k.abbreviates(s, i)
}

// abbreviates reports whether the evidence has a short form of a name: its initials, or a region's code.
func (k *knowledge) abbreviates(s statement, i int) bool {
	w := s.words[i]
	initial := func(j int) string {
		if j < 0 || j >= len(s.words) || !s.words[j].name {
			return " "
		}
		return strings.ToLower(s.words[j].text[:1])
	}
	for length := 2; length <= 4; length++ {
		for first := i - length + 1; first <= i; first++ {
			letters := ""
			for j := range length {
				letters += initial(first + j)
			}
			if k.acronyms[letters] {
				return true
			}
		}
	}
	// A region follows its town and a comma, as in "Fresno, California" for CA.
	lower := strings.ToLower(w.text)
	return s.lowerAt(w.at-1) == "," && (k.acronyms[lower[:2]] || k.acronyms[lower[:1]+lower[len(lower)-1:]])
}
