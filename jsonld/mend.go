package jsonld

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const jsonSpace = " \t\r\n"

// mend rewrites faulty JSON as valid JSON, making only changes that have one
// reading. It never closes what the text leaves open. If ok is false, the last
// fault says why there is no result.
func mend(text string) (mended string, found faults, ok bool) {
	m := mender{text: text}
	if ok = m.document(); !ok && hasEscapedQuotes(text) {
		return mendEscaped(text)
	}
	return strings.TrimSpace(string(m.out)), m.faults, ok
}

func hasEscapedQuotes(text string) bool {
	_, inside, _ := strings.Cut(text, "{")
	start, _, meaning := nextEntity(strings.TrimLeft(inside, jsonSpace))
	return start == 0 && meaning == `"`
}

func mendEscaped(text string) (mended string, found faults, ok bool) {
	m := mender{text: decodeEntities(text)}
	ok = m.document()
	first := strings.IndexByte(text, '&')
	found.note(EscapedQuotes, first, "", "The quotes are written as HTML entities, which are not decoded inside a script.")
	for _, f := range m.faults {
		f.offset = first
		found.merge(f)
	}
	// What was decoded must not end the script that the result is pasted into.
	safe := strings.NewReplacer("</", `<\/`, "<!--", `\u003c!--`)
	return safe.Replace(strings.TrimSpace(string(m.out))), found, ok
}

// mender copies text to out, leaving out or adding what JSON requires.
type mender struct {
	text   string
	at     int
	out    []byte
	faults faults
}

func (m *mender) rest() string { return m.text[m.at:] }
func (m *mender) ended() bool  { return m.at == len(m.text) }

func (m *mender) copy(length int) {
	m.out = append(m.out, m.text[m.at:m.at+length]...)
	m.at += length
}

func (m *mender) note(kind ProblemKind, message string, values ...string) {
	m.faults.note(kind, m.at, "", message, values...)
}

// fail records that the text lacks what was expected here.
func (m *mender) fail(expected string) bool {
	if m.ended() {
		m.at = len(strings.TrimRight(m.text, jsonSpace))
		m.note(Unparsable, "The block ends before its strings and brackets are closed.")
	} else {
		line, _, _ := strings.Cut(m.rest(), "\n")
		m.note(Unparsable, "JSON needs "+expected+" where the block has %s.", shorten(strings.TrimSpace(line), 30))
	}
	return false
}

func (m *mender) document() bool {
	var values [][]byte
	for m.space(); !m.ended(); m.space() {
		switch c := m.text[m.at]; {
		case c == '{' || c == '[':
			if len(values) > 0 {
				m.note(SeveralValues, "A second JSON value follows the first. A block holds one: put them in an array.")
			}
			m.out = nil
			if !m.value(0) {
				return false
			}
			values = append(values, m.out)
		case len(values) > 0 && strings.IndexByte(",;}]", c) >= 0:
			stray := m.at
			m.at++
			if m.space(); c != ',' || m.ended() {
				m.faults.note(SeveralValues, stray, "", "A stray %s follows the end of the JSON.", string(c))
			}
		case len(values) > 0:
			return m.fail("the text to end")
		default:
			return m.fail("an object or an array")
		}
	}
	if len(values) == 0 {
		m.faults = faults{{kind: EmptyBlock, message: "The block is empty.", count: 1}}
		return false
	}
	m.out = joinValues(values, ",\n")
	return true
}

// joinValues makes one array of several objects and arrays.
func joinValues(values [][]byte, separator string) []byte {
	if len(values) == 1 {
		return values[0]
	}
	var members []string
	for _, value := range values {
		if value[0] == '[' {
			value = value[1 : len(value)-1]
		}
		if member := strings.TrimSpace(string(value)); member != "" {
			members = append(members, member)
		}
	}
	return []byte("[" + strings.Join(members, separator) + "]")
}

// space copies white space, and drops wrappers and invisible characters.
func (m *mender) space() {
	for !m.ended() {
		r, size := utf8.DecodeRuneInString(m.rest())
		if strings.ContainsRune(jsonSpace, r) {
			m.copy(size)
		} else if unicode.IsSpace(r) || isInvisible(r) {
			m.note(ControlCharacter, fmt.Sprintf("The invisible character %U stands between values, where JSON allows only plain white space.", r))
			m.out = append(m.out, ' ')
			m.at += size
		} else if marker, length := wrapperAt(m.rest()); length > 0 {
			m.note(Wrapper, "The block holds %s. JSON has no comments or CDATA sections.", marker)
			m.at += length
		} else {
			return
		}
	}
}

