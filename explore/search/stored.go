package search

// StoredText is an analysed text in a form that can be written to a file.
type StoredText struct {
	Source string
	Tokens []Token
	// Ends holds the offset and the token at which each sentence but the last ends.
	Ends []int32
	Key  uint64
}

// Contents returns the cache's terms in order, and its texts by number.
func (c *Cache) Contents() (terms []string, count int, at func(int) StoredText) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	terms = make([]string, len(c.terms))
	for spelt, term := range c.terms {
		terms[term] = spelt
	}
	sources := make([]string, 0, len(c.texts))
	for source := range c.texts {
		sources = append(sources, source)
	}
	return terms, len(sources), func(i int) StoredText {
		c.mutex.RLock()
		defer c.mutex.RUnlock()
		text := c.texts[sources[i]]
		stored := StoredText{Source: sources[i], Tokens: text.Tokens, Key: text.key}
		for _, end := range text.ends {
			stored.Ends = append(stored.Ends, end.offset, end.token)
		}
		return stored
	}
}

// RestoreCache returns a cache with the contents of an earlier one.
func RestoreCache(terms []string, stored []StoredText) *Cache {
	c := &Cache{texts: make(map[string]*Text, len(stored)), words: map[string]Term{}, terms: make(map[string]Term, len(terms))}
	for term, spelt := range terms {
		c.terms[spelt] = Term(term)
	}
	texts := make([]Text, len(stored))
	for i, s := range stored {
		texts[i] = Text{Tokens: s.Tokens, key: s.Key}
		for j := 1; j < len(s.Ends); j += 2 {
			texts[i].ends = append(texts[i].ends, sentenceEnd{s.Ends[j-1], s.Ends[j]})
		}
		c.texts[s.Source] = &texts[i]
	}
	return c
}
