package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// attribute names one of the attributes that the scan reads.
type attribute uint8

const (
	attrClass attribute = iota
	attrHref
	attrID
	attrType
	attrRole
	attrStyle
	attrHidden
	attrAriaHidden
	attrAriaControls
	attrAriaModal
	attrSrc
	attrRel
	attrName
	attrProperty
	attrContent
	attrCharset
	attrHTTPEquiv
	attrLang
	attrHreflang
	attrMedia
	attrItemscope
	attrTypeof
	attrVocab
	attrAbout
	attrOther
)

func attributeNamed(name []byte) attribute {
	switch string(name) {
	case "class":
		return attrClass
	case "href":
		return attrHref
	case "id":
		return attrID
	case "type":
		return attrType
	case "role":
		return attrRole
	case "style":
		return attrStyle
	case "hidden":
		return attrHidden
	case "aria-hidden":
		return attrAriaHidden
	case "aria-controls":
		return attrAriaControls
	case "aria-modal":
		return attrAriaModal
	case "src":
		return attrSrc
	case "rel":
		return attrRel
	case "name":
		return attrName
	case "property":
		return attrProperty
	case "content":
		return attrContent
	case "charset":
		return attrCharset
	case "http-equiv":
		return attrHTTPEquiv
	case "lang":
		return attrLang
	case "hreflang":
		return attrHreflang
	case "media":
		return attrMedia
	case "itemscope":
		return attrItemscope
	case "typeof":
		return attrTypeof
	case "vocab":
		return attrVocab
	case "about":
		return attrAbout
	}
	return attrOther
}

// attributes holds one tag's values as written, pointing into the source.
type attributes struct {
	present uint32
	values  [attrOther][]byte
	// tagStart and nameEnd are the offsets of the tag and of the end of its name.
	tagStart, nameEnd int
}

// set takes an attribute from the lexer, which lets a name run on past a slash.
func (a *attributes) set(name, value []byte) {
	for slash := bytes.IndexByte(name, '/'); slash >= 0; slash = bytes.IndexByte(name, '/') {
		a.keepFirst(name[:slash], nil)
		name = name[slash+1:]
	}
	a.keepFirst(name, value)
}

func (a *attributes) keepFirst(name, value []byte) {
	if key := attributeNamed(name); key != attrOther && !a.has(key) {
		a.present |= 1 << key
		a.values[key] = value
	}
}

func (a *attributes) has(key attribute) bool { return a.present&(1<<key) != 0 }

func (a *attributes) raw(key attribute) []byte {
	if !a.has(key) {
		return nil
	}
	return a.values[key]
}

// text returns a copy of the value, decoded and trimmed.
func (a *attributes) text(key attribute) string {
	return strings.TrimSpace(string(decodeAttribute(a.raw(key))))
}

// keyword returns the value of an attribute whose case does not matter.
func (a *attributes) keyword(key attribute) string { return strings.ToLower(a.text(key)) }

// decodeAttribute replaces character references. In an attribute, unlike in
// text, a name without its semicolon stays as written before "=", a letter or
// a digit, which saves ?a=1&region=2 from becoming ?a=1®ion=2.
func decodeAttribute(value []byte) []byte {
	if bytes.IndexByte(value, '&') < 0 {
		return value
	}
	decoded := make([]byte, 0, len(value))
	for len(value) > 0 {
		end := max(1, indexOrEnd(value, '&'))
		if value[0] != '&' {
			decoded, value = append(decoded, value[:end]...), value[end:]
			continue
		}
		numeric := hasPrefix(value, "&#")
		for end < len(value) && (isLetter(value[end]) || isDigit(value[end]) || numeric && end == 1) {
			end++
		}
		if hasPrefix(value[end:], ";") {
			end++
		}
		reference := string(value[:end])
		value = value[end:]
		text, last := html.UnescapeString(reference), reference[end-1]
		// A reference that matched only in part keeps its tail, so it still ends as it did.
		partial := len(text) > 1 && text[len(text)-1] == last
		if !numeric && (partial || last != ';' && hasPrefix(value, "=")) {
			text = reference
		}
		decoded = append(decoded, text...)
	}
	return decoded
}

// decodeText replaces the character references in text.
func decodeText(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return []byte(html.UnescapeString(string(text)))
}