// wrapperAt measures the comment or marker that text starts with.
func wrapperAt(text string) (marker string, length int) {
	for _, marker := range [...]string{"//<![CDATA[", "// <![CDATA[", "<![CDATA[", "]]>", "-->"} {
		if strings.HasPrefix(text, marker) {
			return marker, len(marker)
		}
	}
	closing := ""
	switch {
	case strings.HasPrefix(text, "//"):
		closing = "\n"
	case strings.HasPrefix(text, "/*"):
		closing = "*/"
	case strings.HasPrefix(text, "<!--"):
		// This opens either a wrapper around the JSON or a remark beside it.
		if inside := strings.TrimLeft(text[4:], jsonSpace); inside == "" || strings.IndexByte("{[/<", inside[0]) >= 0 {
			return text[:4], 4
		}
		closing = "-->"
	default:
		return "", 0
	}
	length = len(text)
	if end := strings.Index(text[2:], closing); end >= 0 {
		length = 2 + end + len(closing)
	}
	return strings.TrimSpace(text[:length]), length
}

func (m *mender) value(depth int) bool {
	if m.ended() {
		return m.fail("a value")
	}
	switch m.text[m.at] {
	case '{':
		return m.members(depth+1, '}', m.pair)
	case '[':
		return m.members(depth+1, ']', m.value)
	case '"':
		return m.string()
	}
	length := strings.IndexFunc(m.rest(), func(r rune) bool {
		return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) && !strings.ContainsRune("+-.", r)
	})
	if length < 0 {
		m.at = len(m.text)
	}
	if length <= 0 || !jsontext.Value(m.rest()[:length]).IsValid() {
		return m.fail("a value")
	}
	m.copy(length)
	return true
}

func (m *mender) members(depth int, closing byte, member func(depth int) bool) bool {
	if depth > MaxDepth {
		m.note(OverLimit, tooDeep)
		return false
	}
	m.copy(1)
	// A comma is written only once a member is known to follow it.
	commaDue, comma := 0, -1
	for {
		gapStart := m.at
		m.space()
		switch {
		case m.ended():
			return m.fail("a value")
		case m.text[m.at] == closing:
			if comma >= 0 {
				m.faults.note(TrailingComma, comma, "", "A comma stands before the closing %s.", string(closing))
			}
			m.copy(1)
			return true
		case m.text[m.at] == ',':
			if comma >= 0 || commaDue == 0 {
				m.note(TrailingComma, "A comma has no value before it.")
			}
			comma = m.at
			m.at++
			continue
		case commaDue > 0 && comma < 0:
			// On one line, `"a" "b"` may as well be one string with bare quotes in it.
			next := m.text[m.at]
			if next != '{' && (next != '"' || !strings.Contains(m.text[gapStart:m.at], "\n")) {
				return m.fail("a comma or " + string(closing))
			}
			m.faults.note(MissingComma, gapStart, "", "A comma is missing between two values.")
		}
		if commaDue > 0 {
			m.out = append(m.out, 0)
			copy(m.out[commaDue+1:], m.out[commaDue:])
			m.out[commaDue] = ','
		}
		if !member(depth) {
			return false
		}
		commaDue, comma = len(m.out), -1
	}
}

func (m *mender) pair(depth int) bool {
	if m.text[m.at] != '"' {
		return m.fail("a key in double quotes")
	}
	if !m.string() {
		return false
	}
	if m.space(); !strings.HasPrefix(m.rest(), ":") {
		return m.fail("a colon")
	}
	m.copy(1)
	m.space()
	return m.value(depth)
}

func (m *mender) string() bool {
	m.copy(1)
	for {
		length := strings.IndexFunc(m.rest(), func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
		if length < 0 {
			m.at = len(m.text)
			return m.fail("a closing quote")
		}
		m.copy(length)
		switch c := m.text[m.at]; c {
		case '"':
			m.copy(1)
			return true
		case '\\':
			m.escape()
		default:
			m.control(c)
		}
	}
}

func (m *mender) control(c byte) {
	escaped := string(appendUnicodeEscape(nil, rune(c)))
	name := fmt.Sprintf("control character, %U", c)
	switch c {
	case '\n':
		escaped, name = `\n`, "line break"
	case '\r':
		escaped, name = `\r`, "line break"
	case '\t':
		escaped, name = `\t`, "tab"
	}
	m.note(ControlCharacter, "A string holds a raw "+name+", which JSON requires to be written as "+escaped+".")
	m.out = append(m.out, escaped...)
	m.at++
}

func (m *mender) escape() {
	after := m.rest()[1:]
	switch {
	case after == "":
		m.at++
	case strings.IndexByte(`"\/bfnrt`, after[0]) >= 0:
		m.copy(2)
	case len(after) >= 5 && after[0] == 'u' && strings.Trim(after[1:5], hexDigits) == "":
		m.copy(6)
	default:
		r, _ := utf8.DecodeRuneInString(after)
		m.note(BadEscape, "A string has a backslash before %s, which JSON does not escape.", string(r))
		// Before punctuation it was meant as an escape, as in \'. Elsewhere it is text.
		if !unicode.IsPunct(r) {
			m.out = append(m.out, `\\`...)
		}
		m.at++
	}
}

const hexDigits = "0123456789abcdefABCDEF"

func appendUnicodeEscape(text []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		text = fmt.Appendf(text, `\u%04x`, unit)
	}
	return text
}
